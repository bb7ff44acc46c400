package flow

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file has what is particular to a grid with Points.

// CurvilinearGrid returns a grid whose nodes lie at these Cartesian points, x fastest. It does not copy them.
func CurvilinearGrid(dims [3]int, points []r3.Vector) Grid {
	g := UniformGrid(dims, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	g.Points = points
	return g
}

// pointBox returns the nodes that have Points.
func (g Grid) pointBox() Box {
	box := g.Box()
	if g.LonLat {
		box.Max[2] = 1
	}
	return box
}

func (g Grid) cells() curvilinear.Grid {
	return curvilinear.Grid{Dims: g.pointBox().Max, Points: g.Points}
}

// worldOfPoints is World.
func (g Grid) worldOfPoints(coords [3]float64) r3.Vector {
	if !g.LonLat {
		point, _ := g.cells().At(coords)
		return point
	}
	i, alongX := g.Axes[0].locate(coords[0])
	j, alongY := g.Axes[1].locate(coords[1])
	corners := g.cells().Corners([3]int{i, j})
	up, _ := curvilinear.NewMap(2, 2, corners[:4]).At([3]float64{alongX, alongY})
	point := curvilinear.LonLat(up)
	if g.Heights != nil {
		coords[2] = g.heightOf(coords)
	}
	return r3.Vector{X: corners[0].X + math.Remainder(point.X-corners[0].X, 360), Y: point.Y, Z: coords[2]}
}

// boundsOfPoints is Bounds. A map's longitudes run on past 180 or 360 where that makes them span less.
func (g Grid) boundsOfPoints() (bounds [3]r1.Interval) {
	box := curvilinear.BoxOf(g.Points)
	for a := range bounds {
		bounds[a] = r1.Interval{Lo: exact.Array(box.Low)[a], Hi: exact.Array(box.High)[a]}
	}
	if !g.LonLat {
		return bounds
	}
	if bounds[2] = g.Axes[2].Bounds(); len(g.Heights) == g.Box().Len() {
		bounds[2] = g.boundsOfHeights()
	}
	// Going from node to node, the longitudes of a map that holds a pole do not come back to where they were.
	nx, turned := g.Axes[0].N, make([]float64, len(g.Points))
	span, holdsPole := r1.IntervalFromPoint(g.Points[0].X), false
	for i, point := range g.Points {
		near := func(other int) float64 { return point.X - float64(360*math.Round((point.X-turned[other])/360)) }
		switch turned[i] = point.X; {
		case i >= nx:
			turned[i] = near(i - nx)
			holdsPole = holdsPole || i%nx > 0 && near(i-1) != turned[i]
		case i > 0:
			turned[i] = near(i - 1)
		}
		span = span.AddPoint(turned[i])
	}
	if span.Lo < -180 {
		span = r1.Interval{Lo: span.Lo + 360, Hi: span.Hi + 360}
	}
	if holdsPole || span.Length() > 360 {
		span = r1.Interval{Lo: -180, Hi: 180}
		if bounds[0].Hi > 180 {
			span = r1.Interval{Lo: 0, Hi: 360}
		}
	}
	if holdsPole {
		bounds[1] = bounds[1].AddPoint(math.Copysign(90, bounds[1].Center()))
	}
	bounds[0] = span
	return bounds
}

// cropPoints returns the Points of some nodes.
func (g Grid) cropPoints(box Box) []r3.Vector {
	if g.LonLat {
		box.Min[2], box.Max[2] = 0, 1
	}
	points := make([]r3.Vector, box.Len())
	copyBox(points, box, g.Points, g.pointBox())
	return points
}

func (g Grid) validatePoints() error {
	if g.Points == nil {
		return nil
	}
	dims := g.pointBox().Max
	if want := g.pointBox().Len(); len(g.Points) != want {
		return fmt.Errorf("a grid of %v nodes needs %d points, not %d", g.Dims(), want, len(g.Points))
	}
	if i := slices.IndexFunc(g.Points, func(p r3.Vector) bool {
		return !(math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) < 1e100) || g.LonLat && math.Abs(p.Y) > 90.001
	}); i >= 0 {
		return fmt.Errorf("the node %d,%d,%d lies at %g,%g,%g, which is no place",
			i%dims[0], i/dims[0]%dims[1], i/dims[0]/dims[1], g.Points[i].X, g.Points[i].Y, g.Points[i].Z)
	}
	flat := slices.Index(dims[:], 1)
	switch {
	case g.Turned():
		return errors.New("a grid with points of its own cannot be turned")
	case flat >= 0 && slices.Contains(dims[flat+1:], 1):
		return errors.New("the grid's points lie along one curve; a curvilinear grid needs two axes or three")
	case g.LonLat:
		return nil
	case flat >= 0 && !g.cells().Planar():
		return errors.New("the grid is one layer of points that do not span a plane; a curved surface cannot be traced")
	}
	for a, axis := range g.Axes {
		if axis.Origin != 0 || axis.N > 1 && axis.Spacing != 1 || axis.Coords != nil || axis.Margin != [2]float64{} ||
			axis.NoLength || axis.Unit != g.Axes[0].Unit {
			return fmt.Errorf("the %c axis of a curvilinear grid must only count its nodes, "+
				"as those of CurvilinearGrid do, and have the unit of the others", "xyz"[a])
		}
	}
	return nil
}

// pointFinder returns the inverse of World, which reports false outside. It takes long to make.
func (g Grid) pointFinder() func(r3.Vector) ([3]float64, bool) {
	if !g.LonLat {
		return curvilinear.NewLocator(g.cells()).Locate
	}
	sphere := curvilinear.NewMap(g.Axes[0].N, g.Axes[1].N, g.Points)
	find := sphere.Finder(func(a, i int) float64 { return g.Axes[a].At(i) })
	return func(point r3.Vector) ([3]float64, bool) {
		coords, inside := find(point)
		if inside && g.Heights != nil && g.Axes[2].N > 1 {
			coords[2] = g.levelOf(coords)
		}
		return coords, inside
	}
}
