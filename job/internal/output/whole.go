package output

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// Values has one for each node of a grid, and the backdrop of their picture.
type Values struct {
	Numbers  []float32
	Backdrop flow.Backdrop
}

// A scalarFile takes Values.
type scalarFile struct{ *writer.ScalarFile }

func (f scalarFile) Write(values Values) error {
	f.SetBackdrop(values.Backdrop)
	return f.ScalarFile.Write(values.Numbers)
}

// WriteScalar starts the outputs, has compute make a value for each node of the grid, and saves them.
func (s *Set) WriteScalar(ctx context.Context, name string, grid flow.Grid, compute func() (Values, error)) error {
	return writeWhole(s.Paths, compute, func(path string) (scalarFile, error) {
		if path == Stream {
			return scalarFile{writer.NewScalarCSV(ctx, stdout{s.Stdout}, name, grid, s.Options)}, nil
		}
		file, err := writer.CreateScalar(ctx, path, name, grid, s.Options)
		return scalarFile{file}, err
	})
}

// WriteMap is WriteScalar for a map, whose grid may be nil.
func (s *Set) WriteMap(ctx context.Context, grid *flow.Grid, compute func() (*flow.Map, error)) error {
	return writeWhole(s.Paths, compute, func(path string) (*writer.MapFile, error) {
		if path == Stream {
			return writer.NewMapCSV(ctx, stdout{s.Stdout}, s.Options), nil
		}
		return writer.CreateMap(ctx, path, grid, s.Options)
	})
}

// A wholeFile takes its result in one piece.
type wholeFile[R any] interface {
	writer.Output
	Write(R) error
}

func writeWhole[R any, F wholeFile[R]](
	paths []string, compute func() (R, error), create func(string) (F, error),
) error {
	files := make([]F, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = create(path); err != nil {
			return err
		}
		defer files[i].Close()
	}
	result, err := compute()
	if err != nil {
		return err
	}
	var written []F
	for _, file := range files {
		if err := file.Write(result); err == nil {
			written = append(written, file)
		} else if !canDrop(err, true) {
			return err
		}
	}
	return commitAll(written)
}
