package seed

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// A List has the seeds that a caller or a file gives one by one.
type List struct{ Seeds *flow.SeedList }

func (l List) fit(at site) (recipe, error) {
	if err := at.checkCount(); err != nil {
		return recipe{}, err
	}
	list, complete := l.Seeds, onPlane(at.plan.System)
	made := listed(func(points []step.Point, first, stride int64) {
		for i := range points {
			if point := list.Points[first+int64(i)*stride]; list.Planar {
				points[i] = exact.Array(complete(point))
			} else {
				points[i] = exact.Array(point)
			}
		}
	})
	made.list = list
	if err := l.validate(at); err != nil {
		return recipe{}, err
	}
	return made, l.validateReleases(at.plan)
}

func (l List) validate(at site) error {
	list, count := l.Seeds, len(l.Seeds.Points)
	if !hasNoneOr(count, list.IDs) || !hasNoneOr(count, list.Steps) || !hasNoneOr(count, list.Release) {
		return badoption.Errorf("the ids, step limits and release times must be as many as the %d points", count)
	}
	if dims := at.plan.Header.Grid.Dims(); list.Planar && !slices.Contains(dims[:], 1) &&
		at.plan.System.Column == nil {
		return fmt.Errorf("they have two coordinates, but the volume is not a plane: it has %v nodes; "+
			"add a column z", dims)
	}
	if i := firstNotFinite(list.Points, at.threads); i >= 0 {
		return badoption.Errorf("seed %d is not finite", i)
	}
	if i := slices.IndexFunc(list.Steps, func(steps int32) bool { return steps < 0 }); i >= 0 {
		return badoption.Errorf("seed %d has a negative step limit", i)
	}
	return nil
}

func hasNoneOr[T any](count int, column []T) bool { return column == nil || len(column) == count }

func (l List) validateReleases(p *plan.Plan) error {
	if !p.Options.Pathlines {
		if l.Seeds.Release != nil && !p.Options.Probing {
			p.Warn("%s have release times, which only pathlines use", called(l.Seeds.Name))
		}
		return nil
	}
	for i, release := range l.Seeds.Release {
		if _, ok := p.WithinSeries(release); !ok {
			first, last := p.Series()
			return fmt.Errorf("seed %d is released at %g, outside the series, which runs from %g to %g",
				i, release, first, last)
		}
	}
	return nil
}

// firstNotFinite returns an index, or -1. One thread would take nearly as long to look as a GPU takes to trace.
func firstNotFinite(points []r3.Vector, threads int) int {
	var found atomic.Bool
	parallel.Each(threads, len(points), 1<<15, func(from, to int) {
		for i := from; i < to; i++ {
			if !exact.Finite(points[i]) {
				found.Store(true)
			}
		}
	})
	if !found.Load() {
		return -1
	}
	return slices.IndexFunc(points, func(point r3.Vector) bool { return !exact.Finite(point) })
}

// onPlane returns what gives the point of a flat grid that has two given coordinates, along the world's axes
// that its plane is nearest to. Where levels follow the terrain, it gives that of the surface: the end nearest z = 0.
func onPlane(system *step.System) func(seed r3.Vector) r3.Vector {
	if system.Column != nil {
		return func(seed r3.Vector) r3.Vector {
			if column := system.Column(seed); column.IsEmpty() {
				seed.Z = 0
			} else if seed.Z = column.Lo; math.Abs(column.Hi) < math.Abs(column.Lo) {
				seed.Z = column.Hi
			}
			return seed
		}
	}
	grid := &system.Grid
	normal, corner, flat := system.PlaneNormal(), grid.Position(0, 0, 0), 2
	for flat > 0 && grid.Axes[flat].N > 1 {
		flat--
	}
	parts := exact.Array(normal)
	for a, part := range parts {
		if math.Abs(part) > math.Abs(parts[flat]) {
			flat = a
		}
	}
	return func(seed r3.Vector) r3.Vector {
		point := [3]float64(slices.Insert([]float64{seed.X, seed.Y}, flat, exact.Array(corner)[flat]))
		point[flat] -= exact.Dot(normal, exact.Vector(point).Sub(corner)) / parts[flat]
		return exact.Vector(point)
	}
}
