package nrrd

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

type placement struct {
	grid   flow.Grid
	cells  bool
	labels [3]dataset.Label
	// byDefault says that the header does not state that it has cells.
	byDefault bool
}

func (h *header) placement(axes []axis) placement {
	p := placement{grid: dataset.IndexGrid([3]int{1, 1, 1})}
	if h.Err != nil {
		return p
	}
	for a, along := range axes {
		p.grid.Axes[a], p.labels[a] = along.plain(), dataset.Label{Name: along.label, Unit: along.unit}
		p.cells = p.cells || along.hasCells()
		p.byDefault = p.byDefault || along.hasCells() && along.center != "cell"
	}
	if h.Has("space directions") || h.Has("space origin") {
		p.grid = h.turn(p.grid, axes)
	}
	h.applySpaceUnits(&p, axes)
	return p
}

// turn places a grid by the directions of its axes and the origin.
func (h *header) turn(grid flow.Grid, axes []axis) flow.Grid {
	dimension := h.spaceDimension()
	directions := [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
	for a, along := range axes {
		if along.direction != "" {
			directions[a] = h.vector("space directions", along.direction, dimension)
		}
	}
	if len(axes) == 2 {
		directions[2] = dataset.Normal(directions[0], directions[1])
	}
	return dataset.Turn(grid.Axes, dataset.Padded(h.Floats("space origin", dimension, 0)), directions)
}

// applySpaceUnits gives the axes the units of space. Those are the world's, so a turned grid needs them all alike.
func (h *header) applySpaceUnits(p *placement, axes []axis) {
	const key = "space units"
	if !h.Has(key) {
		return
	}
	count := len(entry.FindAllString(h.Text(key), 3))
	given := h.entries(key, max(count, len(axes)))
	if p.grid.Turned() && slices.ContainsFunc(given, func(unit string) bool { return !units.Same(unit, given[0]) }) {
		h.Failf(key, "%w", dataset.Unsupported("a turned grid in a space with different units is not supported"))
	}
	for a, unit := range given {
		p.labels[a].Unit = cmp.Or(unit, p.labels[a].Unit)
	}
}

// hasCells reports whether the samples are the centres of cells. As in Teem, that is the default for an axis that is
// placed by its minimum or maximum, unless its spacing shows that those are nodes.
func (a axis) hasCells() bool {
	if a.center == "cell" || a.center == "node" || a.direction != "" {
		return a.center == "cell"
	}
	nodesFit := math.Abs((a.max-a.min)/a.spacing-float64(a.size-1)) < 0.25
	return (!math.IsNaN(a.min) || !math.IsNaN(a.max)) && a.min != a.max && !nodesFit
}

// plain returns the axis as placed by its spacing, minimum and maximum. With a direction it counts nodes.
func (a axis) plain() flow.Axis {
	cells := a.hasCells()
	edges := flow.Axis{N: a.size, Spacing: 1}
	if cells {
		edges.N++
	}
	switch {
	case a.direction != "":
	case !math.IsNaN(a.max-a.min) && edges.N > 1:
		edges.Spacing = (a.max - a.min) / float64(edges.N-1)
	case !math.IsNaN(a.spacing):
		edges.Spacing = a.spacing
	}
	switch {
	case a.direction == "" && !math.IsNaN(a.min):
		edges.Origin = a.min
	case a.direction == "" && !math.IsNaN(a.max):
		edges.Origin = a.max - float64(float64(edges.N-1)*edges.Spacing)
	case cells: // an origin is the centre of the first sample
		edges.Origin = -edges.Spacing / 2
	}
	if cells {
		return dataset.CellAxis(edges)
	}
	return edges
}

func (h *header) spaceDimension() int {
	space := strings.ToLower(h.Text("space"))
	if strings.HasSuffix(space, "time") || slices.Contains([]string{"rast", "last", "lpst"}, space) {
		h.Failf("space", "%w",
			dataset.Unsupported("a space with time is not supported; give one file for each time step"))
	}
	// Headers written by hand often give vectors, and no space.
	vectors := strings.ReplaceAll(h.Text(h.First("space directions", "space origin")), "none", "")
	given := strings.Count(entry.FindString(vectors), ",") + 1
	return h.Ints("space dimension", 1, min(max(given, 2), 3), 2, 3)[0]
}

// vector reads one entry of a field, such as "(1,0,0)".
func (h *header) vector(key, text string, dimension int) r3.Vector {
	return dataset.Padded(h.FloatsIn(key, text, dimension))
}

// A frame has the directions in space of the stored components.
type frame []r3.Vector

// measurementFrame returns nil if the components lie along the axes of space.
func (h *header) measurementFrame(components int) frame {
	const key = "measurement frame"
	if !h.Has(key) || components < 2 || components > 3 {
		return nil
	}
	var columns frame
	dimension := h.spaceDimension()
	for _, text := range h.entries(key, dimension) {
		columns = append(columns, h.vector(key, text, dimension))
	}
	if slices.Equal(columns, frame{{X: 1}, {Y: 1}, {Z: 1}}[:dimension]) {
		return nil
	}
	if dimension != components {
		h.Failf(key, "%w", dataset.Unsupported(
			"a measurement frame of %d dimensions for %d components is not supported", dimension, components))
	}
	return columns
}

type readFunc = func(ctx context.Context, snapshot int, dst dataset.Target) error

// after returns a reader that turns what read delivers.
func (f frame) after(read readFunc) readFunc {
	return func(ctx context.Context, snapshot int, dst dataset.Target) error {
		if err := read(ctx, snapshot, dst); err != nil {
			return err
		}
		return parallel.For(ctx, 0, dst.Box.Len(), 1<<16, func(from, to int) error {
			for node := from; node < to; node++ {
				values := dst.Values[node*dst.Stride:][:len(f)]
				var sum r3.Vector
				for c, direction := range f {
					sum = sum.Add(exact.Scale(direction, float64(values[c])))
				}
				for c := range values {
					values[c] = dst.Narrow(exact.Array(sum)[c])
				}
			}
			return nil
		})
	}
}
