package output

import (
	"context"
	"io"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// WritePlain has fill write a file that appears whole, or the Stream.
func (s *Set) WritePlain(ctx context.Context, path string, fill func(io.Writer) error) error {
	if path == Stream {
		return fill(stdout{s.Stdout})
	}
	file, err := atomicfile.Create(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := fill(file); err != nil {
		return err
	}
	return file.Commit()
}

// WriteSamples has probe make samples, and writes them as CSV to the one output, if there is one.
func (s *Set) WriteSamples(ctx context.Context, probe func(write func([]trace.Sample) error) error) error {
	if len(s.Paths) == 0 {
		return probe(func([]trace.Sample) error { return nil })
	}
	return s.WritePlain(ctx, s.Paths[0], func(w io.Writer) error {
		csv := writer.NewProbeCSV(ctx, w, s.Options)
		return probe(func(samples []trace.Sample) error {
			n := len(samples)
			ids, points, vectors := make([]int64, n), make([]r3.Vector, n), make([]r3.Vector, n)
			for i, sample := range samples {
				ids[i], points[i], vectors[i] = sample.ID, sample.Point, sample.Vector
			}
			if err := csv.Write(ids, points, vectors); !canDrop(err, s.Persist) {
				return err
			}
			return nil
		})
	})
}
