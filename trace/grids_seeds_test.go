package trace_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
)

// circleOf leaves out the node that would repeat the first.
func circleOf(n int) flow.Axis { return flow.Axis{N: n, Spacing: 2 * math.Pi / float64(n)} }

// solidBall has the radius 2, and n cells from pole to pole.
func solidBall(n int) flow.Grid {
	axes := [3]flow.Axis{testfield.Span(9, 0, 2), testfield.Span(n+1, 0, math.Pi), circleOf(2 * n)}
	return flow.Grid{Coordinates: flow.Spherical, Axes: axes}
}

// solidDrum has the radius 2, reaches from -2 to 2, and has n cells round its axis.
func solidDrum(n int) flow.Grid {
	axes := [3]flow.Axis{testfield.Span(9, 0, 2), circleOf(n), testfield.Span(9, -2, 2)}
	return flow.Grid{Coordinates: flow.Cylindrical, Axes: axes}
}

func withAxis(grid flow.Grid, a int, axis flow.Axis) flow.Grid {
	grid.Axes[a] = axis
	return grid
}

// placedBy returns a curvilinear grid, given the place of each fraction of its axes.
func placedBy(dims [3]int, place func(u, v, w float64) r3.Vector) flow.Grid {
	return testfield.Curvilinear(dims, func(at r3.Vector) r3.Vector { return place(at.X, at.Y, at.Z) })
}

// annulus is an O-grid from a radius to 2, and from -2 to 2 along z if it has levels.
func annulus(inner float64, levels int) flow.Grid {
	return placedBy([3]int{9, 49, levels}, func(u, v, w float64) r3.Vector {
		r, angle := inner+(2-inner)*u, 2*math.Pi*v+0.3*u
		return xyz(r*math.Cos(angle), r*math.Sin(angle), 4*w-2)
	})
}

// bentCube fills the cube from -2 to 2 with bent cells.
func bentCube() flow.Grid {
	return placedBy([3]int{13, 12, 11}, func(u, v, w float64) r3.Vector {
		bend := 0.4 * math.Sin(math.Pi*u) * math.Sin(math.Pi*v) * math.Sin(math.Pi*w)
		return xyz(4*u-2+bend, 4*v*v-2-bend*v, 4*w-2+bend)
	})
}

// tiltedSheet is a flat grid in the plane z = x/2 + 1.
func tiltedSheet() flow.Grid {
	return placedBy([3]int{1, 9, 7}, func(_, v, w float64) r3.Vector {
		x := 2*v + 0.2*math.Sin(math.Pi*v)*w
		return xyz(x, 3*w, x/2+1)
	})
}

// mapOf returns a map of n × n nodes and some levels, given the longitude and latitude of each fraction of its axes.
func mapOf(n, levels int, place func(u, v float64) r3.Vector) flow.Grid {
	grid := placedBy([3]int{n, n, 1}, func(u, v, _ float64) r3.Vector { return place(u, v) })
	grid.LonLat, grid.Axes[2] = true, flow.Axis{N: levels, Spacing: 1000}
	return grid
}

// arctic is a sixth of the sphere: the face of a cube that has the north pole in its middle.
func arctic(n, levels int) flow.Grid {
	return mapOf(n, levels, func(u, v float64) r3.Vector { return lonLatOf(xyz(2*u-1, 2*v-1, 1)) })
}

func lonLatOf(v r3.Vector) r3.Vector {
	return xyz(math.Atan2(v.Y, v.X), math.Atan2(v.Z, math.Hypot(v.X, v.Y)), 0).Mul(180 / math.Pi)
}

// pacific reaches across the date line, from 150° to 210° east and from the equator to 60° north.
func pacific(levels int) flow.Grid {
	return mapOf(41, levels, func(u, v float64) r3.Vector {
		return xyz(math.Remainder(150+60*u, 360), 60*v+3*math.Sin(math.Pi*v)*u, 0)
	})
}

func TestRandomSeedsAreEvenOnEveryGrid(t *testing.T) {
	const count = 8000
	ball, drum, all := solidBall(8), solidDrum(16), trace.Random(count)
	radius := func(power float64) func(r3.Vector) float64 {
		return func(p r3.Vector) float64 { return math.Pow(p.X/2, power) }
	}
	byCosine := func(p r3.Vector) float64 { return (1 - math.Cos(p.Y)) / 2 }
	pyramid := placedBy([3]int{2, 2, 2}, func(u, v, w float64) r3.Vector { return xyz(u*w, v*w, w) })
	leftHanded := placedBy([3]int{9, 3, 1}, func(u, v, _ float64) r3.Vector { return xyz(v*u*u, u*u, 0) })
	centre := xyz(0.3, -0.2, 0.5)
	for name, c := range map[string]struct {
		grid  flow.Grid
		seeds trace.Seeds
		share func(r3.Vector) float64 // must be uniform from 0 to 1
	}{
		"r":             {ball, all, radius(3)},
		"θ":             {ball, all, byCosine},
		"θ with ghosts": {withAxis(ball, 1, testfield.Span(9, -0.2, math.Pi+0.2)), all, byCosine},
		"φ":             {ball, all, func(p r3.Vector) float64 { return p.Z / (2 * math.Pi) }},
		"a shell": {
			ball, all.Within(xyz(2, 0, 0), xyz(1, 1, 1)), func(p r3.Vector) float64 { return (p.X*p.X*p.X - 1) / 7 },
		},
		"the equator":     {withAxis(ball, 1, testfield.Span(1, math.Pi/2, 2)), all, radius(2)},
		"r of a meridian": {withAxis(ball, 2, flow.Axis{N: 1}), all, radius(2)},
		"θ of a meridian": {
			withAxis(ball, 2, flow.Axis{N: 1}), all, func(p r3.Vector) float64 { return p.Y / math.Pi },
		},
		"R":                  {drum, all, radius(2)},
		"a plane of R and Z": {withAxis(drum, 1, flow.Axis{N: 1}), all, radius(1)},
		"bent cells":         {bentCube(), all, func(p r3.Vector) float64 { return (p.Y + 2) / 4 }},
		"within one cell":    {pyramid, all, func(p r3.Vector) float64 { return p.Z * p.Z * p.Z }},
		"left-handed":        {leftHanded, all, func(p r3.Vector) float64 { return p.Y * p.Y }},
		"a tilted plane":     {tiltedSheet(), all, func(p r3.Vector) float64 { return p.Z - 1 }},
		"a box in cells": {
			bentCube(), all.Within(xyz(0, 0, 0), xyz(1, 1, 1)), func(p r3.Vector) float64 { return p.X },
		},
		"a map's longitude": {pacific(3), all, func(p r3.Vector) float64 { return (p.X - 150) / 60 }},
		"a map's level":     {pacific(3), all, func(p r3.Vector) float64 { return p.Z / 2000 }},
		"a box on a map": {
			arctic(3, 1), all.Within(xyz(0, 60, 0), xyz(90, 90, 0)),
			func(p r3.Vector) float64 { return (1 - onGlobe(p).Z) / (1 - math.Sqrt(0.75)) },
		},
		"one cell round a pole": {arctic(2, 1), all, func(p r3.Vector) float64 {
			side := max(math.Abs(onGlobe(p).X), math.Abs(onGlobe(p).Y)) / onGlobe(p).Z
			return math.Asin(side*side/(1+side*side)) / (math.Pi / 6)
		}},
		"a ball round the origin": {ball, trace.Sphere(centre, 1, count), func(p r3.Vector) float64 {
			return math.Pow(flow.Spherical.ToCartesian(p).Distance(centre), 3)
		}},
		"φ of a disk": {
			withAxis(drum, 1, testfield.Span(9, 1, 1+2*math.Pi)), trace.Disk(xyz(0, 0, 1), xyz(0, 0, 1), 1, count),
			func(p r3.Vector) float64 { return (p.Y - 1) / (2 * math.Pi) },
		},
	} {
		var shares []float64
		for _, l := range (job{source: steady(c.grid, east), probe: true, seeds: c.seeds}).run(t).lines {
			if shares = append(shares, c.share(l.Points[0])); math.IsNaN(l.Values[0][0]) {
				t.Errorf("%s: the seed %v lies outside", name, l.Points[0])
				break
			}
		}
		slices.Sort(shares)
		for i, share := range shares { // Kolmogorov's test
			if !(math.Abs(share-float64(i)/count) < 2/math.Sqrt(count)) || share < -1e-6 || share > 1+1e-6 {
				t.Errorf("%s: seed %d of %d in order has the share %g", name, i, count, share)
				break
			}
		}
	}
}

func TestRandomSeedsAvoidFoldedCells(t *testing.T) {
	// The last cell turns back over its neighbour, and rises above it.
	xs, heights := []float64{0, 1, 2, 3, 2.5}, []float64{1, 1, 1, 1, 9}
	grid := placedBy([3]int{5, 2, 1}, func(u, v, _ float64) r3.Vector {
		return xyz(xs[int(4*u)], v*heights[int(4*u)], 0)
	})
	for _, p := range pointsOf(t, grid, trace.Random(500), trace.Options{}) {
		if p.Y > 1 {
			t.Fatalf("the seed %v lies in the folded cell", p)
		}
	}
	bowTie := flow.CurvilinearGrid([3]int{2, 2, 1}, []r3.Vector{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}})
	_, err := job{source: steady(bowTie, east), probe: true, seeds: trace.Random(1)}.try(t.Context(), fastestCPU)
	if err == nil || !strings.Contains(err.Error(), "folded") {
		t.Errorf("a grid of one folded cell gives %v", err)
	}
}

func TestRandomSeedsInCellsFollowFromTheirIndex(t *testing.T) {
	for _, grid := range []flow.Grid{bentCube(), arctic(9, 2)} {
		all := pointsOf(t, grid, trace.Random(30), trace.Options{RNG: 7})
		shard := pointsOf(t, grid, trace.Random(40), trace.Options{RNG: 7, Shard: trace.Shard{Index: 2, Count: 3}})
		if other := pointsOf(t, grid, trace.Random(30), trace.Options{}); shard[9] != all[29] || other[29] == all[29] {
			t.Errorf("seed 29 is %v, in a shard %v, and in another stream %v", all[29], shard[9], other[29])
		}
	}
}

func TestLatticesAndListsOnEveryGrid(t *testing.T) {
	planar := trace.List(&flow.SeedList{Points: []r3.Vector{{X: 1, Y: 2}}, Planar: true})
	upright := placedBy([3]int{3, 3, 1}, func(u, v, _ float64) r3.Vector { return xyz(2*u+v*v, 5, 3*v) })
	ghosts := withAxis(solidBall(8), 1, testfield.Span(9, -0.2, math.Pi+0.2))
	quarter := testfield.Polar(flow.Cylindrical,
		testfield.Span(1, 1, 1), testfield.Span(2, 0, math.Pi/2), flow.Axis{N: 1})
	square := flow.CurvilinearGrid([3]int{2, 2, 1}, []r3.Vector{{X: 1}, {X: 1, Y: 1}, {Y: -1}, {X: -1}})
	for name, c := range map[string]struct {
		grid  flow.Grid
		seeds trace.Seeds
		want  []r3.Vector
	}{
		"ghosts": {
			ghosts, trace.Grid(1, 2, 1), []r3.Vector{xyz(1, 0, math.Pi*15/16), xyz(1, math.Pi, math.Pi*15/16)},
		},
		"bent cells": {bentCube(), trace.Grid(2, 1, 1), []r3.Vector{{X: -2}, {X: 2}}},
		"a tilted plane": {
			tiltedSheet(), trace.Grid(2, 2, 1), []r3.Vector{{Z: 1}, {X: 2, Z: 2}, {Y: 3, Z: 1}, {X: 2, Y: 3, Z: 2}},
		},
		"a tilted plane, by other counts": {
			tiltedSheet(), trace.Grid(1, 2, 2), []r3.Vector{{Z: 1}, {X: 2, Z: 2}, {Y: 3, Z: 1}, {X: 2, Y: 3, Z: 2}},
		},
		"a steep plane": {
			placedBy([3]int{3, 3, 1}, func(u, v, _ float64) r3.Vector { return xyz(u, 3*v, 4*v) }), trace.Grid(2, 2, 1),
			[]r3.Vector{{}, {X: 1}, {Y: 3, Z: 4}, {X: 1, Y: 3, Z: 4}},
		},
		"a map": {
			pacific(3), trace.Grid(2, 1, 1), []r3.Vector{xyz(150, 30, 1000), xyz(210, 30, 1000)},
		},
		"two of a tilted plane":   {tiltedSheet(), planar, []r3.Vector{xyz(1, 2, 1.5)}},
		"two of an upright plane": {upright, planar, []r3.Vector{xyz(1, 5, 2)}},
		"two of a map":            {arctic(3, 1), planar, []r3.Vector{{X: 1, Y: 2}}},
		"two of R and Z": {
			withAxis(solidDrum(8), 1, testfield.Span(1, 3, 4)), planar, []r3.Vector{xyz(1, 3, 2)},
		},
		"nodes with points": {bentCube(), trace.Nodes(square), square.Points},
		"nodes of other coordinates": {
			bentCube(), trace.Nodes(quarter), []r3.Vector{{X: 1}, {Y: 1}},
		},
	} {
		got := pointsOf(t, c.grid, c.seeds, trace.Options{})
		if !slices.EqualFunc(got, c.want, func(p, q r3.Vector) bool { return p.Distance(q) < 1e-12 }) {
			t.Errorf("%s: the seeds are %v, want %v", name, got, c.want)
		}
	}
}

func TestFluxOnEveryGrid(t *testing.T) {
	const count = 20_000
	wind := func(r3.Vector, float64) r3.Vector { return xyz(1, 2, 3) }
	disk := trace.Disk(xyz(0.2, 0.1, 0.3), xyz(0, 3, 4), 1, count)
	quad := trace.Surface(testmesh.Quad("quad", xyz(-1, -0.5, 0.2), xyz(2, 0, 0), xyz(0, 1, 1)), count)
	inKm := solidBall(48)
	inKm.Axes[0].Unit = 1000
	rising := func(grid flow.Grid) flow.Source {
		return steady(grid, func(r3.Vector) r3.Vector { return xyz(0, 0, 3) })
	}
	// The y axis of this map runs east.
	eastward := steady(mapOf(21, 3, func(u, v float64) r3.Vector { return xyz(20*v, 50+20*u, 0) }),
		func(r3.Vector) r3.Vector { return xyz(0, 5, 0) })
	for name, c := range map[string]struct {
		source flow.Source
		seeds  trace.Seeds
		want   float64
	}{
		"a disk in a ball":     {native(solidBall(48), wind), disk, 3.6 * math.Pi},
		"a disk in km":         {native(inKm, wind), disk.TrueRadius(), 3.6e6 * math.Pi},
		"a mesh in km":         {native(inKm, wind), quad, 2e6},
		"a disk in a drum":     {native(solidDrum(96), wind), disk, 3.6 * math.Pi},
		"a mesh in a drum":     {native(solidDrum(96), wind), quad, 2},
		"a disk in bent cells": {native(bentCube(), wind), disk, 3.6 * math.Pi},
		"a mesh in bent cells": {native(bentCube(), wind), quad, 2},
		"an axisymmetric field": {
			rising(withAxis(solidDrum(8), 1, flow.Axis{N: 1})), disk, 2.4 * math.Pi,
		},
		"over a map's pole": {
			rising(arctic(9, 3)), trace.Disk(xyz(10, 89.9, 500), xyz(0, 0, 1), 1e5, count).TrueRadius(), 3e10 * math.Pi,
		},
		"east on a turned map": {
			eastward, trace.Disk(xyz(10, 60, 1000), xyz(1, 0, 0), 100, count).TrueRadius(), 5e4 * math.Pi,
		},
	} {
		r := job{source: c.source, seeds: c.seeds, options: trace.Options{Steps: trace.NoSteps, Last: true}}.run(t)
		wantNear(t, name, r.Fates[0].Flux/c.want, 1, 0.005)
	}
}

func TestSeedsOnTheNodesOfAWallAtRestStayThere(t *testing.T) {
	grid := testfield.WarpedGrids()["wavy"]
	wall := grid.Points[:grid.Axes[0].N*grid.Axes[1].N]
	source := steady(grid, func(p r3.Vector) r3.Vector {
		if slices.Contains(wall, p) {
			return r3.Vector{}
		}
		return xyz(1, 2, 3)
	})
	r := job{source: source, seeds: trace.Points(wall...), options: trace.Options{MaxTime: 100, Last: true}}.run(t)
	if r.Stops[flow.StopStagnant] != int64(len(wall)) {
		t.Errorf("the lines end as %v", r.Stops)
	}
}
