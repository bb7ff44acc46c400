package step

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// earthDegree is the length in metres of a degree of latitude on the Earth, and of longitude at its equator.
const earthDegree = flow.EarthRadius * math.Pi / 180

// lonLatSystem has degrees east and north on a sphere, and levels above it.
func lonLatSystem(grid flow.Grid) *System {
	s := cartesianSystem(grid)
	s.features, s.Curved, s.radius = LonLat, true, cmp.Or(grid.Radius, flow.EarthRadius)
	degree := earthDegree * (s.radius / flow.EarthRadius)
	longitude, latitude, level := &s.Axes[0], &s.Axes[1], &s.Axes[2]
	longitude.Length, longitude.Angular = degree, true
	latitude.Length, latitude.Angular = degree, true
	latitude.Extent = latitude.Extent.Intersection(r1.Interval{Lo: -90, Hi: 90})
	longitude.Turn, longitude.Circle = 360, grid.Longitudes().IsFull()
	longitude.Extent.Hi = min(longitude.Extent.Hi, longitude.Extent.Lo+longitude.Turn)
	if longitude.Circle && longitude.Spans && !grid.Staggered { // whose fluxes go round a pole
		if latitude.reachPoles(grid.Axes[1], -90, 90, true); latitude.poles != nil {
			s.features |= PolarCaps
		}
	}
	if grid.Axes[1].N > 1 {
		// Meridians meet at the poles, and must not shrink the step. Nor must thin levels.
		longitude.SetsStep, longitude.MeasuredBy, level.SetsStep = false, 1, false
	}
	s.place = func(job *Job) {
		job.Geometry.Degrees, job.Geometry.Radius = float32(job.Axes[1].Unit), s.radius
		// Three cells from a pole, a step of a whole cell errs by a thousandth of one.
		if rows := grid.Axes[1]; job.Uses(PolarCaps) {
			ends := max(math.Abs(rows.Width(0)), math.Abs(rows.Width(rows.N-2)))
			job.Geometry.CapLatitude = float32(max(90-float64(3*ends), 30))
		}
		for j := range grid.Axes[1].N {
			job.Geometry.Latitudes = append(job.Geometry.Latitudes, float32(grid.Axes[1].At(j)))
		}
	}
	return s
}

func (job *Job) lonLatCurl(state *State, velocity Vector, gradient *Matrix) Point {
	latitude := float32(job.coordinate(state, 1))
	cosine, sine := float64(CosLatitude(latitude)), CosLatitude(90-abs32(latitude))
	rows := job.Geometry.Derivatives
	rows[0] = rows[0].times(1 / cosine)
	curl := job.flatCurl(&state.At, &rows, gradient)
	// On a sphere, a flow along a parallel curves.
	curl[2] += float64(velocity[0]) * float64(pick(latitude < 0, -sine, sine)) / (cosine * job.Geometry.Radius)
	return curl
}

// greatCircle returns the way to a point that lies some degrees east and north, and some metres up:
// the great circle's first heading, with its length.
func (s *System) greatCircle(latitude float64, apart r3.Vector) r3.Vector {
	sinFrom, cosFrom := exact.SinCosPi(latitude / 180)
	sinTo, cosTo := exact.SinCosPi((latitude + apart.Y) / 180)
	sinEast, cosEast := exact.SinCosPi(apart.X / 180)
	way := r3.Vector{X: cosTo * sinEast, Y: float64(cosFrom*sinTo) - float64(sinFrom*cosTo*cosEast)}
	if sin := exact.Norm(way); sin > 0 {
		cos := float64(sinFrom*sinTo) + float64(cosFrom*cosTo*cosEast)
		way = exact.Scale(way, s.radius*exact.Angle(sin, cos)/sin)
	}
	way.Z = apart.Z
	return way
}

// alongGreatCircle returns where a great circle leads that sets out so many degrees of arc east and north.
func alongGreatCircle(from, way r3.Vector) r3.Vector {
	arc := exact.Norm(r3.Vector{X: way.X, Y: way.Y})
	if arc == 0 {
		return from.Add(way)
	}
	sinFrom, cosFrom := exact.SinCosPi(from.Y / 180)
	sinArc, cosArc := exact.SinCosPi(arc / 180)
	east, north := float64(sinArc*way.X/arc), float64(sinArc*way.Y/arc)
	// These are along the Earth's axis, and outward from it in the first meridian.
	polar, outward := float64(sinFrom*cosArc)+float64(cosFrom*north), float64(cosFrom*cosArc)-float64(sinFrom*north)
	return r3.Vector{
		X: from.X + exact.Degrees(east, outward),
		Y: exact.Degrees(polar, exact.Norm(r3.Vector{X: east, Y: outward})),
		Z: from.Z + way.Z,
	}
}

// latitudeByArea returns the latitude that has this fraction of the area between two others on its first side.
func latitudeByArea(from, to, fraction float64) float64 {
	from, to = min(max(from, -90), 90), min(max(to, -90), 90)
	sinFrom, _ := exact.SinCosPi(from / 180)
	sinTo, _ := exact.SinCosPi(to / 180)
	sin := sinFrom + float64(fraction*(sinTo-sinFrom))
	return min(max(exact.Degrees(sin, math.Sqrt(max((1-sin)*(1+sin), 0))), min(from, to)), max(from, to))
}

const radiansPerDegree = 0.017453292519943295

// CosLatitude is the series of the sine of the distance from the pole, which keeps its relative accuracy there.
func CosLatitude(degrees float32) float32 {
	const leastColatitude = 1e-4 // degrees, which keep the cosine above zero at a pole
	return sine(float32(greater(90-abs32(degrees), leastColatitude) * radiansPerDegree))
}

// latitude returns that at an offset from the start of a cell.
func (job *Job) latitude(cell, offset Vector) float32 {
	return fma32(offset[1], job.Geometry.Degrees, job.Geometry.Latitudes[int32(cell[1])])
}
