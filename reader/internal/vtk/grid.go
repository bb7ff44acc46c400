package vtk

import (
	"context"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// grids returns the grid of each site. Those of a structured grid follow from its points, later.
func (d *document) grids(ctx context.Context) (grids [2]flow.Grid, err error) {
	if d.kind == structuredGrid {
		return grids, nil
	}
	var axes [2][3]flow.Axis
	for a := range 3 {
		if d.kind == imageData {
			axes[atPoints][a] = d.evenAxis(a)
		} else if axes[atPoints][a], err = d.listedAxis(ctx, a); err != nil {
			return grids, err
		}
		axes[atCells][a] = dataset.CellAxis(axes[atPoints][a])
	}
	for where := range grids {
		grids[where] = flow.Grid{Axes: axes[where]}
		if d.kind == imageData {
			m := d.direction
			columns := [3]r3.Vector{
				{X: m[0], Y: m[3], Z: m[6]}, {X: m[1], Y: m[4], Z: m[7]}, {X: m[2], Y: m[5], Z: m[8]},
			}
			grids[where] = dataset.Turn(axes[where], exact.Vector(d.origin), columns)
		}
	}
	return grids, nil
}

// evenAxis returns an axis of image data, counted from the origin, which is where index 0 would lie.
func (d *document) evenAxis(a int) flow.Axis {
	axis := flow.Axis{N: d.extent.Dims()[a], Origin: float64(d.extent.Min[a]) * d.spacing[a], Spacing: d.spacing[a]}
	if axis.N == 1 && axis.Spacing == 0 {
		axis.Spacing = 1
	}
	return axis
}

// listedAxis puts together an axis of a rectilinear grid from the coordinates of the pieces.
func (d *document) listedAxis(ctx context.Context, a int) (flow.Axis, error) {
	if first := d.pieces[0].coordinates[a]; d.extent.Dims()[a] == 1 && (first == nil || first.count() == 0) {
		return dataset.AxisOf([]float64{0}, dataset.Float64), nil // writers of planes give it no coordinate
	}
	for _, part := range d.pieces {
		switch list, want := part.coordinates[a], part.extent.Dims()[a]; {
		case list == nil:
			return flow.Axis{}, fmt.Errorf("%s: the rectilinear grid has no %c coordinates", d.file.Path, "xyz"[a])
		case list.unreadable != "":
			return flow.Axis{}, list.unsupportedType()
		case list.count() != int64(want):
			return flow.Axis{}, list.start.errorf(list.file, "there are %d %c coordinates for %d points",
				list.count(), "xyz"[a], want)
		}
	}
	coords := make([]float64, d.extent.Dims()[a])
	read := map[[2]int]bool{}
	for _, part := range d.pieces {
		if span := [2]int{part.extent.Min[a], part.extent.Max[a]}; !read[span] {
			values, err := part.coordinates[a].values(ctx)
			if err != nil {
				return flow.Axis{}, err
			}
			copy(coords[span[0]-d.extent.Min[a]:], values)
			read[span] = true
		}
	}
	return dataset.AxisOf(coords, d.pieces[0].coordinates[a].element.Kind), nil
}

// isTimeName knows the names under which ParaView and VisIt look for a file's time.
func isTimeName(name string) bool { return name == "TimeValue" || name == "TIME" }

func (d *document) snapshotTimes(ctx context.Context) (dataset.Times, error) {
	if d.times != nil {
		return dataset.Times{Values: d.times}, nil
	}
	for _, a := range d.fields {
		if !isTimeName(a.name) || a.count() != 1 || a.unreadable != "" {
			continue
		}
		values, err := a.values(ctx)
		if err == nil && (math.IsNaN(values[0]) || math.IsInf(values[0], 0)) {
			err = a.start.errorf(a.file, "the time is %g", values[0])
		}
		return dataset.Times{Values: values, Unit: a.unit}, err
	}
	return dataset.Times{}, nil
}
