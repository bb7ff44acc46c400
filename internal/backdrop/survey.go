package backdrop

import (
	"cmp"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

const (
	// mostNodes bounds the samples of the nodes of a density.
	mostNodes = 1 << 21
	// largestVolume is the most nodes of a volume that is sampled all through, since that reads all of it.
	largestVolume = 1 << 27
)

// A Survey makes a backdrop by sampling a field.
type Survey struct {
	Header  flow.Header
	System  *step.System
	Periods [3]float64
	// Gaps says that nodes may be missing.
	Gaps   bool
	Solids []*flow.Mesh
	// Sample gives each batch of the lines of no steps from some points. They have this attribute, or if it is empty,
	// they end as a probe does.
	Sample  func(points []r3.Vector, attribute string, solids bool, each func(*flow.Lines) error) error
	Threads int
	// Held, if set, spares all samples but those beside the edge of what is missing.
	Held *Held
}

// A Request says what a backdrop needs besides the land.
type Request struct {
	// Section is that of the lines, if they have one.
	Section *flow.Section
	// Slice, if set, is a plane on which the Scalar is shown. They have passed CheckSlice.
	Slice  *flow.Section
	Scalar string
	// Density asks for the causes of its nodes.
	Density bool
}

// Backdrop takes the samples.
func (s *Survey) Backdrop(asked Request) (b *Backdrop, err error) {
	b = &Backdrop{}
	grid, missing := s.Header.Grid, ""
	if sides(grid) > 1 && (s.Gaps || s.hasSolids()) {
		missing, err = s.findLand(b, asked.Section)
	}
	if err == nil && asked.Slice != nil {
		b.Slice, err = s.slice(*asked.Slice, asked.Scalar)
	}
	if err == nil && asked.Density {
		b.Units = s.Header.Units
		b.Nodes, err = s.nodes()
	}
	if cmp.Or(b.Land, b.Body, b.Section) != nil || b.Slice != nil || b.Nodes != nil {
		b.Missing = cmp.Or(missing, nameOfMissing(grid))
	}
	return b, err
}

func (s *Survey) hasSolids() bool { return len(s.Solids) > 0 }

// findLand gives a backdrop its Land, Body and Section. It returns their name, if solids are among them.
func (s *Survey) findLand(b *Backdrop, section *flow.Section) (name string, err error) {
	grid, whole := s.Header.Grid, func() *Lattice { return alongGrid(s.System, s.Periods) }
	flat, seenWhole := sides(grid) == 2, true
	switch {
	case !flat && (grid.LonLat || grid.Box().Len() > largestVolume):
		if seenWhole = false; grid.LonLat && s.Gaps {
			b.Land, err = s.coasts(whole())
		}
	case !s.Gaps:
	case flat:
		b.Land, err = s.land(whole().spread(0, mostSamples), false)
	default:
		b.Body, err = s.land(whole().spread(0, volumeSamples), false)
	}
	if s.hasSolids() && seenWhole && b.Land == nil && b.Body == nil {
		name = "solid"
	} else if s.hasSolids() {
		name = "solid, or " + nameOfMissing(grid)
	}
	switch {
	case err != nil:
	case flat && s.hasSolids():
		b.Land, err = s.land(s.spread(whole(), 0), true)
	case !flat && section != nil:
		b.Section, err = s.land(s.spread(onSection(s.System, s.Periods, *section), 0), true)
	}
	return name, err
}

// sides counts the axes that are not flat.
func sides(grid flow.Grid) int {
	dims := grid.Dims()
	return len(slices.DeleteFunc(dims[:], func(n int) bool { return n == 1 }))
}

// spread gives a sheet at least so many samples along a side, and more where edges cut across the cells.
func (s *Survey) spread(l *Lattice, least int) *Lattice {
	if s.hasSolids() || l.Plane != nil {
		least = solidSamples
	} else if l.Level {
		least = valueSamples
	}
	return l.spread(least, mostSamples)
}

// coasts returns the surface of an ocean or the ground under an atmosphere, or if nothing is missing there, the other
// end of the lon/lat volume.
func (s *Survey) coasts(whole *Lattice) (*Lattice, error) {
	grid, levels := &s.Header.Grid, whole.Knots[2]
	last := len(levels) - 1
	ends := [2][2]float64{{levels[0], levels[1]}, {levels[last], levels[last-1]}} // each with the next level
	// Depths and heights count from the surface, and pressures towards it.
	if z := grid.Axes[2]; z.NoLength && !grid.Staggered || math.Abs(levels[last]) < math.Abs(levels[0]) {
		ends[0], ends[1] = ends[1], ends[0]
	}
	for _, end := range ends {
		level := *whole
		if level.Knots[2] = []float64{end[0]}; grid.Staggered || grid.Heights != nil {
			level.Knots[2][0] += (end[1] - end[0]) / 16 // rounding must not put it outside
		}
		land, err := s.land(level.spread(0, mostSamples), false)
		if err != nil || land != nil && land.Causes.Count(None) > 0 {
			return land, err
		}
	}
	return nil, nil
}

// land gives a lattice its causes. It returns nil if nothing is missing.
func (s *Survey) land(l *Lattice, solids bool) (*Lattice, error) {
	causes, err := s.causes(s.sitesOf(l), solids)
	if l.Causes = RunsOf(causes); err != nil || l.Causes.Count(Missing) == 0 {
		return nil, err
	}
	return l, nil
}

// slice returns the scalar of a name on a plane.
func (s *Survey) slice(plane flow.Section, name string) (*Slice, error) {
	a, value, err := PlaceSlice(s.Header.Grid, plane)
	if err != nil {
		return nil, err
	}
	sheet := alongGrid(s.System, s.Periods)
	if sides(s.Header.Grid) == 3 {
		sheet = onSection(s.System, s.Periods, flow.Section{Point: exact.Basis(a).Mul(value), Normal: exact.Basis(a)})
	}
	shown, _ := scalarOf(name, s.Header)
	at := s.sitesOf(s.spread(sheet, valueSamples))
	causes, err := s.causes(at, true)
	if err != nil {
		return nil, err
	}
	values, err := s.values(at, causes, shown)
	sheet.Causes = RunsOf(causes)
	return &Slice{Name: name, Axis: a, Value: value, Sheet: sheet, Data: hostmem.Bytes(values)}, err
}

// nodes returns the causes of those of a density.
func (s *Survey) nodes() (*Nodes, error) {
	if !s.Gaps && !s.hasSolids() || sides(s.Header.Grid) == 3 && s.Header.Grid.Box().Len() > largestVolume {
		return nil, nil
	}
	grid, n := cells.Centres(s.Header.Grid), &Nodes{}
	for count := math.MaxInt; count > mostNodes; count = n.Dims[0] * n.Dims[1] * n.Dims[2] {
		n.Stride++
		n.Dims = strided(grid.Dims(), n.Stride)
	}
	at := sites{count: n.Dims[0] * n.Dims[1] * n.Dims[2], point: func(i int) r3.Vector {
		return grid.Position(i%n.Dims[0]*n.Stride, i/n.Dims[0]%n.Dims[1]*n.Stride, i/n.Dims[0]/n.Dims[1]*n.Stride)
	}}
	for a, axis := range s.Header.Grid.Axes {
		next := axis.N - grid.Axes[a].N // 1 where the density has a node for each cell
		for i := 0; i < grid.Axes[a].N; i += n.Stride {
			at.coords[a] = append(at.coords[a], (axis.At(i)+axis.At(i+next))/2)
		}
	}
	causes, err := s.causes(at, true)
	for i, cause := range causes {
		if cause == Outside { // by rounding
			causes[i] = None
		}
	}
	if n.Causes = RunsOf(causes); err != nil || n.Causes.Count(Missing) == 0 {
		return nil, err
	}
	return n, nil
}
