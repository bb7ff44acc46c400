package reader

import (
	"fmt"
	"math"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// This file has what is particular to a projected or rotated grid that is traced on the sphere.

// isMap reports whether a grid has points of its own that are longitudes and latitudes, as the file or the user says.
func isMap(v *variable, opts Options) bool {
	return v.Grid.Points != nil && (v.Grid.LonLat || opts.Coords == "lonlat" && v.Labels[0].Name != "")
}

// settleMap is settleCoords for a map.
func settleMap(grid *flow.Grid, v *variable, info *Info) error {
	if !grid.LonLat {
		if err := flatten(grid, v); err != nil {
			return err
		}
	}
	info.AxisNames[0], info.AxisNames[1], info.AxisUnits[0], info.AxisUnits[1] = "lon", "lat", "degrees", "degrees"
	noteRadius(*grid, info)
	return nil
}

// flatten makes a map of a curvilinear grid whose points are the same on each level.
func flatten(grid *flow.Grid, v *variable) error {
	for a, label := range v.Labels[:2] {
		if unit := units.Parse(label.Unit); unit.Dimension != units.Unknown && unit != units.Parse("degree") ||
			namedLike(label, 1-a) {
			return fmt.Errorf("%s: %c is %q in %q, but -coords lonlat needs degrees east and north",
				v.path(), "xyz"[a], label.Name, label.Unit)
		}
	}
	dims := grid.Dims()
	points, levels := make([]r3.Vector, dims[0]*dims[1]), make([]float64, dims[2])
	for i, point := range grid.Points {
		node, level := i%len(points), i/len(points)
		if first := grid.Points[node]; point.X != first.X || point.Y != first.Y || point.Z != grid.Points[i-node].Z {
			return dataset.Unsupported("%s: the levels of this map are not flat and above one another, "+
				"which is not supported with -coords lonlat", v.path())
		}
		points[node], levels[level] = r3.Vector{X: point.X, Y: point.Y}, point.Z
	}
	grid.LonLat, grid.Points, grid.Axes[2] = true, points, dataset.AxisOf(levels, dataset.Float32)
	return nil
}

// A turning has, for each point of a map, what its stored u and v add to the components that the tracer takes.
type turning struct {
	nx      int
	columns [][2]r2.Point
}

// newTurning returns nil where the vectors need none: on any other grid, and along axes that are at right angles.
func newTurning(grid flow.Grid, vectors choice, opts Options, info *Info) (*turning, error) {
	if !grid.LonLat || grid.Points == nil {
		return nil, vectors.checkFrame(grid, opts, info)
	}
	compass, err := vectors.followsCompass(opts, info)
	if err != nil {
		return nil, err
	}
	nx, ny := grid.Axes[0].N, grid.Axes[1].N
	t, m := &turning{nx, make([][2]r2.Point, nx*ny)}, curvilinear.NewMap(nx, ny, grid.Points)
	seams, coordinate := [2]bool{m.Seam(0), m.Seam(1)}, func(a, i int) float64 { return grid.Axes[a].At(i) }
	tangentsAt := func(node int) [2]r3.Vector { return m.Tangents(node%nx, node/nx, seams, coordinate) }
	parallel.Each(0, nx*ny, 1<<12, func(from, to int) {
		for node := from; node < to; node++ {
			t.columns[node] = turnAt(grid.Points[node], tangentsAt(node), compass)
		}
	})
	if compass {
		return t, nil
	}
	if mend := bearingOf(grid, tangentsAt).mend(vectors.lead(), opts, info); mend != nil {
		for node, columns := range t.columns {
			t.columns[node] = mend(columns)
		}
		return t, nil
	}
	const square = 0.01 // radians. Longitudes in float32 skew the cells of a fine grid by nearly this.
	for _, columns := range t.columns {
		if math.Abs(columns[1].X) > square {
			return t, nil
		}
	}
	return nil, nil
}

// turnAt returns the columns of one point, at which the map's axes have these tangents.
func turnAt(point r3.Vector, tangents [2]r3.Vector, compass bool) [2]r2.Point {
	first, second := curvilinear.Headings(point, tangents)
	if compass {
		return [2]r2.Point{{X: first.X, Y: second.X}, {X: first.Y, Y: second.Y}}
	}
	x, y := exact.Unit(tangents[0]), exact.Unit(tangents[1])
	if cos := exact.Dot(x, y); !math.IsNaN(cos) {
		return [2]r2.Point{{X: 1}, {X: cos, Y: exact.Norm(exact.Cross(x, y))}}
	}
	return [2]r2.Point{{X: 1}, {Y: 1}} // a collapsed cell, as on a pole
}

// apply turns the first two components of dst. A nil turning leaves them.
func (t *turning) apply(dst dataset.Target) {
	if t == nil {
		return
	}
	first, width := dst.Box.Min[0], dst.Box.Dims()[0]
	boxes.EachRow(dst.Box, func(j, k int) {
		row := dst.Values[dst.Box.Index(first, j, k)*dst.Stride:]
		for i, c := range t.columns[j*t.nx+first:][:width] {
			values := row[i*dst.Stride:]
			u, v := float64(values[0]), float64(values[1])
			values[0] = float32(float64(u*c[0].X) + float64(v*c[1].X))
			values[1] = float32(float64(u*c[0].Y) + float64(v*c[1].Y))
		}
	})
}
