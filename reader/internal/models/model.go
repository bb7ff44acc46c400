package models

import (
	"context"
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A Model is one way to lay out staggered components.
type Model struct {
	// Name is empty for bare arrays.
	Name string
	// Usual lists the names of u and v, in the order in which they are taken unasked.
	Usual [][2]string
	// MayHaveWritten is a quick test of all variables.
	MayHaveWritten func(Files) bool
	// Staggers reports whether some components, of which any may be nil, lie on the faces of the model's cells.
	Staggers func([3]*dataset.Array) bool
	// Describe reads the grid. Its errors do not name a file.
	Describe func(context.Context, Run) (*Layout, error)
}

// All has the models, of which the first that may have written some files counts.
var All = []*Model{&ROMS, &NEMO, &Bare}

// A Run is the output of a model.
type Run struct {
	Files
	// Components are those that were chosen, of which any may be nil.
	Components [3]*dataset.Array
	// Unasked says that the user did not name them, so that the model adds the flow through the levels.
	Unasked bool
	// Coords is the user's word for the coordinates, if any.
	Coords string
	// Series returns an array, and the values of that at the components' times. They are nil if there are none.
	Series func(name string) (*dataset.Array, *cgrid.Array)
}

// A Layout says where a run's values lie.
type Layout struct {
	// Field lacks the velocities, their scale, the scalars, and all of its header but the grid.
	// With no Area, the sizes are those of the grid's axes; otherwise they are in metres.
	cgrid.Field
	Labels [3]dataset.Label
	// Vertical names the third component, if it is to be read.
	Vertical string
	// Faces has the index of each component.
	Faces [3]cgrid.Index
	// Cells returns the index of an array that has a value for each cell, or for each column.
	Cells func(*dataset.Array) (cgrid.Index, bool)
	// Fold says that the last row of cells borders on itself, as at the north of NEMO's global grids.
	Fold bool
	// Unplaced says why the faces may not lie where they are meant to.
	Unplaced        string
	Notes, Warnings []string
}

func (l *Layout) notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

func (l *Layout) warnf(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

// keepToLevels warns that the flow through the levels is left out, although the user did not ask for that.
func (l *Layout) keepToLevels(run Run, why string) {
	l.warnf("nothing is taken to flow through the levels, as %s; -field %s,%s confirms that",
		why, run.Components[0].Name, run.Components[1].Name)
}

// series returns the values of an array that has these dimensions, with an index, or nil.
func (r Run) series(name string, dims [3]int, index cgrid.Index) *cgrid.Array {
	_, values := r.Series(name)
	if values == nil || values.Dims != dims {
		return nil
	}
	values.Index = index
	return values
}

// checkLevels makes sure that u and v have the same, and more than one if there is a w.
func (r Run) checkLevels() error {
	u, v := r.Components[0], r.Components[1]
	if nu, nv := u.Grid.Axes[2].N, v.Grid.Axes[2].N; nu != nv {
		return fmt.Errorf("%q has %d level(s), and %q has %d", u.Name, nu, v.Name, nv)
	}
	if w := r.Components[2]; w != nil && u.Grid.Axes[2].N == 1 {
		return fmt.Errorf("%q has one level, so there is no flow through levels; leave %q out of -field",
			u.Name, w.Name)
	}
	placed := func(a *dataset.Array) bool { return a.Labels[2].Unit != "" || a.Grid.Axes[2].At(0) != 0 }
	for k := range u.Grid.Axes[2].N {
		if zu, zv := u.Grid.Axes[2].At(k), v.Grid.Axes[2].At(k); placed(u) && placed(v) &&
			math.Abs(zu-zv) > math.Abs(zu)/1000 {
			return fmt.Errorf("%q has a level at %.6g where %q has one at %.6g; both must be cut to the same levels",
				u.Name, zu, v.Name, zv)
		}
	}
	return nil
}
