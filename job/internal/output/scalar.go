package output

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// WriteScalar starts the outputs, has compute make a value for each node of the grid, and saves them.
func (s *Set) WriteScalar(ctx context.Context, name string, grid flow.Grid, compute func() ([]float32, error)) error {
	files := make([]*writer.ScalarFile, len(s.Paths))
	for i, path := range s.Paths {
		var err error
		if path == Stream {
			files[i] = writer.NewScalarCSV(ctx, stdout{s.Stdout}, name, grid, s.Options)
		} else if files[i], err = writer.CreateScalar(ctx, path, name, grid, s.Options); err != nil {
			return err
		}
		defer files[i].Close()
	}
	values, err := compute()
	if err != nil {
		return err
	}
	var written []*writer.ScalarFile
	for _, file := range files {
		if err := file.Write(values); err == nil {
			written = append(written, file)
		} else if !canDrop(err, true) {
			return err
		}
	}
	return commitAll(written)
}
