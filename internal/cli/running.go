package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

const (
	maxThreads = 4096
	maxDevice  = 1023

	// heapSlack is what Go's heap may take beyond -memory. The program's own pages take most of the other 32 MB allowed.
	heapSlack = 32 << 20
)

// runningFlags say where and how a job runs. None of them changes a result.
type runningFlags struct {
	config trace.Config
	device *int
	check  *trace.Check
	shard  *place
	resume bool
	stats  string
	quiet  bool
}

// A place is this process's share of a job.
type place struct {
	trace.Shard
	localRank     int
	fromScheduler bool
}

func parseShard(text string) (place, error) {
	scheduled, localRank, err := writer.ShardFromEnv()
	if text == "auto" {
		return place{trace.Shard{Index: scheduled.Index, Count: scheduled.Count}, localRank, true}, err
	}
	numbers, err := parseEach(strings.Replace(text, "/", ",", 1), whole(0, writer.MaxShards))
	switch {
	case !strings.Contains(text, "/") || err == nil && len(numbers) != 2:
		return place{}, errors.New("give i/n, as in 0/4, or auto")
	case err != nil:
		return place{}, err
	case numbers[0] >= numbers[1]:
		return place{}, errors.New("shards count from 0, so i must be less than n")
	}
	return place{Shard: trace.Shard{Index: numbers[0], Count: numbers[1]}, localRank: localRank}, nil
}

func (f *runningFlags) topic() topic {
	c := &f.config
	return topic{"Running", []option{
		choice("backend", "auto|cpu|cuda", &c.Backend, []trace.Backend{trace.Auto, trace.CPU, trace.CUDA},
			"Where to trace. Default: auto, which takes a GPU if the job repays its start-up."),
		optional("device", "N", &f.device, whole(0, maxDevice), "Which GPU. Default: 0, or with -shard by the process's rank on its machine."),
		single("threads", "N", &c.Threads, whole(0, maxThreads), "Threads on the CPU. Default: one for each processor."),
		choice("check", "sample|all|off", &f.check, []*trace.Check{new(trace.CheckSample), new(trace.CheckAll), new(trace.CheckOff)},
			"Trace these seeds again in plain Go, and compare bits. Default: sample. Giving sample or all makes auto take the GPU."),
		single("memory", "SIZE", &c.Memory, parseBytes, "The most that the volume and buffers take, on the host and the GPU each: 512MB, 2GB."),
		single("tmp", "DIR", &c.TempDir, parseText, "Where lines wait on disk."),
		optional("shard", "i/n|auto", &f.shard, parseShard, "Trace share i (from 0) of n; auto asks Slurm, MPI or Kubernetes. {shard} in -o and -stats becomes i.").suggesting("auto"),
		toggle("resume", &f.resume, "Do nothing if -o already holds this very shard, finished."),
		single("stats", "FILE", &f.stats, parseText, "Save the summary as JSON."),
		toggle("quiet", &f.quiet, "No summary and no progress bar. Warnings still show."),
	}}
}

// tracerConfig settles the back end and the GPU, and says why if it overrules auto. It wakes CUDA only if it must count GPUs.
func (f *runningFlags) tracerConfig() (config trace.Config, why string) {
	config = f.config
	if f.device != nil {
		config.Device = *f.device
	}
	byCheck := config.Backend == trace.Auto && f.check != nil && *f.check != trace.CheckOff
	byRank := config.Backend != trace.CPU && f.device == nil && f.shard != nil && f.shard.localRank > 0
	if !byCheck && !byRank {
		return config, ""
	}
	gpus, _ := trace.GPUs() // with none, the tracer says what is missing
	if byCheck && len(gpus) > 0 {
		config.Backend, why = trace.CUDA, "-check was given"
	}
	if byRank && len(gpus) > 0 {
		config.Device = f.shard.localRank % len(gpus)
	}
	return config, why
}

// limitHeap keeps garbage from adding to what the tracer holds. A lower GOMEMLIMIT stays.
func (f *runningFlags) limitHeap() {
	if f.config.Memory > 0 {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), f.config.Memory+heapSlack))
	}
}

const shardMark = "{shard}"

// expand puts the shard's number into the path of an output.
func (f *runningFlags) expand(out *console, path string) (string, error) {
	marked := strings.Contains(path, shardMark)
	if f.shard == nil && marked {
		return "", usagef("%s has %s in its name, which needs -shard", path, shardMark)
	}
	if f.shard == nil {
		return path, nil
	}
	if f.shard.fromScheduler && f.shard.Count > 1 && !marked && isFileName(path) {
		out.warn(fmt.Sprintf("%s has no %s in its name, so the %d shards may overwrite each other", path, shardMark, f.shard.Count))
	}
	return strings.ReplaceAll(path, shardMark, fmt.Sprint(f.shard.Index)), nil
}
