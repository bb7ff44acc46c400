package plan

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

// planSection gives the job the section, in the space in which its height is linear.
func (p *Plan) planSection() (err error) {
	if p.Options.Section == nil {
		return nil
	}
	job, given := p.Job, *p.Options.Section
	p.Schema.Section = &given
	job.Features |= step.CutsAtSection
	job.Limits.Crossings = int32(cmp.Or(p.Options.Crossings, math.MaxInt32-1))
	normal := exact.Scale(given.Normal, 1/step.Point(exact.Array(given.Normal)).Largest())
	var space sectionSpace
	if job.Uses(step.Curvilinear|step.Mapped) || p.System.Polar() && given.Cartesian {
		job.Features |= step.CurvedSection
		space = p.curvedSpace(given.Point, normal)
	} else {
		space = p.gridSpace(given.Point, normal)
	}
	if job.Section, err = space.section(); err != nil {
		return err
	}
	heights, section := space.heights(), &job.Section
	// This is the lowest image that is not below the domain.
	image := math.Ceil((heights.Lo-section.Touch)*section.PerPeriod) * section.Period
	if !heights.Expanded(section.Touch).Contains(image) {
		p.Warn("%s; the volume spans %s", spell.SectionOutside, boxText(p.System.Bounds))
	}
	return nil
}

// A sectionSpace is a plane and the domain, in grid units or in mesh space.
type sectionSpace struct {
	point, normal step.Point
	domain        [3]r1.Interval
	// periods has 0 along an axis that has none, and cells the size of a large one.
	periods, cells step.Point
	// zero is where the world's origin lies.
	zero step.Point
}

func (p *Plan) gridSpace(point, normal r3.Vector) (s sectionSpace) {
	job := p.Job
	coords, zero := job.Coordinates(exact.Array(point)), job.Coordinates(step.Point{})
	for a, axis := range job.Axes {
		system := &p.System.Axes[a]
		inUnits := func(x float64) float64 { return (x - axis.Origin) / axis.Unit }
		s.point[a], s.zero[a] = inUnits(coords[a]), inUnits(zero[a])
		s.normal[a] = exact.Dot(normal, system.Direction) * axis.Unit
		if axis.Nodes > 1 {
			s.domain[a] = r1.IntervalFromPoint(inUnits(system.Extent.Lo)).AddPoint(inUnits(system.Extent.Hi))
			s.periods[a], s.cells[a] = cmp.Or(axis.Span, system.Turn/math.Abs(axis.Unit)), float64(job.WidestAlong(a))
		}
	}
	return s
}

func (p *Plan) curvedSpace(point, normal r3.Vector) (s sectionSpace) {
	job := p.Job
	scale, domain := job.Geometry.Mesh.Scale, mesh.Domain(job, p.System)
	low := job.MeshSpace(step.Point{domain[0].Lo, domain[1].Lo, domain[2].Lo})
	high := job.MeshSpace(step.Point{domain[0].Hi, domain[1].Hi, domain[2].Hi})
	s.point, s.zero = job.MeshSpace(exact.Array(point)), job.MeshSpace(step.Point{})
	for a, part := range exact.Array(normal) {
		s.normal[a], s.domain[a] = part/scale[a], r1.IntervalFromPoint(low[a]).AddPoint(high[a])
		s.cells[a] = min(1, s.domain[a].Length())
	}
	if s.periods[2] = math.Abs(job.MeshPeriod()); job.Uses(step.Mapped) {
		s.periods[0] = 360 * scale[0]
	}
	if across := p.System.PlaneNormal(); job.Uses(step.Curvilinear) && across != (r3.Vector{}) &&
		exact.Norm(exact.Cross(exact.Unit(across), normal)) < 1e-9 {
		s.cells = step.Point{}
	}
	return s
}

func (s *sectionSpace) section() (section step.Section, err error) {
	size := s.normal.Largest()
	var cell, farthest float64
	for a := range s.normal {
		s.normal[a] /= size
		section.Level += float64(s.normal[a] * s.point[a])
		cell += math.Abs(float64(s.normal[a] * s.cells[a]))
		farthest += math.Abs(float64(s.normal[a] * min(math.Abs(s.point[a]-s.zero[a]), 1e4)))
	}
	if !(cell > 1e-9) || math.IsInf(section.Level, 0) || math.IsNaN(section.Level) {
		return section, badoption.Errorf("no line can cross the section, " +
			"since it lies out of all reach, or the grid is flat in that direction; " +
			"-periodic along a flat φ makes the field the same all round")
	}
	// A point that was on it stays so in float32.
	section.Normal, section.Touch = s.normal, float64(0x1p-20*cell)+float64(0x1p-23*farthest)
	if section.Period, err = s.period(); section.Period < step.Unlimited {
		section.PerPeriod = 1 / section.Period
	}
	return section, err
}

// period returns the height after which the plane's images along all periodic axes repeat.
func (s *sectionSpace) period() (float64, error) {
	const mostImages = 16
	var heights []float64
	longest := 0.0
	for a, period := range s.periods {
		if height := math.Abs(s.normal[a] * period); height > 1e-9*period {
			heights, longest = append(heights, height), max(longest, height)
		}
	}
	if heights == nil {
		return step.Unlimited, nil
	}
	for images := 1.0; images <= mostImages; images++ {
		period, fits := longest/images, true
		for _, height := range heights {
			fits = fits && math.Abs(math.Remainder(height, period)) <= 1e-6*period
		}
		if fits {
			return period, nil
		}
	}
	return 0, badoption.Errorf("the section repeats along each periodic axis, but at this slant its images never " +
		"line up; choose a normal along which the periods are whole multiples of each other")
}

// heights returns those of the domain's box.
func (s *sectionSpace) heights() (heights r1.Interval) {
	for a, span := range s.domain {
		low, high := float64(s.normal[a]*(span.Lo-s.point[a])), float64(s.normal[a]*(span.Hi-s.point[a]))
		heights.Lo, heights.Hi = heights.Lo+min(low, high), heights.Hi+max(low, high)
	}
	return heights
}
