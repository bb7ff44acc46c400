package trace_test

import (
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// Digests are recorded on one machine and reproduced on others, so all here is made without fused operations.

// churn is an ABC flow of period 16 that drifts with time.
func churn(p r3.Vector, time float64) r3.Vector {
	sinX, cosX := exact.SinCosPi((p.X + time) / 8)
	sinY, cosY := exact.SinCosPi((p.Y - time) / 8)
	sinZ, cosZ := exact.SinCosPi(p.Z / 8)
	return xyz(float64(1.75*sinZ)+cosY, float64(1.5*sinX)+float64(1.75*cosZ), sinY+float64(1.5*cosX))
}

// rough is churn with a missing ball, a ball at rest, and a sink.
func rough(p r3.Vector, time float64) r3.Vector {
	switch sink := xyz(0.3, 4.2, -4.1).Sub(p); {
	case exact.Norm(p.Sub(xyz(3, 0, 0))) < 2:
		return xyz(1, math.NaN(), 1)
	case exact.Norm(p.Sub(xyz(-4, -4, 0))) < 2.5:
		return r3.Vector{}
	case exact.Norm(sink) < 3:
		return sink
	}
	return churn(p, time)
}

func winds(p r3.Vector, time float64) r3.Vector {
	v := churn(xyz(p.X/22.5, p.Y/10, p.Z/100), time/2e4)
	return xyz(10*v.X, 10*v.Y, v.Z/1000)
}

func eddy(p r3.Vector, _ float64) r3.Vector { return xyz(-p.Y, p.X, 0) }

func formula(grid flow.Grid, vector func(r3.Vector, float64) r3.Vector, times ...float64) testfield.Formula {
	heat := func(p r3.Vector, time float64) float64 {
		if p.Z > 6 {
			return math.NaN()
		}
		return exact.Dot(p, p) + time
	}
	scalars := map[string]func(r3.Vector, float64) float64{"heat": heat}
	return testfield.Formula{Grid: grid, Times: times, Vector: vector, Scalars: scalars}
}

func globe() flow.Grid {
	grid := flow.UniformGrid([3]int{36, 19, 1}, xyz(0, -90, 0), xyz(10, 10, 1))
	grid.LonLat = true
	return grid
}

// region has uneven latitudes that descend, and levels of pressure.
func region() flow.Grid {
	grid := flow.UniformGrid([3]int{20, 7, 3}, xyz(-140, 0, 1000), xyz(4, 1, -150))
	grid.LonLat, grid.Axes[2].NoLength = true, true
	grid.Axes[1] = flow.Axis{N: 7, Coords: []float64{75, 62, 55, 50, 41, 33, 20}}
	return grid
}

// listed has seeds on nodes, on faces, just outside and far outside, with ids and limits of their own.
func listed(release ...float64) trace.Seeds {
	list := &flow.SeedList{Name: "list"}
	for i := range 300 {
		list.Points = append(list.Points, xyz(float64(i%19-9), float64(i%23-11)/1.375, float64(i%7-3)*2.66675))
		list.IDs, list.Steps = append(list.IDs, int64(1000-7*i)<<24), append(list.Steps, int32(i%41))
		if release != nil {
			list.Release = append(list.Release, release[i%len(release)])
		}
	}
	return trace.List(list)
}

type namedJob struct {
	name string
	job
}

// conformanceCases covers every feature of a step. A GPU compiles a module for each set of them, so it stays short.
func conformanceCases() []namedJob {
	type options = trace.Options
	var (
		grids  = testfield.Grids()
		times  = []float64{-1, 0.5, 0.75, 3, 7}
		on     = func(grid string) flow.Source { return formula(grids[grid], rough) }
		during = func(grid string) flow.Source { return formula(grids[grid], rough, times...) }
		smooth = formula(grids["uniform"], churn)
		flat   = flow.UniformGrid([3]int{33, 17, 1}, xyz(-8, -8, 2), xyz(0.5, 1, 1))
		far    = flow.UniformGrid([3]int{17, 17, 17}, xyz(5e6, 4e6, -8), xyz(1, 1, 1))
		many   = trace.Random(1500)
		some   = trace.Random(400)
		ball   = testmesh.Sphere(xyz(-2, 2, 2), 3, 8)
		walls  = []*flow.Mesh{
			testmesh.Quad("wall", xyz(6, -9, -9), xyz(-2, 18, 0), xyz(1, 0, 18)), testmesh.Cube(xyz(0, -4, -4), 2, 2),
		}
		sources = trace.Join(trace.Points(xyz(1, 2, 3)), trace.Line(xyz(-9, 0, 1), xyz(9, 1, 0), 50),
			trace.Grid(5, 4, 3), listed(),
			trace.Random(99).Within(xyz(-1, -1, -1), xyz(9, 2, 3)), trace.Sphere(xyz(1, 1, 1), 4, 100),
			trace.Nodes(flat),
			trace.Disk(xyz(0, 0, 1), xyz(1, 2, 3), 5, 100), trace.Surface(ball, 100))
		all        = []string{"velocity", "speed", "length", "time", "vorticity", "t", "heat", "face"}
		wrapped    = [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup, trace.PeriodicDup}
		mixed      = [3]trace.Period{trace.Periodic, trace.NotPeriodic, trace.PeriodicDup}
		bricks     = tuning.Choice{BrickCells: 2}
		batches    = tuning.Choice{BatchSeeds: 97}
		both, back = flow.Both, flow.Backward
		off        = flow.NormalizeOff
	)
	solids, _ := gravel(3, 5)
	solids = append(solids, testmesh.Pipe(xyz(-6, -5, -4), xyz(5, 6, 6), 2, 60))
	return append([]namedJob{
		{"nodes-last", job{
			source: smooth, nodes: true, seeds: trace.Random(5000), options: options{Last: true, Steps: 300},
		}},
		{"nodes-whole", job{source: on("uniform"), nodes: true, seeds: many, options: options{Steps: 100}}},
		{"nodes-both-every", job{
			source: on("stretched"), nodes: true, seeds: some,
			options: options{Steps: 100, Direction: both, Every: 7}, choice: batches,
		}},
		{"nodes-attributes", job{
			source: on("uniform"), nodes: true, seeds: some,
			options: options{Steps: 60, Attributes: all, MinSpeed: 0.6},
		}},
		{"nodes-long-steps", job{
			source: on("descending"), nodes: true, seeds: many,
			options: options{Last: true, Steps: 50, Step: trace.Step{Size: 2.5}},
		}},
		{"samples-last", job{
			source: on("descending"), seeds: many, options: options{Last: true, Steps: 200, Direction: both},
		}},
		{"samples-backward", job{
			source: on("cell-centred"), seeds: some, options: options{Steps: 100, Direction: back},
		}},
		{"samples-flat", job{source: formula(flat, rough), seeds: some, options: options{Steps: 100}}},
		{"samples-far-origin", job{
			source: formula(far, churn), seeds: some, options: options{Steps: 60, Direction: both},
		}},
		{"samples-max-length", job{
			source: on("stretched"), seeds: many, options: options{Last: true, MaxLength: 7.3, Attributes: all},
		}},
		{"off-max-time", job{source: on("uniform"), seeds: some, options: options{MaxTime: 3.3, Direction: both}}},
		{"off-min-speed", job{
			source: on("uniform"), seeds: many,
			options: options{Last: true, Steps: 200, Normalization: off, MinSpeed: 1, MaxLength: 12},
		}},
		{"seed-sources", job{
			source: on("descending"), seeds: sources,
			options: options{Steps: 30, RNG: 7, Direction: both}, choice: batches,
		}},
		{"seed-shard", job{
			source: on("descending"), seeds: sources,
			options: options{Last: true, Steps: 30, Shard: trace.Shard{Index: 2, Count: 3}},
		}},
		{"uneven", job{source: on("uneven"), seeds: some, options: options{Steps: 200, Direction: both}}},
		{"uneven-periodic", job{
			source: on("uneven"), nodes: true, seeds: some,
			options: options{Steps: 300, Periodic: mixed, Wrap: true, Every: 5, Attributes: all},
		}},
		{"turned", job{source: on("turned"), nodes: true, seeds: some, options: options{Steps: 100}}},
		{"sheared", job{
			source: on("sheared"), seeds: some, options: options{Steps: 60, Attributes: all, MaxLength: 9},
		}},
		{"periodic", job{
			source: smooth, nodes: true, seeds: trace.Join(some, listed()),
			options: options{Steps: 200, Periodic: wrapped},
		}},
		{"globe", job{source: formula(globe(), winds), seeds: some, options: options{Steps: 150, Wrap: true}}},
		{"region", job{
			source: formula(region(), winds), seeds: some,
			options: options{MaxTime: 1e5, Attributes: all, Step: trace.Step{Size: 3e3}},
		}},
		{"closed", job{
			source: formula(flat, eddy), seeds: some, options: options{StopClosed: true, Direction: both, Every: 10},
		}},
		{"closed-periodic", job{
			source: smooth, nodes: true, seeds: some,
			options: options{Last: true, Steps: 400, StopClosed: true, Periodic: wrapped},
		}},
		{"rk45", job{
			source: on("stretched"), seeds: some, options: options{Method: trace.RK45, Steps: 60, Direction: both},
		}},
		{"rk45-max-time", job{
			source: on("uneven"), seeds: some,
			options: options{Method: trace.RK45, Last: true, MaxTime: 4, Tolerance: 1e-4, Attributes: all},
		}},
		{"rk45-bounded", job{source: on("turned"), nodes: true, seeds: some, options: options{
			Method: trace.RK45, Last: true, MaxLength: 10, Steps: 200,
			MinStep: trace.Step{Size: 0.1}, MaxStep: trace.Step{Size: 3, Cells: true}, Attributes: all,
		}}},
		{"pathlines", job{
			source: during("uniform"), seeds: some,
			options: options{Pathlines: true, Attributes: []string{"velocity", "heat", "time"}},
		}},
		{"pathlines-released", job{
			source: during("descending"), seeds: listed(-1, 0.6, 3, 7),
			options: options{Pathlines: true, Direction: both}, choice: batches,
		}},
		{"pathlines-rk45", job{
			source: during("uniform"), seeds: some,
			options: options{
				Pathlines: true, Method: trace.RK45, Last: true,
				Time: new(6.0), Direction: back, MaxTime: 5.6, Periodic: wrapped,
			},
		}},
		{"pathlines-globe", job{
			source: formula(globe(), winds, 0, 4e4, 1e5), seeds: some, options: options{Pathlines: true, Last: true},
		}},
		{"steady-between-snapshots", job{
			source: during("uniform"), seeds: some, options: options{Time: new(2.0), Steps: 50},
		}},
		{"meshes", job{
			source: smooth, nodes: true, seeds: trace.Join(some, trace.Surface(ball, 200)),
			options: options{Steps: 100, StopAt: walls, Solids: []*flow.Mesh{ball}, Direction: both},
		}},
		{"meshes-rk45-periodic", job{
			source: on("uneven"), seeds: some,
			options: options{Method: trace.RK45, Last: true, Steps: 100, StopAt: walls, Periodic: mixed},
		}},
		{"meshes-pipe", job{
			source: on("stretched"), seeds: some, options: options{Last: true, Steps: 100, Solids: solids},
		}},
		{"shapes", job{source: on("sheared"), seeds: sources, options: options{
			Steps: 100, Direction: both, Periodic: [3]trace.Period{2: trace.Periodic}, Solids: packedBed(4, 1.25),
			StopAt: meshes(sphere(0, 1, 0, 7), plane(xyz(1, 0, 0), xyz(3, 1, 0)),
				cuboid(xyz(-3, -9, 0), xyz(-2, 0, 1))),
		}}},
		{"shapes-lonlat", job{source: formula(globe(), winds), seeds: some, options: options{
			Last: true, Steps: 100,
			StopAt: meshes(trueSphere(xyz(5, 70, 0), 3e6)), Solids: meshes(trueSphere(xyz(200, -20, 0), 4e6)),
		}}},
		{"bricks-last", job{
			source: smooth, nodes: true, seeds: many, options: options{Last: true, Steps: 200}, choice: bricks,
		}},
		{"bricks-whole", job{
			source: on("stretched"), seeds: some,
			options: options{Steps: 60, Direction: both}, choice: tuning.Choice{BrickCells: 4, BatchSeeds: 150},
		}},
		{"bricks-periodic", job{
			source: on("uneven"), seeds: sources,
			options: options{Steps: 40, Periodic: mixed, Every: 3, Attributes: all}, choice: bricks,
		}},
		{"bricks-pathlines-meshes", job{
			source: during("uniform"), seeds: some,
			options: options{Pathlines: true, Last: true, Solids: []*flow.Mesh{ball}, Attributes: all}, choice: bricks,
		}},
		{"probe", job{source: on("turned"), probe: true, seeds: sources}},
		{"probe-nodes-bricks", job{
			source: on("uniform"), probe: true, nodes: true, seeds: sources,
			options: options{Periodic: mixed, Solids: []*flow.Mesh{ball}}, choice: bricks,
		}},
		{"plain-port", job{
			source: smooth, nodes: true, seeds: some,
			options: options{Steps: 100}, choice: tuning.Choice{Kernel: tuning.PlainPort},
		}},
	}, slices.Concat(warpedCases(), mapCases(), sectionCases(), driftCases(), evenCases())...)
}

// warpedCases are those on spherical, cylindrical and curvilinear grids, and on maps.
func warpedCases() []namedJob {
	type options = trace.Options
	var (
		grids  = testfield.WarpedGrids()
		on     = func(grid string, times ...float64) flow.Source { return native(grids[grid], rough, times...) }
		arctic = testfield.Stereographic(14, 12, testfield.Stretched(3, 0, 900, 2))
		some   = trace.Join(trace.Grid(5, 5, 4), trace.Random(300))
		all    = []string{"velocity", "speed", "length", "time", "vorticity", "cartesian", "heat", "face"}
		solids = []*flow.Mesh{testmesh.Sphere(xyz(-2, 4, 2), 2, 4)}
		bricks = tuning.Choice{BrickCells: 2}
	)
	return []namedJob{
		{"spherical", job{source: on("shell"), seeds: some, options: options{Steps: 150, Direction: flow.Both}}},
		{"spherical-rk45-attributes", job{
			source: on("ball"), seeds: some,
			options: options{Method: trace.RK45, Steps: 40, Attributes: all, Wrap: true},
		}},
		{"spherical-flat", job{
			source: on("meridional"), nodes: true, seeds: trace.Grid(15, 20, 1),
			options: options{Last: true, Steps: 100, StopClosed: true},
		}},
		{"cylindrical-pathlines-bricks", job{
			source: on("pipe", 0, 1, 3), seeds: some, choice: bricks,
			options: options{Pathlines: true, Attributes: all},
		}},
		{"cylindrical-wedge-meshes", job{source: on("wedge"), seeds: some, options: options{
			Steps: 100, Step: trace.Step{Size: 0.2}, Periodic: [3]trace.Period{1: trace.Periodic}, Solids: solids,
		}}},
		{"curvilinear", job{source: on("wavy"), seeds: some, options: options{Steps: 150, Direction: flow.Both}}},
		{"curvilinear-folded", job{
			source: native(grids["folded"], churn), seeds: trace.Grid(12, 12, 12),
			options: options{Last: true, Steps: 200, Normalization: flow.NormalizeOff, Direction: flow.Both},
		}},
		{"curvilinear-rk45-meshes-bricks", job{
			source: on("ring"), seeds: some, choice: bricks,
			options: options{Method: trace.RK45, Steps: 40, Solids: solids, Attributes: all},
		}},
		{"curvilinear-flat-pathlines", job{
			source: on("tilted", 0, 1, 3), seeds: trace.Grid(8, 6, 6), options: options{Pathlines: true, Every: 3},
		}},
		{"map", job{
			source: formula(arctic, winds), seeds: some, options: options{MaxTime: 2e5, Attributes: all},
		}},
		{"map-probe", job{source: formula(arctic, winds), probe: true, seeds: some}},
	}
}
