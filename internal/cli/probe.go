package cli

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func probeCommand() command {
	j := &job{}
	setOutput := func(path string) ([]string, error) {
		if filepath.Ext(path) != "" && !hasExtension(path, ".csv") {
			return nil, fmt.Errorf("%w; probe writes .csv", writer.ErrUnknownFormat)
		}
		return []string{path}, nil
	}
	field := fieldTopic(&j.field)
	field.options = append(field.options, j.tracing.stepping().only("time", "periodic").options...)
	field.options = append(field.options, j.tracing.stopping().only("solid").options...)
	field.options = append(field.options, word("normalize", "nodes|samples|off", new(string), "Changes nothing here: the values are always the file's own."))
	return command{
		name: "probe", operands: "-seeds FILE VOLUME...", summary: "sample the field at points",
		about: "Writes id,x,y,z,u,v,w: the file's own vectors, interpolated and not normalized. They are empty outside the domain and where values are missing.",
		examples: []example{
			{"at one point", "flowtrace probe -seeds point:0.5,0,0 tornado.vti"},
			{"along a line", "flowtrace probe -seeds line:-1,0,0:1,0,0:200 -o profile.csv tornado.vti"},
		},
		topics: []topic{
			j.sources.topic(&j.tracing.options.RNG),
			{"Output", []option{single("o", "FILE", &j.output.paths, setOutput, "The CSV file to write. Default: standard output.")}},
			field, j.running.topic().without("shard", "resume"),
		},
		run: j.probe,
	}
}

func (j *job) probe(ctx context.Context, out *console, volumes []string) error {
	defer j.close()
	if err := j.sources.check(); err != nil {
		return err
	}
	if err := j.plan(ctx, out, volumes, createPlain); err != nil {
		return err
	}
	if err := j.open(ctx); err != nil {
		return err
	}
	if err := j.start(ctx); err != nil {
		return err
	}
	output, err := createPlainOutput(ctx, j.output.paths[0], j.output.stdout(out))
	if err != nil {
		return err
	}
	defer output.close()

	table := probeTable{csv: writer.NewProbeCSV(ctx, output, j.output.options), persist: j.output.preview != nil || j.running.stats != ""}
	options := j.tracing.options
	options.Progress = out.progress()
	j.report.summary, err = j.tracer.Probe(ctx, j.seeds, options, table.add)
	if err != nil {
		return err
	}
	if err := output.commit(); err != nil {
		return err
	}
	if err := j.output.preview.show(out, table.rows, "values.csv"); err != nil {
		return err
	}
	j.report.probed = &tally{table.rows, table.empty}
	return j.finish(ctx)
}

// A probeTable writes batches of samples, and counts them.
type probeTable struct {
	csv         *writer.ProbeCSV
	persist     bool // go on when the reader has left
	rows, empty int64
}

func (t *probeTable) add(samples []trace.Sample) error {
	ids, points, vectors := make([]int64, len(samples)), make([]r3.Vector, len(samples)), make([]r3.Vector, len(samples))
	for i, sample := range samples {
		ids[i], points[i], vectors[i] = sample.ID, sample.Point, sample.Vector
		if math.IsNaN(sample.Vector.X) {
			t.empty++
		}
	}
	t.rows += int64(len(samples))
	if err := t.csv.Write(ids, points, vectors); !t.persist || !hadEnough(err) {
		return err
	}
	return nil
}
