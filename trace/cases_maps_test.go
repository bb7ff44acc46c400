package trace_test

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

// mapping returns options that give each line these attributes.
func mapping(o trace.Options, attributes ...string) trace.Options {
	o.Last, o.Direction, o.Attributes = true, flow.Both, attributes
	return o
}

// mapCases are the conformance cases whose lines carry a payload.
func mapCases() []namedJob {
	type options = trace.Options
	var (
		grids, warped = testfield.Grids(), testfield.WarpedGrids()
		some          = trace.Join(trace.Grid(4, 4, 3), trace.Random(100))
		all           = []string{attribute.Q, attribute.QPerp, attribute.Twist, attribute.Integral + "heat", "length"}
		solids        = []*flow.Mesh{testmesh.Sphere(xyz(-2, 4, 2), 2, 4)}
		short         = options{Steps: 60}
		ball          = []*flow.Mesh{flow.Sphere{Centre: xyz(3, -3, 3), Radius: 2.5}.Mesh()}
		// These have no attribute of points, so a GPU makes their values.
		walled = mapping(options{Steps: 60, Wide: true, Solids: solids, StopAt: ball}, attribute.Q, attribute.QPerp,
			attribute.Twist, attribute.Integral+"heat", attribute.Length, attribute.Time, attribute.Heading)
	)
	return []namedJob{
		{"q", job{
			source: formula(grids["uniform"], rough), seeds: some,
			options: mapping(options{Steps: 150}, attribute.Q, attribute.Heading, attribute.Seed),
		}},
		{"q-rk45-meshes-bricks", job{
			source: formula(grids["uneven"], rough), seeds: some, choice: tuning.Choice{BrickCells: 4},
			options: mapping(options{Method: trace.RK45, Steps: 40, Solids: solids}, all...),
		}},
		{"q-spherical", job{source: native(warped["ball"], rough), seeds: some, options: mapping(short, all...)}},
		{"q-curvilinear", job{source: native(warped["wavy"], rough), seeds: some, options: mapping(short, all...)}},
		{"q-globe", job{source: formula(globe(), winds), seeds: some, options: mapping(short, attribute.QPerp)}},
		{"q-rows-turned", job{source: formula(grids["turned"], rough), seeds: some, options: walled}},
		{"q-rows-spherical", job{source: native(warped["ball"], rough), seeds: some, options: walled}},
		{"q-rows-curvilinear", job{source: native(warped["wavy"], rough), seeds: some, options: walled}},
		{"q-rows-map", job{
			source: formula(testfield.Stereographic(14, 12, testfield.Span(3, 0, 900)), winds), seeds: some,
			options: mapping(short, attribute.Q, attribute.Heading),
		}},
	}
}

// sectionCases are those whose lines keep their crossings.
func sectionCases() []namedJob {
	type options = trace.Options
	var (
		grids, warped = testfield.Grids(), testfield.WarpedGrids()
		some          = trace.Join(trace.Grid(5, 5, 3), trace.Random(150))
		wrapped       = [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup, trace.PeriodicDup}
		oblique       = &flow.Section{Point: xyz(1, 0, 0), Normal: xyz(1, 2, 0), Cartesian: true}
	)
	return []namedJob{
		{"section", job{source: formula(grids["uniform"], churn), nodes: true, seeds: some, options: options{
			Section: oblique, Crossings: 3, Steps: 300, Periodic: wrapped, Direction: flow.Both,
		}}},
		{"section-rk45-pathlines-bricks", job{
			source: formula(grids["uneven"], rough, 0, 2, 9), seeds: some, choice: tuning.Choice{BrickCells: 4},
			options: options{
				Section: &flow.Section{Normal: xyz(0, 0, 1)}, Method: trace.RK45, Pathlines: true, Time: new(3.0),
				Direction: flow.Both, Attributes: []string{"speed", "length", "heat"},
			},
		}},
		{"section-cylindrical", job{
			source: native(warped["pipe"], rough), seeds: some, options: options{Section: oblique, Steps: 120},
		}},
	}
}
