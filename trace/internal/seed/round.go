package seed

import (
	"cmp"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A Round is the centre and the radius of a ball or a disk, in space: see step.System.FromSpace.
type Round struct {
	Centre r3.Vector
	Radius float64
	// True makes it round in true lengths, which have the unit of Grid.LengthUnit, and not in coordinates.
	True bool
}

// A Ball has seeds at random.
type Ball struct{ Round }

func (b Ball) fit(at site) (recipe, error) {
	made, err := b.spread(at, step.Ball, unitEdges)
	return at.fromSpace(made), err
}

// A Disk has seeds at random, which are weighted by flux.
type Disk struct {
	Round
	Normal r3.Vector
}

func (d Disk) fit(at site) (recipe, error) {
	if err := checkFinite(d.Normal); err != nil {
		return recipe{}, err
	}
	if d.Normal == (r3.Vector{}) {
		return recipe{}, badoption.Errorf("the normal is zero")
	}
	normal := unitOf(d.Normal)
	across := exact.Unit(exact.Cross(normal, exact.Basis(int(normal.SmallestComponent()))))
	directions := [3]r3.Vector{across, exact.Cross(normal, across)}
	made, err := d.spread(at, step.Disk, directions)
	system, radius := at.plan.System, d.size(at)
	patch := exact.Scale(normal, math.Pi*radius*radius/float64(at.count))
	switch {
	case !d.True:
		point := at.expand(made.record)
		made.patch = func(number int64) r3.Vector { return system.TrueArea(point(number), patch) }
	case !system.Grid.LonLat:
		made.patch = func(int64) r3.Vector { return patch }
	default: // the disk bends with the sphere, so each seed's patch is measured where it comes to lie
		way, nudge := d.ways(at, step.Disk, directions), radius/1024
		made.patch = func(number int64) r3.Vector {
			own := way(number)
			point, sides := system.Displace(d.Centre, own), [2]r3.Vector{}
			for i := range sides {
				beside := system.Displace(d.Centre, own.Add(exact.Scale(directions[i], nudge)))
				sides[i] = exact.Scale(system.Way(point, beside), 1/nudge)
			}
			return exact.Scale(exact.Cross(sides[0], sides[1]), exact.Norm(patch))
		}
	}
	return at.fromSpace(made), err
}

// unitOf is exact.Unit for a vector of any size.
func unitOf(v r3.Vector) r3.Vector {
	largest := max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z))
	return exact.Unit(r3.Vector{X: v.X / largest, Y: v.Y / largest, Z: v.Z / largest})
}

// size returns the radius, a true one in the vectors' unit of length.
func (r Round) size(at site) float64 {
	if r.True {
		return r.Radius * at.plan.Header.Grid.LengthUnit()
	}
	return r.Radius
}

// spread returns the recipe of a shape that reaches its radius along these directions.
func (r Round) spread(at site, shape step.Shape, directions [3]r3.Vector) (recipe, error) {
	if err := cmp.Or(at.checkCount(), checkFinite(r.Centre), r.checkRadius(at, directions)); err != nil {
		return recipe{}, err
	}
	system, edges := at.plan.System, scaled(directions, r.size(at))
	switch {
	case r.True && system.Grid.LonLat:
		way := r.ways(at, shape, directions)
		return each(func(number int64) r3.Vector { return system.Displace(r.Centre, way(number)) }), nil
	case r.True:
		for a, edge := range edges {
			edges[a] = system.Displace(r3.Vector{}, edge)
		}
	}
	return spanned(shape, [3]int64{}, r.Centre, edges), nil
}

// ways returns the true way from the centre to each seed.
func (r Round) ways(at site, shape step.Shape, directions [3]r3.Vector) func(number int64) r3.Vector {
	return at.expand(spanned(shape, [3]int64{}, r3.Vector{}, scaled(directions, r.size(at))).record)
}

func scaled(directions [3]r3.Vector, by float64) [3]r3.Vector {
	for a, direction := range directions {
		directions[a] = exact.Scale(direction, by)
	}
	return directions
}

func (r Round) checkRadius(at site, directions [3]r3.Vector) error {
	if !(r.Radius > 0 && r.size(at) <= math.MaxFloat64) {
		return badoption.Errorf("the radius is %g; it must be positive and finite", r.Radius)
	}
	for a, axis := range at.plan.Header.Grid.Axes {
		for _, direction := range directions {
			if r.True && axis.NoLength && exact.Array(direction)[a] != 0 {
				return badoption.Errorf("the radius is a length, but %c has none; take a disk whose normal is %[1]c",
					"xyz"[a])
			}
		}
	}
	return nil
}
