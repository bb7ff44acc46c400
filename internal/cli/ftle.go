package cli

import (
	"context"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func ftleCommand() command {
	j := &job{}
	var dims [3]int
	stepping := j.tracing.stepping().without("direction", "normalize")
	stepping.options = append(stepping.options, j.tracing.stopping().only("stop-at", "solid").options...)
	options := &j.tracing.options
	return command{
		name: "ftle", operands: "-max-time T -o FILE VOLUME...", summary: "compute finite-time Lyapunov exponents",
		about: "The exponent is ln(s)/T, where s is the most that the flow stretches any direction in the time T. A node has no value " +
			"if its line leaves the domain, needs a missing value or meets a mesh before then. With -shard, -o is an .npz of end points, for merge.",
		examples: []example{
			{"the repelling ridges of the double gyre", "flowtrace ftle -pathlines -max-time 15 -grid 1001,501,1 -o ftle.png gyre.pvd"},
			{"the attracting ridges of a steady flow, for ParaView", "flowtrace ftle -max-time 2 -direction backward -periodic x:dup,y:dup,z:dup -o ftle.vti abc.vti"},
		},
		topics: []topic{
			{"The exponents", []option{
				single("max-time", "T", &j.tracing.maxTime, parseDuration, "How long to follow the flow. Required."),
				single("grid", "nx,ny,nz", &dims, parseDims, "The nodes at which to compute. Default: the volume's own."),
				choice("direction", "forward|backward", &options.Direction, []flow.Direction{flow.Forward, flow.Backward},
					"Forward (the default) shows ridges that repel; backward, those that attract."),
				single("steps", "N", &options.Steps, whole(1, trace.MaxSteps), "At most N steps. Default: as many as the time takes."),
				choice("normalize", "off", &options.Normalization, []flow.Normalization{flow.NormalizeOff}, "An FTLE always follows the true velocity."),
			}},
			j.output.topic(".csv, .vti, .vtr, .npy or .png").without("color"),
			stepping, fieldTopic(&j.field), j.running.topic(),
		},
		run: func(ctx context.Context, out *console, volumes []string) error {
			return j.ftle(ctx, out, volumes, dims)
		},
	}
}

func (j *job) ftle(ctx context.Context, out *console, volumes []string, dims [3]int) error {
	defer j.close()
	create := createScalar
	switch {
	case j.tracing.maxTime.number == 0:
		return usagef("ftle needs -max-time, the time over which to follow the flow")
	case j.running.shard != nil && (len(j.output.paths) == 0 || !j.writesOnlyShards()):
		return usagef("with -shard, ftle needs an -o that ends in .npz; 'flowtrace merge' makes the exponents from those")
	case j.running.shard != nil:
		create = createLines
	}
	if err := j.plan(ctx, out, volumes, create); err != nil {
		return err
	}
	if err := j.openToTrace(ctx); err != nil {
		return err
	}
	plan, err := trace.NewFTLEJob(j.volume.Header(), dims, j.tracing.options)
	if err != nil {
		return err
	}
	j.seeds = plan.Seeds()
	options := plan.Options()
	shard, finished, err := j.shard(ctx, options, shardNote{FTLE: &ftleNote{Grid: dims, Time: options.MaxTime, Periodic: options.Periodic}})
	switch {
	case err != nil || finished:
		return err
	case shard != nil:
		err = j.run(ctx, options, nil, shard)
	default:
		err = j.output.saveFTLE(ctx, out, plan, &j.report, func() (err error) {
			options.Progress = out.progress()
			j.report.summary, err = j.tracer.Trace(ctx, j.seeds, options, plan.Add)
			return err
		})
	}
	if err != nil {
		return err
	}
	return j.finish(ctx)
}

// saveFTLE starts the outputs, calls fill to give plan its lines, and saves the exponents.
func (f *outputFlags) saveFTLE(ctx context.Context, out *console, plan *trace.FTLEJob, r *report, fill func() error) error {
	const name = "ftle"
	files := make([]*writer.ScalarFile, len(f.paths))
	for i, path := range f.paths {
		var err error
		if path == standardStream {
			files[i] = writer.NewScalarCSV(ctx, f.stdout(out), name, plan.Grid(), f.options)
		} else if files[i], err = writer.CreateScalar(ctx, path, name, plan.Grid(), f.options); err != nil {
			return err
		}
		defer files[i].Close()
	}
	if err := fill(); err != nil {
		return err
	}
	start := time.Now()
	result, err := plan.Result()
	if err != nil {
		return err
	}
	var written []*writer.ScalarFile
	for _, file := range files {
		if err := file.Write(result.Values); err == nil {
			written = append(written, file)
		} else if !hadEnough(err) {
			return err
		}
	}
	if err := commitAll(written); err != nil {
		return err
	}
	r.write, r.ftle = time.Since(start), &tally{int64(len(result.Values)), result.Missing}
	return f.preview.show(out, r.ftle.Count, "ftle.csv", ".vti", ".npy", ".png")
}
