package cli

import "context"

func traceCommand() command {
	j := &job{}
	return command{
		name: "trace", operands: "[flags] VOLUME...", summary: "trace lines",
		about: "A VOLUME is raw, VTK, NetCDF, HDF5, NumPy, NRRD, MetaImage or AmiraMesh. Several that hold different variables form one field; " +
			"several that hold the same are time steps. Every seed gets a line, in seed order, with a reason for each end.",
		examples: []example{
			{"make a test volume", "flowtrace gen tornado -dims 64 -o tornado.vti"},
			{"draw 1000 random lines, and save them for ParaView", "flowtrace -o lines.png -o lines.vtp tornado.vti"},
			{"trace your own seeds both ways, with the speed at each point", "flowtrace -seeds seeds.txt -direction both -attr speed -o lines.npz tornado.vti"},
			{"find where a million particles are after four days", "flowtrace -seeds random:1e6 -pathlines -max-time 4d -last -o ends.npz u.nc v.nc"},
			{"find what share of an inlet reaches an outlet", "flowtrace -seeds surface:inlet.stl:1e5 -stop-at outlet.stl -last -o ends.csv pipe.vti"},
		},
		topics: []topic{
			j.sources.topic(&j.tracing.options.RNG),
			j.output.topic(".csv, .npz, .vtp, .vtk, .out (OSUFlow), .png or .html"),
			j.tracing.recording(), j.tracing.stepping(), j.tracing.stopping(), fieldTopic(&j.field), j.running.topic(),
		},
		run: j.trace,
	}
}

func (j *job) trace(ctx context.Context, out *console, volumes []string) error {
	defer j.close()
	if err := j.sources.check(); err != nil {
		return err
	}
	if err := j.plan(ctx, out, volumes, createLines); err != nil {
		return err
	}
	if err := j.openToTrace(ctx); err != nil {
		return err
	}
	options := j.tracing.options
	if normalizesNodes(options, j.volume.Info()) {
		if err := j.tracer.NormalizeNodes(); err != nil {
			return err
		}
	}
	asked := len(options.Attributes)
	options.Attributes = union(options.Attributes, j.extras()...)
	extras := options.Attributes[asked:]

	shard, finished, err := j.shard(ctx, options, shardNote{Extras: extras})
	if err != nil || finished {
		return err
	}
	if err := j.run(ctx, options, extras, shard); err != nil {
		return err
	}
	if err := j.output.preview.show(out, j.report.summary.Points, "lines.csv", ".npz", ".vtp", ".png", ".html"); err != nil {
		return err
	}
	return j.finish(ctx)
}

// openToTrace is open and start, for a volume that must be fit for more than sampling.
func (j *job) openToTrace(ctx context.Context) error {
	if err := j.open(ctx); err != nil {
		return err
	}
	if refusal := j.volume.Info().Refusal; refusal != nil {
		return refusal
	}
	return j.start(ctx)
}

// extras returns the attributes that any output needs. The longest list holds all the others.
func (j *job) extras() (extras []string) {
	for _, path := range j.output.paths {
		needed := extrasFor(path, j.output.options.Color, j.running.shard != nil && hasExtension(path, ".npz"))
		if len(needed) > len(extras) {
			extras = needed
		}
	}
	return extras
}
