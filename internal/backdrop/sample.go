package backdrop

import (
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// This file takes the samples of a survey.

const pointsAtOnce = 1 << 19

// sites are the places of some samples.
type sites struct {
	count int
	point func(n int) r3.Vector
	// coords has the grid's coordinates along each axis, if the sites are all their combinations, x fastest.
	coords [3][]float64
}

func (s *Survey) sitesOf(l *Lattice) sites {
	at := sites{count: l.Len()}
	var coords [3][]float64
	for a, count := range l.Dims {
		for i := range count {
			coords[a] = append(coords[a], l.Coordinate(a, (float64(i)+0.5)/float64(count)))
		}
	}
	width, height := l.Dims[0], l.Dims[1]
	at.point = func(n int) r3.Vector {
		i, j, k := n%width, n/width%height, n/width/height
		return l.Point(&s.Header.Grid, [3]float64{coords[0][i], coords[1][j], coords[2][k]})
	}
	if l.Plane == nil && !l.Level {
		at.coords = coords
	}
	return at
}

// causes returns that of each site.
func (s *Survey) causes(at sites, solids bool) ([]Cause, error) {
	causes := slices.Repeat([]Cause{unsettled}, at.count)
	if s.Held != nil && at.coords[0] != nil {
		s.Held.settle(causes, at.coords, s.Threads)
	}
	solids = solids && s.hasSolids()
	mayBeSolid := s.boxRoundSolids()
	inDoubt := func(n int) bool {
		return causes[n] == unsettled || causes[n] == None && solids && mayBeSolid(at.point(n))
	}
	return causes, s.sample(at, inDoubt, "", solids, func(n int, point r3.Vector, lines *flow.Lines, line int) {
		causes[n] = s.causeAt(point, lines.Ends[line][1].Stop)
	})
}

// boxRoundSolids returns a test that every point in a solid passes.
func (s *Survey) boxRoundSolids() func(r3.Vector) bool {
	anywhere := func(r3.Vector) bool { return true }
	if grid := &s.Header.Grid; grid.Coordinates != flow.Cartesian || grid.LonLat || s.Periods != [3]float64{} {
		return anywhere // solids may have images, or other coordinates
	}
	x, y := r1.EmptyInterval(), r1.EmptyInterval()
	for _, solid := range s.Solids {
		corners := solid.Vertices
		switch shape := solid.Shape.(type) {
		case nil:
		case flow.Sphere:
			if shape.TrueRadius {
				return anywhere
			}
			reach := r3.Vector{X: shape.Radius, Y: shape.Radius}
			corners = []r3.Vector{shape.Centre.Sub(reach), shape.Centre.Add(reach)}
		case flow.Cuboid:
			corners = []r3.Vector{shape.Corner, shape.Opposite}
		default:
			return anywhere
		}
		for _, v := range corners {
			x, y = x.AddPoint(v.X), y.AddPoint(v.Y)
		}
	}
	return func(point r3.Vector) bool { return x.Contains(point.X) && y.Contains(point.Y) }
}

// values returns that of a scalar at each site, or NaN where that has a cause.
func (s *Survey) values(at sites, causes []Cause, shown scalar) ([]float32, error) {
	values := slices.Repeat([]float32{float32(math.NaN())}, at.count)
	hasValue := func(n int) bool { return causes[n] == None }
	take := func(n int, point r3.Vector, lines *flow.Lines, line int) { values[n] = shown.at(lines, line, point) }
	return values, s.sample(at, hasValue, shown.attribute, false, take)
}

// sample gives take the line of no steps from each site that is wanted.
func (s *Survey) sample(
	at sites, wanted func(n int) bool, attribute string, solids bool,
	take func(n int, point r3.Vector, lines *flow.Lines, line int),
) error {
	var chosen []int
	var points []r3.Vector
	for n := 0; n < at.count; {
		for chosen = chosen[:0]; n < at.count && len(chosen) < pointsAtOnce; n++ {
			if wanted(n) {
				chosen = append(chosen, n)
			}
		}
		if len(chosen) == 0 {
			break
		}
		points = slices.Grow(points[:0], len(chosen))[:len(chosen)]
		parallel.Each(s.Threads, len(points), 1<<12, func(from, to int) {
			for i := from; i < to; i++ {
				points[i] = at.point(chosen[i])
			}
		})
		done := 0
		err := s.Sample(points, attribute, solids, func(lines *flow.Lines) error {
			for line := range lines.Ends {
				take(chosen[done], points[done], lines, line)
				done++
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// causeAt takes what lies beneath levels that follow the terrain for missing, since that is the ground.
func (s *Survey) causeAt(point r3.Vector, stop flow.Stop) Cause {
	switch stop {
	case flow.StopMasked:
		return Missing
	case flow.StopOutside:
		if s.System.Column == nil {
			return Outside
		}
		column, down := s.System.Column(point), s.Header.Grid.Axes[2].Down
		if !column.IsEmpty() && (down && point.Z > column.Hi || !down && point.Z < column.Lo) {
			return Missing
		}
		return Outside
	default:
		return None
	}
}

// at returns the value at the one point of a line.
func (s scalar) at(lines *flow.Lines, line int, point r3.Vector) float32 {
	values := lines.Values[0]
	if s.of == nil {
		return float32(values.At(line))
	}
	vector := r3.Vector{X: values.At(3 * line), Y: values.At(3*line + 1), Z: values.At(3*line + 2)}
	return float32(s.of(point, vector))
}
