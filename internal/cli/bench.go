package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/bench"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/internal/system/version"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

const maxBenchSeeds = 100_000_000

type benchmark struct {
	plan   bench.Plan
	spec   job.Spec // for the field, -device and -threads
	asJSON bool
	quiet  bool
}

func benchCommand() command {
	b := &benchmark{}
	return command{
		name: "bench", operands: "[-json] [VOLUME...]", summary: "time every back end and baseline, side by side",
		about: "Traces the same random seeds in every way that this machine has, and compares speed, error and bits. " +
			"With no volume it takes the ABC flow. If bits differ that should not, the exit status is 3.",
		examples: []example{
			{"the standard workload, in under a minute", "flowtrace bench"},
			{"see from how many seeds a GPU pays on your own field", "flowtrace bench -sections sweep ocean.nc"},
			{"a small field on more and more threads, for a script",
				"flowtrace bench -dims 64 -sections threads -json"},
		},
		topics: func() []topic {
			return []topic{b.work(), b.measuring(), flagsOf(&b.spec, fieldTitle).without("dims", "dt", "time-unit")}
		},
		run: b.run,
	}
}

func (b *benchmark) work() topic {
	p := &b.plan
	return topic{"The work", []option{
		{
			name: "dims", value: "N|nx,ny,nz", set: func(text string) error { return b.spec.Set("dims", text) },
			help: "The nodes of the ABC flow (default: 256), or of a raw file that has no header.",
		},
		single("seeds", "N", &p.Seeds, parse.Whole(1, maxBenchSeeds),
			"How many seeds. Default: 200,000 on the CPU, and 1,048,576 on a GPU."),
		single("steps", "N", &p.Steps, parse.Whole(1, trace.MaxSteps), "The most steps of a line. Default: 1000."),
		choice("normalize", "nodes|samples|off", &p.Normalization,
			[]flow.Normalization{flow.NormalizeNodes, flow.NormalizeSamples, flow.NormalizeOff},
			"What is scaled to length 1. Default: nodes for the ABC flow, and for a volume as in tracing it."),
	}}
}

func (b *benchmark) measuring() topic {
	p, running := &b.plan, flagsOf(&b.spec, "Running")
	device := running.only("device").options[0]
	device.help = "Which GPU. Default: 0."
	return topic{"Measuring", []option{
		single("sections", "a,b", &p.Sections, parseSections,
			"Some of "+spell.List(bench.Sections(), "and")+", or all. Default: the first four.").
			suggesting(append(bench.Sections(), "all")...),
		choice("backend", "auto|cpu|cuda", &p.Backend, []trace.Backend{trace.Auto, trace.CPU, trace.CUDA},
			"Only this back end's rows. Default: auto, which means both."),
		device,
		running.only("threads").options[0],
		single("repeats", "N", &p.Repeats, parse.Whole(1, 1000),
			"The most timed runs of a row; the best counts. Default: 3."),
		single("budget", "SECONDS", &p.Budget, parseBudget,
			"A row takes fewer seeds to keep a run this short, and is not repeated past it. Default: 1."),
		toggle("json", &b.asJSON, "Print JSON. The tables then go to standard error."),
		toggle("quiet", &b.quiet, "With -json, no tables."),
	}}
}

func parseSections(text string) ([]string, error) {
	names, err := parse.Each(strings.ToLower(text), func(name string) (string, error) {
		if choices := append(bench.Sections(), "all"); !slices.Contains(choices, name) {
			return "", fmt.Errorf("choose from %s", spell.List(choices, "and"))
		}
		return name, nil
	})
	if slices.Contains(names, "all") {
		return bench.Sections(), nil
	}
	return names, err
}

func parseBudget(text string) (time.Duration, error) {
	const day = 24 * 60 * 60
	seconds, err := parse.Positive(text)
	return max(time.Duration(min(seconds, day)*float64(time.Second)), 1), err
}

func (b *benchmark) run(ctx context.Context, out *console, volumes []string) error {
	field, err := b.spec.ReaderOptions()
	if err != nil {
		return err
	}
	b.plan.Threads, b.plan.Device = b.spec.Threads, *cmp.Or(b.spec.Device, new(0))
	if len(volumes) == 0 {
		if err := b.takeABC(field); err != nil {
			return err
		}
		return b.measure(ctx, out)
	}
	volume, err := reader.Open(ctx, field, volumes...)
	if err != nil {
		return err
	}
	defer volume.Close()
	info := volume.Info()
	out.warn(info.Warnings...)
	b.plan.Source, b.plan.Name = volume, spell.Printable(spell.Abridged(volumes))
	b.plan.Normalization = cmp.Or(b.plan.Normalization, job.DefaultNormalization(info))
	return b.measure(ctx, out)
}

func (b *benchmark) takeABC(field reader.Options) (err error) {
	if field != (reader.Options{Dims: field.Dims}) {
		return usage.Errorf("flags that say how to read a field need a volume")
	}
	const n = bench.StandardNodes
	b.plan.Name = "ABC flow"
	if b.plan.Source, err = flow.Analytic("abc", cmp.Or(field.Dims, [3]int{n, n, n})); err != nil {
		return usage.Mark(err)
	}
	return nil
}

func (b *benchmark) measure(ctx context.Context, out *console) error {
	var tables io.Writer = out.stdout
	if b.asJSON {
		out.quiet, tables = b.quiet, messageWriter{out}
	}
	report, err := bench.Run(ctx, b.plan, tables)
	if report != nil && b.asJSON {
		report.Version = version.String()
		return cmp.Or(err, spell.JSON(out.stdout, report))
	}
	return err
}

// A messageWriter writes as console.tell does.
type messageWriter struct{ out *console }

func (t messageWriter) Write(text []byte) (int, error) {
	t.out.tell(string(text))
	return len(text), nil
}
