package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/models"
)

// This file finds components that lie on the faces of cells. faces.go reads them.

// A staggering is such components, and the model that laid them out.
type staggering struct {
	model *models.Model
	files models.Files
	// all has the files' plain arrays, among which the vectors were chosen.
	all     catalog
	vectors choice
	// warnings came with the choice, and unplaced is what their format doubts of the grid.
	warnings []string
	unplaced string
}

// contentsOf returns those of each file. Where a format has none, its arrays are plain enough.
func contentsOf(files []file) (all models.Files) {
	for _, f := range files {
		contents := &dataset.Contents{Arrays: func(context.Context) []dataset.Array { return slices.Clone(f.Arrays) }}
		if f.Contents != nil {
			*contents = *f.Contents
			contents.Variables = slices.Clone(contents.Variables)
			for i, v := range contents.Variables {
				contents.Variables[i].Read = func(ctx context.Context) (values []float64, err error) {
					ctx = f.watch.In(ctx)
					err = dataset.Unchanged(ctx, f.Path, func() error { values, err = v.Read(ctx); return err })
					return values, err
				}
			}
		} else {
			for _, array := range f.Arrays {
				dims := array.Grid.Dims()
				contents.Variables = append(contents.Variables, dataset.Variable{Shape: dims[:]})
			}
		}
		all = append(all, contents)
	}
	return all
}

// findStaggering returns nil unless the vectors that the options ask for lie on the faces of cells.
// The catalog is that of the files' ordinary arrays.
func findStaggering(ctx context.Context, files []file, ordinary catalog, opts Options) *staggering {
	if opts.Frame == "earth" || opts.coordinates() != flow.Cartesian {
		return nil
	}
	s := &staggering{files: contentsOf(files)}
	at := slices.IndexFunc(models.All, func(m *models.Model) bool { return m.MayHaveWritten(s.files) })
	if at < 0 {
		return nil
	}
	plain := slices.Clone(files)
	for i := range files {
		plain[i].Dataset = &dataset.Dataset{Arrays: s.files[i].Arrays(ctx)}
	}
	s.model, s.all = models.All[at], newCatalog(plain, opts)
	if !s.choose(opts) || !s.model.Staggers(s.components()) {
		return nil
	}
	if s.model.Name != "" {
		if s.model == &models.NEMO && opts.Frame == "" && namedFrame(s.vectors.lead(), 0) == earthFrame {
			return nil
		}
		return s
	}
	for _, part := range s.vectors.stored() {
		// Bare arrays have nothing else to their grid, as those of WRF, of PSI or of a map have.
		v := cmp.Or(ordinary.find(part.Name), part)
		if errors.Is(v.problem, errors.ErrUnsupported) || v.Staggered || v.Cells || v.Grid.Points != nil ||
			v.Grid.Turned() || v.Grid.Coordinates != flow.Cartesian {
			return nil
		}
		s.unplaced = cmp.Or(s.unplaced, v.Unplaced)
	}
	return s
}

// choose reports whether there are components of one value each.
func (s *staggering) choose(opts Options) bool {
	var err error
	var said Info
	at := slices.IndexFunc(s.model.Usual, func(names [2]string) bool {
		return s.all.find(names[0]) != nil && s.all.find(names[1]) != nil
	})
	switch {
	case opts.Field != "":
		s.vectors.parts, err = s.all.named(opts)
	case at >= 0:
		s.vectors.parts = catalog{s.all.find(s.model.Usual[at][0]), s.all.find(s.model.Usual[at][1])}
		s.vectors.reason = "as " + s.model.Name + " names them"
		for _, names := range s.model.Usual[:at] {
			if (s.all.find(names[0]) == nil) != (s.all.find(names[1]) == nil) {
				said.warnf("only one of %q and %q is there, so %[3]s and %[4]s are traced; -field %[3]s,%[4]s "+
					"confirms that", names[0], names[1], s.model.Usual[at][0], s.model.Usual[at][1])
			}
		}
	default:
		s.vectors, err = s.all.guess(opts, &said)
	}
	s.warnings = said.Warnings
	return err == nil && len(s.vectors.parts) > 1 && !slices.ContainsFunc(s.vectors.stored(), isVector)
}

func (s *staggering) components() (arrays [3]*dataset.Array) {
	for a, part := range s.vectors.parts {
		if part != nil {
			arrays[a] = part.Array
		}
	}
	return arrays
}

// advise adds its likely cause to an error, if the files look staggered.
func (all holdings) advise(err error) error {
	if err == nil {
		return nil
	}
	contents := contentsOf(all.files)
	advice := contents.SeriesAdvice()
	if errors.Is(err, errors.ErrUnsupported) && all.staggering == nil {
		advice = cmp.Or(contents.NEMOAdvice(), advice)
	}
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, advice)
}
