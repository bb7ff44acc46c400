package models

import (
	"context"
	"path"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// The models write their lengths in metres, but a file that has been through other hands may state another unit.

var (
	lengthName        = loose.NewPattern(`h|hc|zeta|[xy]_(rho|u|v)|e[123][tuv](_.*)?|gdepw(_.*)?|depth[uv](_.*)?`)
	inverseLengthName = loose.NewPattern(`p[mn]`)
)

// inMetres returns a run whose lengths are converted as they are read. Messages about that go to l.
func (r Run) inMetres(l *Layout) Run {
	r.Files = slices.Clone(r.Files)
	for i, file := range r.Files {
		converted := *file
		converted.Variables = slices.Clone(file.Variables)
		for n, v := range file.Variables {
			converted.Variables[n].Read = func(ctx context.Context) ([]float64, error) {
				values, err := v.Read(ctx)
				scale(values, l.toMetres(v.Name, v.Unit))
				return values, err
			}
		}
		r.Files[i] = &converted
	}
	stored := r.Series
	r.Series = func(name string) (*dataset.Array, *cgrid.Array) {
		array, values := stored(name)
		if values != nil {
			read, factor := values.Read, l.toMetres(name, array.Unit)
			values.Read = func(ctx context.Context, snapshot int, box flow.Box, dst []float32) error {
				err := read(ctx, snapshot, box, dst)
				scale(dst, factor)
				return err
			}
		}
		return array, values
	}
	return r
}

// toMetres returns what a variable's values must be multiplied by.
func (l *Layout) toMetres(name, unit string) float64 {
	wanted := "m"
	if inverseLengthName.MatchString(path.Base(name)) {
		wanted = "m-1"
	} else if !lengthName.MatchString(path.Base(name)) {
		return 1
	}
	stated := units.Read(unit, "")
	switch factor, alike := stated.In(units.Read(wanted, "")); {
	case stated.Dimensionless():
	case !alike:
		l.warnf("%q is in %q, but is taken to be in %s; correct its attribute units", name, unit, wanted)
	case factor != 1:
		l.notef("%q is converted from %s to %s", name, unit, wanted)
		return factor
	}
	return 1
}

func scale[T float32 | float64](values []T, factor float64) {
	if factor == 1 {
		return
	}
	for i, value := range values {
		values[i] = T(float64(value) * factor)
	}
}
