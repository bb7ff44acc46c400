package trace_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/golang/geo/r3"
	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	t.Helper()
	return rapid.SampledFrom(choices).Draw(t, label)
}

// sometimes is true about once in n draws.
func sometimes(t *rapid.T, label string, n int) bool {
	t.Helper()
	// Small numbers are drawn more often than large ones, so the remainder is taken of a mixed one.
	return rapid.Uint32().Draw(t, label)*2654435761>>16%uint32(n) == 1
}

func drawAxis(t *rapid.T) flow.Axis {
	axis := flow.Axis{
		N:       oneOf(t, "nodes", 6, 9, 12, 5, 3, 2, 1),
		Origin:  oneOf(t, "origin", 0, -3.3, 20),
		Spacing: oneOf(t, "spacing", 1, 0.3, -0.7, 2),
	}
	switch {
	case axis.N > 1 && sometimes(t, "uneven", 4):
		for at := axis.Origin; len(axis.Coords) < axis.N; at += axis.Spacing * oneOf(t, "width", 1, 0.4, 1.9) {
			axis.Coords = append(axis.Coords, at)
		}
	case axis.N > 1 && sometimes(t, "cells", 5):
		axis.Margin = [2]float64{math.Abs(axis.Spacing) / 2, math.Abs(axis.Spacing) / 2}
	}
	return axis
}

func drawGrid(t *rapid.T) flow.Grid {
	grid := flow.Grid{Axes: [3]flow.Axis{drawAxis(t), drawAxis(t), drawAxis(t)}}
	switch {
	case sometimes(t, "polar", 5):
		return drawPolar(t)
	case sometimes(t, "curvilinear", 5):
		return drawCurvilinear(t)
	case sometimes(t, "map", 12):
		return testfield.Stereographic(oneOf(t, "columns", 7, 2, 10), oneOf(t, "rows", 6, 3), grid.Axes[2])
	case sometimes(t, "turned", 5):
		like := testfield.Grids()[oneOf(t, "like", "turned", "sheared")]
		grid.Directions, grid.Offset = like.Directions, like.Offset
	case sometimes(t, "lonlat", 6):
		grid.LonLat, grid.Axes[2].NoLength = true, !sometimes(t, "heights", 2)
		if sometimes(t, "globe", 2) {
			grid.Axes[0] = flow.Axis{N: oneOf(t, "meridians", 12, 13), Spacing: 30}
			grid.Axes[1] = flow.Axis{N: 7, Origin: 90, Spacing: -30}
		}
	}
	return grid
}

// drawSpan returns an axis over one of some ranges, either way.
func drawSpan(t *rapid.T, ranges ...[2]float64) flow.Axis {
	n, ends := oneOf(t, "nodes", 7, 12, 4, 2, 1), oneOf(t, "range", ranges...)
	if n > 1 && sometimes(t, "descending", 4) {
		ends[0], ends[1] = ends[1], ends[0]
	}
	switch {
	case n == 1:
		return testfield.Span(1, (ends[0]+ends[1])/2, 0)
	case sometimes(t, "uneven", 3):
		return testfield.Stretched(n, ends[0], ends[1], oneOf(t, "factor", 1.3, 0.9))
	}
	return testfield.Span(n, ends[0], ends[1])
}

func drawPolar(t *rapid.T) flow.Grid {
	radii := drawSpan(t, [2]float64{1, 5}, [2]float64{0, 4})
	phis := drawSpan(t, [2]float64{0, 2 * math.Pi}, [2]float64{-3, 3}, [2]float64{1, 2})
	if sometimes(t, "cylindrical", 2) {
		return testfield.Polar(flow.Cylindrical, radii, phis, drawAxis(t))
	}
	thetas := drawSpan(t, [2]float64{0, math.Pi}, [2]float64{0.1, 3.05}, [2]float64{0.6, 2})
	return testfield.Polar(flow.Spherical, radii, thetas, phis)
}

// drawCurvilinear moves nodes at random, at times so far that cells fold, or onto each other.
func drawCurvilinear(t *rapid.T) flow.Grid {
	dims := [3]int{oneOf(t, "nodes", 9, 13, 5), oneOf(t, "nodes", 6, 2, 8), oneOf(t, "nodes", 5, 2, 1)}
	place := oneOf(t, "shape", testfield.Wavy, testfield.Ring)
	noise, collapses := oneOf(t, "disorder", 0, 0.02, 0.15), sometimes(t, "collapsed", 5)
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "places"), 0))
	return testfield.Curvilinear(dims, func(at r3.Vector) r3.Vector {
		if collapses {
			at.Y = max(at.Y, 0.3)
		}
		if at.X > 0.3 && at.X < 1 { // some cells stay sound, and the seam closed
			at = at.Add(xyz(random.NormFloat64(), random.NormFloat64(), 0).Mul(noise))
		}
		point := place(at)
		if dims[2] == 1 {
			point.Z = 1
		}
		return point
	})
}

// A table is a source of random values: a drift with noise, and some nodes missing or at rest.
type table struct {
	header flow.Header
	nodes  [][]flow.Node
}

func drawSource(t *rapid.T) *table {
	src := &table{header: flow.Header{
		Grid: drawGrid(t), Times: []float64{0, 0.7, 1, 3.5}[:oneOf(t, "snapshots", 1, 4, 2)],
		Scalars: []string{"heat"},
	}}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "values"), 0))
	noise, missing := oneOf(t, "noise", 0.3, 1, 4), oneOf(t, "missing", 0, 0.01, 0.1)
	resting := oneOf(t, "resting", 0, 0.3)
	speed, drift := [3]float64{1, 1, 1}, [3]float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
	if src.header.Grid.LonLat {
		speed = [3]float64{1e5, 1e5, 0.5}
	}
	for range src.header.Times {
		nodes := make([]flow.Node, src.header.Grid.Box().Len())
		for i := range nodes {
			for c := range 3 {
				nodes[i][c] = float32(speed[c] * (drift[c] + noise*random.NormFloat64()))
			}
			if chance := random.Float64(); chance < missing {
				nodes[i][i%3] = float32(math.NaN())
			} else if chance > 1-resting {
				nodes[i] = flow.Node{}
			}
		}
		src.nodes = append(src.nodes, nodes)
	}
	return src
}

func (s *table) Header() flow.Header { return s.header }

func (s *table) each(snapshot int, box flow.Box, count int, visit func(at int, node flow.Node)) error {
	if err := s.header.CheckRead(snapshot, box, count); err != nil {
		return err
	}
	dims, whole := box.Dims(), s.header.Grid.Box()
	for at := range count {
		i, j, k := box.Min[0]+at%dims[0], box.Min[1]+at/dims[0]%dims[1], box.Min[2]+at/dims[0]/dims[1]
		visit(at, s.nodes[snapshot][whole.Index(i, j, k)])
	}
	return nil
}

func (s *table) ReadVectors(_ context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	return s.each(snapshot, box, len(dst), func(at int, node flow.Node) { dst[at] = node })
}

func (s *table) ReadScalar(_ context.Context, _ string, snapshot int, box flow.Box, dst []float32) error {
	return s.each(snapshot, box, len(dst), func(at int, node flow.Node) { dst[at] = node[0] - node[1] })
}

// ballIn returns a ball in the middle of a grid.
func ballIn(grid flow.Grid) (centre r3.Vector, radius float64) {
	bounds := grid.Bounds()
	sides := bounds[0].Length() + bounds[1].Length() + bounds[2].Length()
	return xyz(bounds[0].Center(), bounds[1].Center(), bounds[2].Center()), 0.1 + sides/12
}

func drawSeeds(t *rapid.T, header flow.Header) trace.Seeds {
	centre, radius := ballIn(header.Grid)
	list := &flow.SeedList{
		Points: slices.Repeat([]r3.Vector{centre}, 4), IDs: []int64{-1, 7, 7, 1 << 60}, Steps: []int32{0, 1, 9, 70},
	}
	for i := range list.Points {
		list.Release = append(list.Release, header.Time(header.Snapshots()-1)*float64(i)/3)
	}
	seeds := trace.Random(rapid.Int64Range(1, 40).Draw(t, "random seeds"))
	for _, more := range []trace.Seeds{
		trace.Grid(3, 2, 3), trace.List(list),
		trace.Sphere(centre, 3*radius, 9), trace.Disk(centre, xyz(1, 2, 0), radius, 9),
	} {
		if sometimes(t, "more seeds", 2) {
			seeds = trace.Join(seeds, more)
		}
	}
	return seeds
}

func drawRules(t *rapid.T, grid flow.Grid, o *trace.Options) {
	centre, radius := ballIn(grid)
	if sometimes(t, "length", 4) {
		if o.MaxLength = radius; grid.LonLat {
			o.MaxLength *= 1e5
		}
	}
	if sometimes(t, "slow", 5) {
		o.MinSpeed = 0.7
	}
	o.StopClosed = sometimes(t, "closed", 4)
	if sometimes(t, "wall", 5) {
		wall := testmesh.Quad("wall", centre.Sub(xyz(0, 20, 20)), xyz(radius, 40, 0), xyz(0, 0, 40))
		o.StopAt = append(o.StopAt, wall)
	}
	if sometimes(t, "solid", 5) {
		o.Solids = append(o.Solids, testmesh.Sphere(centre, radius, 2))
	}
	if sometimes(t, "shape", 6) {
		o.StopAt = append(o.StopAt, drawShape(t, grid))
	}
	if sometimes(t, "solid shape", 8) {
		o.Solids = append(o.Solids, drawShape(t, grid))
	}
	for a, axis := range grid.Axes {
		wraps := grid.Points == nil && [...]bool{true, a == 2, a > 0}[grid.Coordinates]
		if axis.N > 1 && wraps && sometimes(t, "periodic", 3) {
			o.Periodic[a], o.Wrap = oneOf(t, "period", trace.Periodic, trace.PeriodicDup), sometimes(t, "wrap", 3)
		}
	}
}

func drawJob(t *rapid.T) job {
	src := drawSource(t)
	header := src.header
	j := job{source: src, seeds: drawSeeds(t, header), options: trace.Options{
		Direction: oneOf(t, "direction", flow.Forward, flow.Both, flow.Backward),
		Method:    oneOf(t, "method", trace.RK4, trace.RK4, trace.RK45),
		Step:      trace.Step{Size: oneOf(t, "step", 0.25, 0.9, 2.7), Cells: true},
		Steps:     oneOf(t, "steps", 40, 13, 1),
		Last:      sometimes(t, "last", 3),
		Every:     oneOf(t, "every", 1, 4),
		Wide:      sometimes(t, "wide", 4),
		Time:      new(header.Time(header.Snapshots()-1) * oneOf(t, "time", 0, 0.2, 0.5, 1)),
		RNG:       rapid.Uint64().Draw(t, "rng"),
	}}
	o := &j.options
	if warped := header.Grid.Points != nil || header.Grid.Coordinates != flow.Cartesian; warped && !header.Grid.LonLat {
		o.Step.Cells = !sometimes(t, "fixed step", 3)
	}
	switch {
	case len(header.Times) > 1 && sometimes(t, "pathlines", 2):
		o.Pathlines, o.MaxTime = true, oneOf(t, "time limit", 0, 0.3, 2)
	case sometimes(t, "off", 3):
		o.Normalization, o.MaxTime = flow.NormalizeOff, oneOf(t, "time limit", 0, 0.3, 2)
	default:
		j.nodes = sometimes(t, "normalize nodes", 2)
	}
	if o.Method == trace.RK45 {
		o.Tolerance = oneOf(t, "tolerance", 0, 1e-2)
	}
	if sometimes(t, "attributes", 2) {
		names := []string{"velocity", "heat", "vorticity", "length", "t", "time", "cartesian"}
		o.Attributes = names[:rapid.IntRange(1, 7).Draw(t, "count")]
	}
	drawRules(t, header.Grid, o)
	return j
}

// drawShape returns a sphere or a box in the middle of a grid.
func drawShape(t *rapid.T, grid flow.Grid) *flow.Mesh {
	centre, radius := ballIn(grid)
	if sometimes(t, "box", 2) {
		return flow.Cuboid{Corner: centre, Opposite: centre.Add(xyz(radius, -radius, 2*radius))}.Mesh()
	}
	return flow.Sphere{Centre: centre, Radius: radius}.Mesh()
}

// drawSection gives a job a section, at times on a face or through nodes.
func drawSection(t *rapid.T, j job) job {
	grid, o := j.source.Header().Grid, &j.options
	centre, _ := ballIn(grid)
	node := grid.Position(grid.Axes[0].N/2, grid.Axes[1].N/2, 0)
	o.Section = &flow.Section{
		Point:     oneOf(t, "point", centre, grid.Position(0, 0, 0), node),
		Normal:    oneOf(t, "normal", xyz(1, 0, 0), xyz(0, -1, 0), xyz(0, 0, 1), xyz(1, 2, -1)),
		Cartesian: sometimes(t, "cartesian", 3),
	}
	o.Every, o.Crossings = 1, oneOf(t, "crossings", 0, 1, 3)
	return j.unlessRefused(t, "no line can cross", "never line up")
}

// drawMap gives a job the values of a map that its grid can have.
func drawMap(t *rapid.T, j job) job {
	o := &j.options
	j.nodes, o.Pathlines, o.MaxTime, o.Normalization = false, false, 0, flow.NormalizeSamples
	o.Last, o.Direction = true, flow.Both
	tube := []string{attribute.Q, attribute.QPerp, attribute.Heading}
	o.Attributes = append(slices.Clone(o.Attributes), oneOf(t, "values",
		tube, []string{attribute.Integral + "heat"}, []string{attribute.Twist},
		append([]string{attribute.Twist, attribute.Integral + "heat"}, tube...))...)
	return j.unlessRefused(t, "need lengths", "three dimensions")
}

// unlessRefused skips a job that is refused for one of these reasons.
func (j job) unlessRefused(t *rapid.T, reasons ...string) job {
	trial := j
	trial.seeds = trace.Random(1)
	if _, err := trial.try(t.Context(), plainGo); err != nil &&
		slices.ContainsFunc(reasons, func(reason string) bool { return strings.Contains(err.Error(), reason) }) {
		t.Skip(err)
	}
	return j
}
