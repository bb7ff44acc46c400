package scene

import (
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// mostCopies bounds those of a sheet along an axis that repeats, each way.
const mostCopies = 8

// A Cover says what a sample of a sheet shows.
type Cover = uint8

// The covers.
const (
	Clear  Cover = iota
	Land         // or whatever else is missing
	Valued       // its tone
)

// A Sheet is an image on some triangles. They may reach past the box, where nothing of them is to be drawn.
type Sheet struct {
	Vertices []Point
	// Places has that of each vertex in the image, from 0 to 1 across and up.
	Places    [][2]float32
	Triangles [][3]int32
	// Covers has Width × Height samples, row by row, each for its own square. So has Tones, for a slice.
	Width, Height int
	Covers        []Cover
	Tones         []Tone
}

func (s *Sheet) hasLand() bool { return slices.Contains(s.Covers, Land) }

func (s *Sheet) clearLand() {
	for i, cover := range s.Covers {
		if cover == Land {
			s.Covers[i] = Clear
		}
	}
}

// sheet places a lattice that has two sides. Unless it is given tones, its valued samples are left clear.
func (s *Sample) sheet(l *backdrop.Lattice, facets int) *Sheet {
	sides := l.Sides()
	sheet := &Sheet{Width: l.Dims[sides[0]], Height: l.Dims[sides[1]]}
	covers := [256]Cover{backdrop.None: Valued, backdrop.Missing: Land}
	sheet.Covers = make([]Cover, l.Len())
	for i, cause := range l.Causes.Causes() {
		sheet.Covers[i] = covers[cause]
	}
	shares := [2][]float64{s.corners(l, sides[0], facets), s.corners(l, sides[1], facets)}
	for _, shift := range s.copies(l) {
		s.addFacets(sheet, l, shares, shift)
	}
	return sheet
}

// corners returns the shares of a side between which it is all but straight and even.
func (s *Sample) corners(l *backdrop.Lattice, a, most int) (shares []float64) {
	grid, knots := &s.Schema.Grid, l.Knots[a]
	intervals, parts := len(knots)-1, 1
	switch polar := grid.Coordinates != flow.Cartesian; {
	case l.Plane != nil && s.Frame.azimuthal != nil:
		parts = 128
	case l.Plane == nil && polar && (a == 1 || a == grid.Coordinates.Phi()):
		parts = int(math.Ceil(min((knots[intervals]-knots[0])/float64(intervals)/ArcStep, float64(most))))
	case l.Plane != nil || grid.Points == nil:
		shares = []float64{0}
		for i := 1; i < intervals; i++ {
			if before, after := knots[i]-knots[i-1], knots[i+1]-knots[i]; math.Abs(after-before) > 1e-4*after {
				shares = append(shares, float64(i)/float64(intervals))
			}
		}
		if len(shares) <= most {
			return append(shares, 1)
		}
	}
	count := min(intervals*max(parts, 1), most)
	shares = make([]float64, count+1)
	for i := range shares {
		shares[i] = float64(i) / float64(count)
	}
	return shares
}

// copies returns the shifts, by whole periods, at which a lattice shows in the box.
func (s *Sample) copies(l *backdrop.Lattice) [][3]float64 {
	grid, half := &s.Schema.Grid, s.Frame.Half()
	shifts := [][3]float64{{}}
	for a, period := range s.Schema.Periods {
		if period = math.Abs(period); period == 0 || grid.Points != nil || l.Plane != nil || len(l.Knots[a]) == 1 {
			continue
		}
		var laps []int
		if a == grid.Coordinates.Phi() && (!s.IsSection() || s.cut.readings == nil) {
			for lap := 1; s.Schema.Seam[a] == 0 && lap < min(int(space.Turn/period+0.5), mostWedges); lap++ {
				laps = append(laps, lap)
			}
		} else {
			for lap := -mostCopies; lap <= mostCopies; lap++ {
				var shift [3]float64
				if shift[a] = float64(lap) * period; lap != 0 && s.overlaps(l, shift, half) {
					laps = append(laps, lap)
				}
			}
		}
		for _, shift := range slices.Clone(shifts) {
			for _, lap := range laps {
				shift[a] = float64(lap) * period
				shifts = append(shifts, shift)
			}
		}
	}
	return shifts
}

// overlaps reports whether the corners of a shifted lattice reach into the box.
func (s *Sample) overlaps(l *backdrop.Lattice, shift [3]float64, half Point) bool {
	var corners []Point
	for corner := range 8 {
		shares := [3]float64{float64(corner & 1), float64(corner >> 1 & 1), float64(corner >> 2)}
		corners = append(corners, Narrow(s.Frame.Place(s.locate(l, shares, shift))))
	}
	spans := spansOf(corners)
	for a, span := range spans[:s.Frame.Dimensions()] {
		inner := r1.IntervalFromPoint(0).Expanded(0.999 * float64(half[a]))
		if span.Length() > 0 && !span.Intersects(inner) {
			return false
		}
	}
	return true
}

// locate is Frame.Locate for the place at some shares of a lattice's sides.
func (s *Sample) locate(l *backdrop.Lattice, shares, shift [3]float64) r3.Vector {
	grid := &s.Schema.Grid
	for a, share := range shares {
		shift[a] += l.Coordinate(a, share)
	}
	point := l.Point(grid, shift)
	if c := s.cut; c != nil && c.faced {
		coords := exact.Array(point)
		if r := c.readings; r != nil {
			return r3.Vector{X: r[0].Of(coords[r[0].Axis]), Y: r[1].Of(coords[r[1].Axis])}
		}
		if c.axis >= 0 && c.axis == grid.Coordinates.Phi() {
			coords[c.axis] = c.level()
			point = exact.Vector(coords)
		}
	}
	if grid.LonLat && s.Frame.azimuthal == nil && (grid.Points == nil || l.Plane != nil) {
		return point // it lies on the map, and may lie on its eastern edge
	}
	world, _ := s.Frame.Locate(point)
	return world
}

// addFacets adds a copy of the lattice. A facet that lies across the seam of a map is drawn at both its edges.
func (s *Sample) addFacets(sheet *Sheet, l *backdrop.Lattice, shares [2][]float64, shift [3]float64) {
	sides, width, first := l.Sides(), len(shares[0]), len(sheet.Vertices)
	worlds := make([]r3.Vector, width*len(shares[1]))
	parallel.Each(0, len(worlds), 1<<12, func(from, to int) {
		for n := from; n < to; n++ {
			var at [3]float64
			at[sides[0]], at[sides[1]] = shares[0][n%width], shares[1][n/width]
			worlds[n] = s.locate(l, at, shift)
		}
	})
	addVertex := func(n int, world r3.Vector) int32 {
		point := Narrow(s.Frame.Place(world))
		if s.Frame.Flat {
			point[2] = 0
		}
		sheet.Vertices = append(sheet.Vertices, point)
		sheet.Places = append(sheet.Places, [2]float32{float32(shares[0][n%width]), float32(shares[1][n/width])})
		return int32(len(sheet.Vertices) - 1)
	}
	for n, world := range worlds {
		addVertex(n, world)
	}
	mayTear := s.Schema.Grid.Points != nil && l.Plane == nil && s.Frame.azimuthal == nil
	for n := range len(worlds) - width {
		corners := [4]int{n, n + 1, n + width, n + width + 1}
		if n%width == width-1 {
			continue
		}
		var facet [4]int32
		if !mayTear || !s.Frame.Torn(worlds[n].X, worlds[n+1].X, worlds[n+width].X, worlds[n+width+1].X) {
			for i, corner := range corners {
				facet[i] = int32(first + corner)
			}
			sheet.addFacet(facet)
			continue
		}
		for _, edge := range [2]float64{s.Frame.west, s.Frame.west + 360} {
			for i, corner := range corners {
				world := worlds[corner]
				world.X = edge + math.Remainder(world.X-edge, 360)
				facet[i] = addVertex(corner, world)
			}
			sheet.addFacet(facet)
		}
	}
}

func (s *Sheet) addFacet(c [4]int32) {
	s.Triangles = append(s.Triangles, [3]int32{c[0], c[1], c[3]}, [3]int32{c[0], c[3], c[2]})
}
