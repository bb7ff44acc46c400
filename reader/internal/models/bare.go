package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// Bare is arrays that are each one longer than the cells along their own axis.
var Bare = Model{
	MayHaveWritten: func(files Files) bool {
		var shapes [][]int
		for _, file := range files {
			for _, v := range file.Variables {
				if !slices.ContainsFunc(shapes, func(shape []int) bool { return slices.Equal(shape, v.Shape) }) {
					shapes = append(shapes, v.Shape)
				}
			}
		}
		return slices.ContainsFunc(shapes, func(a []int) bool {
			return slices.ContainsFunc(shapes, func(b []int) bool { return traded(a, b) })
		})
	},
	Staggers: func(c [3]*dataset.Array) bool {
		_, ok := countCells(c)
		return ok || reversed(c) || strayW(c)
	},
	Describe: describeBare,
}

// traded reports whether one shape is another with one index 1 longer, and one 1 shorter.
func traded(a, b []int) bool {
	var differences []int
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			differences = append(differences, a[i]-b[i])
		}
	}
	return len(a) == len(b) && slices.Equal(differences, []int{1, -1})
}

// SeriesAdvice says what to do with an .npz that could not be traced, if it looks like staggered arrays whose first
// index is time.
func (f Files) SeriesAdvice() string {
	times := f.first(func(v dataset.Variable) bool { return loose.TimeName.MatchString(v.Name) })
	u := f.first(func(u dataset.Variable) bool {
		series := len(u.Shape) == 4 || len(u.Shape) == 3 && times != nil && loose.ListLength(times.Shape) == u.Shape[0]
		return series && u.Name != "" && u.Dims == nil && f.first(func(v dataset.Variable) bool {
			return (traded(u.Shape, v.Shape) || traded(v.Shape, u.Shape)) && u.Shape[0] == v.Shape[0]
		}) != nil
	})
	if u == nil {
		return ""
	}
	return fmt.Sprintf("%q looks like %d snapshots of a staggered component, but an .npz holds one, "+
		"so save a file for each and give -dt", u.Name, u.Shape[0])
}

// countCells returns their number along each axis, if two or three components lie on their faces.
func countCells(components [3]*dataset.Array) (cells [3]int, ok bool) {
	staggered := 0
	for a, c := range components {
		if c == nil {
			continue
		}
		dims := c.Grid.Dims()
		if dims[a] > 1 {
			dims[a], staggered = dims[a]-1, staggered+1
		}
		if cells != [3]int{} && cells != dims {
			return cells, false
		}
		cells = dims
	}
	return cells, staggered > 1
}

// reversed reports whether components would lie on the faces of cells if their indices ran the other way.
func reversed(components [3]*dataset.Array) bool {
	for a, c := range components {
		if c != nil {
			turned := *c
			if axes := &turned.Grid.Axes; axes[2].N == 1 {
				slices.Reverse(axes[:2])
			} else {
				slices.Reverse(axes[:])
			}
			components[a] = &turned
		}
	}
	_, ok := countCells(components)
	return ok
}

// strayW reports whether u and v lie on the faces of cells, and the third component does not.
func strayW(c [3]*dataset.Array) bool {
	_, all := countCells(c)
	_, two := countCells([3]*dataset.Array{c[0], c[1]})
	return two && !all
}

func describeBare(ctx context.Context, run Run) (*Layout, error) {
	cells, ok := countCells(run.Components)
	lead := cmp.Or(run.Components[:]...)
	if c := run.Components; strayW(c) {
		return nil, dataset.Unsupported("%q and %q lie on the faces of %d × %d × %d cells, so %q needs one value more "+
			"than those along z, and has %v; -field %[1]s,%[2]s leaves it out",
			c[0].Name, c[1].Name, cells[0], cells[1], cells[2], c[2].Name, c[2].Grid.Dims())
	}
	if !ok {
		return nil, errors.New("the components are each one longer along an axis that is not their own; " +
			"if they lie on the faces of cells, -axes xyz or -axes zyx gives the order of their indices")
	}
	l := &Layout{Cells: func(a *dataset.Array) (cgrid.Index, bool) {
		dims := a.Grid.Dims()
		return cgrid.Index{}, dims == cells || dims == [3]int{cells[0], cells[1], 1}
	}}
	if w := run.Components[2]; w != nil {
		l.Vertical = w.Name
	}
	l.Header.Grid.Radius = lead.Grid.Radius
	for a, n := range cells {
		if own := run.Components[a]; n == 1 && (own == nil || own.Grid.Axes[a].N == 1) {
			l.Header.Grid.Axes[a], l.Labels[a] = lead.Grid.Axes[a], lead.Labels[a]
		} else if err := l.placeFaces(ctx, run, a, n); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// listNames matches the coordinates of faces or centres along x, y and z, beyond those that [loose.Axis] knows.
var listNames = [3]loose.Pattern{listName("x|lon"), listName("y|lat"), listName("z|depth")}

func listName(stems string) loose.Pattern {
	return loose.NewPattern(`(` + stems + `)_?([fecmnuvwtb]|faces?|edges?|nodes?|corners?|cent(er|re)s?|mid|cells?)`)
}

// placeFaces sets the axis of so many cells, from a list of their faces or else of their centres.
func (l *Layout) placeFaces(ctx context.Context, run Run, a, cells int) error {
	attached := func(v dataset.Variable) bool {
		return slices.ContainsFunc(run.Components[:], func(c *dataset.Array) bool {
			return c != nil && c.Labels[a].Name == path.Base(v.Name)
		})
	}
	named := func(v dataset.Variable) bool {
		return loose.Axis(path.Base(v.Name)) == a || listNames[a].MatchString(path.Base(v.Name))
	}
	var list *dataset.Variable
	for _, length := range []int{cells + 1, max(cells, 2)} {
		for _, belongs := range []func(dataset.Variable) bool{attached, named} {
			list = cmp.Or(list, run.first(func(v dataset.Variable) bool {
				return loose.ListLength(v.Shape) == length && belongs(v)
			}))
		}
	}
	axis := &l.Header.Grid.Axes[a]
	if *axis = (flow.Axis{N: cells + 1, Spacing: 1}); list == nil {
		return l.doubtIndices(run, named, a, cells)
	}
	faces, err := list.Read(ctx)
	if err != nil {
		return err
	}
	if *axis = dataset.AxisOf(faces, list.Stored); len(faces) == cells {
		if axis.Coords != nil {
			l.warnf("the centres %q are uneven, and the faces are taken to lie halfway between them; "+
				"a list of the %d faces settles this", list.Name, cells+1)
		}
		*axis = dataset.AxisOf(facesBetween(faces), list.Stored)
	}
	l.Labels[a] = list.Label
	l.Labels[a].Name = path.Base(list.Name)
	l.Labels[a].Down = list.Down || loose.IsDepth(cmp.Or(list.StandardName, list.Name), *axis)
	return nil
}

// doubtIndices looks for signs that the faces along an axis are not meant to lie at their indices.
func (l *Layout) doubtIndices(run Run, named func(dataset.Variable) bool, a, cells int) error {
	if v := run.first(func(v dataset.Variable) bool { return named(v) && loose.ListLength(v.Shape) > 1 }); v != nil {
		return fmt.Errorf("%q has %d coordinates, but there are %d cells along that axis, and %d faces",
			v.Name, loose.ListLength(v.Shape), cells, cells+1)
	}
	if v := run.first(func(v dataset.Variable) bool { return named(v) && loose.ListLength(v.Shape) == 1 }); v != nil {
		l.warnf("%q has one value, which does not tell where the faces of a cell lie, so it is not used; "+
			"a list of the %d faces settles this", v.Name, cells+1)
	}
	if v := run.first(func(v dataset.Variable) bool {
		length := loose.ListLength(v.Shape)
		return named(v) && len(v.Shape) > 1 || loose.GeometryName.MatchString(path.Base(v.Name)) ||
			(length == cells || length == cells+1) && strings.Contains(strings.ToLower(v.Name), "xyz"[a:a+1])
	}); v != nil {
		l.Unplaced = fmt.Sprintf("%q is not used, as only lists of faces or centres with names such as %c and %[2]cf "+
			"place staggered arrays", v.Name, "xyz"[a])
	}
	return nil
}
