package trace_test

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// driftCases are the conformance cases of walls, faces, intervals, diffusion and densities.
func driftCases() []namedJob {
	type options = trace.Options
	const faces = trace.InterpolateFaces
	var (
		grids   = testfield.Grids()
		some    = trace.Join(trace.Grid(5, 5, 3), trace.Random(150))
		plane   = flow.UniformGrid([3]int{17, 17, 1}, xyz(-8, -8, 0), xyz(1, 1, 1))
		bricks  = tuning.Choice{BrickCells: 4}
		wrapped = [3]trace.Period{trace.PeriodicDup, trace.Periodic}
		solids  = []*flow.Mesh{testmesh.Sphere(xyz(-2, 4, 2), 2, 4)}
	)
	return []namedJob{
		{"walls-zero", job{source: formula(grids["uniform"], rough), nodes: true, seeds: some, options: options{
			Walls: trace.WallsZero, Steps: 60, Attributes: []string{"speed"},
		}}},
		{"walls-slip-flat-pathlines-interval", job{
			source: formula(plane, rough, 0, 2, 9), seeds: some, choice: bricks, options: options{
				Walls: trace.WallsSlip, Pathlines: true, Time: new(3.0), Interval: 0.7, Direction: flow.Both,
			},
		}},
		{"faces", job{source: formula(grids["uniform"], rough), seeds: some, options: options{
			Interpolate: faces, Steps: 80, Direction: flow.Both, Last: true, Density: true,
		}}},
		{"faces-rk45-turned-meshes", job{source: formula(grids["turned"], rough), seeds: some, options: options{
			Interpolate: faces, Method: trace.RK45, Normalization: flow.NormalizeSamples, Steps: 50, Solids: solids,
			MaxLength: 9, Attributes: []string{"velocity", "time", "heat"},
		}}},
		{"faces-diffusion-pathlines-bricks", job{
			source: formula(grids["uneven"], rough, 0, 2, 9), seeds: some, choice: bricks, options: options{
				Interpolate: faces, Pathlines: true, MaxTime: 4, Interval: 0.5, Diffusivity: xyz(0.3, 0.3, 1),
				Periodic: wrapped, Density: true,
			},
		}},
		{"faces-globe", job{source: formula(globe(), winds, 0, 4e5), seeds: some, options: options{
			Interpolate: faces, Pathlines: true, Interval: 6e4, Attributes: []string{"speed"},
		}}},
		{"terrain", job{source: shelf(xyz(1, -0.5, 0.004)), seeds: some, options: options{
			Steps: 60, Attributes: []string{"velocity", "speed"},
		}}},
		{"terrain-faces", job{source: shelf(xyz(1, -0.5, 0.004)), seeds: some, choice: bricks, options: options{
			Interpolate: faces, Steps: 60, Attributes: []string{"velocity", "heat"},
		}}},
		{"terrain-diffusion", job{source: shelf(xyz(1, -0.5, 0.004)), seeds: some, options: options{
			Interpolate: faces, MaxTime: 4000, Diffusivity: xyz(100, 100, 0.05), Interval: 1000,
		}}},
		{"diffusion-density", job{source: formula(grids["uniform"], churn), seeds: some, options: options{
			MaxTime: 5, Diffusivity: xyz(0.2, 0.2, 0.5), Last: true, Density: true,
		}}},
		{"diffusion-walls-meshes", job{source: formula(grids["uneven"], rough), seeds: some, options: options{
			MaxTime: 4, Step: trace.Step{Size: 0.1}, Diffusivity: xyz(2, 2, 2), Walls: trace.WallsSlip, Solids: solids,
		}}},
		{"density-weighted", job{
			source: formula(grids["uniform"], churn), seeds: trace.Disk(xyz(0, 0, 0), xyz(1, 2, 0), 3, 200),
			options: options{Steps: 90, Periodic: wrapped, Every: 8, Density: true},
		}},
		{"faces-curvilinear", job{source: streamThrough(bentCells(5), xyz(1, 0.4, 0.2)), seeds: some, options: options{
			Steps: 60, Direction: flow.Both, Attributes: []string{"velocity", "length"}, Density: true,
		}}},
	}
}
