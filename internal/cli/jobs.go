package cli

import (
	"context"

	"github.com/flowtrace/flowtrace/job"
)

// These subcommands are jobs: package job declares their flags, and does their work.

func traceCommand() command {
	return asJob(command{
		name: "trace", operands: "[flags] VOLUME...", summary: "trace lines",
		about: "A VOLUME is raw, VTK, NetCDF, HDF5, NumPy, NRRD, MetaImage or AmiraMesh. " +
			"Several that hold different variables form one field; several that hold the same are time steps. " +
			"Every seed gets a line, in seed order, with a reason for each end.",
		examples: []example{
			{"make a test volume", "flowtrace gen tornado -dims 64 -o tornado.vti"},
			{"draw 1000 random lines, and save them for ParaView", "flowtrace -o lines.png -o lines.vtp tornado.vti"},
			{"trace your own seeds both ways, with the speed at each point",
				"flowtrace -seeds seeds.txt -direction both -attr speed -o lines.npz tornado.vti"},
			{"find where a million particles are after four days",
				"flowtrace -seeds random:1e6 -pathlines -max-time 4d -last -o ends.npz u.nc v.nc"},
			{"find what share of an inlet reaches an outlet",
				"flowtrace -seeds surface:inlet.stl:1e5 -stop-at outlet.stl -last -o ends.csv pipe.vti"},
		},
	})
}

func probeCommand() command {
	return asJob(command{
		name: "probe", operands: "-seeds FILE VOLUME...", summary: "sample the field at points",
		about: "Writes id,x,y,z,u,v,w: the file's own vectors, interpolated and not normalized. " +
			"They are empty outside the domain and where values are missing.",
		examples: []example{
			{"at one point", "flowtrace probe -seeds point:0.5,0,0 tornado.vti"},
			{"along a line", "flowtrace probe -seeds line:-1,0,0:1,0,0:200 -o profile.csv tornado.vti"},
		},
	}, regrouping{fieldTitle, []string{"time", "periodic", "solid", "normalize"}})
}

func ftleCommand() command {
	return asJob(command{
		name: "ftle", operands: "-max-time T -o FILE VOLUME...", summary: "compute finite-time Lyapunov exponents",
		about: "The exponent is ln(s)/T, where s is the most that the flow stretches any direction in the time T. " +
			"A node has no value if its line leaves the domain, needs a missing value or meets a mesh before then. " +
			"With -shard, -o is an .npz of end points, for merge.",
		examples: []example{
			{"the repelling ridges of the double gyre",
				"flowtrace ftle -pathlines -max-time 15 -grid 1001,501,1 -o ftle.png gyre.pvd"},
			{"the attracting ridges of a steady flow, for ParaView",
				"flowtrace ftle -max-time 2 -direction backward -periodic x:dup,y:dup,z:dup -o ftle.vti abc.vti"},
		},
	},
		regrouping{"The exponents", []string{"max-time", "grid", "direction", "steps", "normalize"}},
		regrouping{"Steps", []string{"stop-at", "solid"}},
	)
}

func mapCommand() command {
	return asJob(command{
		name: "map", operands: "-grid N -o FILE VOLUME...",
		summary: "map the squashing factor, twist and links of lines",
		about: "Traces both ways from each seed, and keeps only values of the whole line. " +
			"With neither -grid nor -seeds, the seeds are the volume's own nodes. " +
			"A line has a q only if both its ends lie on a face or a surface; link names them, backward first. " +
			"With -shard, -o is an .npz of end points, for merge.",
		examples: []example{
			{"the squashing factor on the bottom face of a box",
				"flowtrace map -grid 1024,1024,1:-2,-2,0:2,2,0 -o q.png field.vti"},
			{"open and closed field on a sphere, in a spherical grid",
				"flowtrace map -grid 1,180,360:1,0,0:1,3.1416,6.283 -values link -o open.png br.h5 bt.h5 bp.h5"},
			{"the connection length of your own seeds",
				"flowtrace map -seeds seeds.txt -stop-at wall.stl -values length,link -o lengths.csv field.nc"},
		},
	},
		regrouping{"The map", []string{"grid", "seeds", "values", "rng", "wrap"}},
	)
}

func mergeCommand() command {
	return asJob(command{
		name: "merge", operands: "-o FILE SHARD...", summary: "join the shards of a job",
		about: "The result equals that of a single run, byte for byte. The shards may come in any order; " +
			"missing, doubled, cut and foreign ones are refused. Shards carry the speed, for pictures. " +
			"To colour by another attribute, give -color or -attr when tracing them too.",
		examples: []example{
			{"trace in four parts", "mpirun -n 4 flowtrace -shard auto -resume -o 'part{shard}.npz' tornado.vti"},
			{"join them", "flowtrace merge -o lines.vtp part*.npz"},
		},
	})
}

// asJob gives a command the flags and the work of the job of its name.
func asJob(c command, moves ...regrouping) command {
	spec := &job.Spec{Command: c.name}
	c.topics = func() []topic {
		topics := topicsOf(spec)
		for _, move := range moves {
			topics = move.apply(topics)
		}
		return topics
	}
	c.run = func(ctx context.Context, out *console, operands []string) error {
		spec.Inputs = operands
		return runJob(ctx, out, *spec)
	}
	return c
}

func runJob(ctx context.Context, out *console, spec job.Spec) error {
	out.quiet = spec.Quiet
	limitHeap(spec.Memory)
	warned := 0
	to := job.IO{Stdin: out.stdin, Stdout: out.stdout, Progress: out.progress(), Warn: func(warning string) {
		out.warn(warning)
		warned++
	}}
	var first preview
	if spec.Outputs == nil && isTerminal(out.stdout) {
		to.Stdout = &first
	}
	report, err := job.Run(ctx, spec, to)
	if report == nil {
		return err
	}
	if err := first.show(out, report); err != nil {
		return err
	}
	out.tell(report.Text)
	out.warn(report.Warnings[warned:]...)
	return err
}
