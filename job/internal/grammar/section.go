package grammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader"
)

// A Section is a value of the option section. Only the volume can tell what a coordinate's name and unit come to.
type Section struct {
	Text string

	plane flow.Section
	// The coordinate of this name has this value, unless the name is empty.
	name, unit string
	value      float64
}

// coordinateNames has those of every kind of grid.
var coordinateNames = []string{
	"x", "y", "z", "r", "theta", "phi", "R", "Z", "lon", "lat", "depth", "height", "pressure",
}

// SectionOf takes NAME=V, where V may have a unit, or plane:P:NORMAL.
func SectionOf(text string) (*Section, error) {
	s := &Section{Text: text}
	if rest, ok := strings.CutPrefix(text, "plane:"); ok {
		parts := sourceParts{rest: strings.Split(rest, ":")}
		s.plane = flow.Section{Point: parts.point(), Normal: parts.normal(), Cartesian: true}
		if parts.err != nil {
			return nil, fmt.Errorf("%w; the form is plane:P:NORMAL", parts.err)
		} else if len(parts.rest) > 0 {
			return nil, errors.New("the form is plane:P:NORMAL")
		}
		return s, nil
	}
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return nil, errors.New("give the value of a coordinate, such as y=0, or plane:P:NORMAL")
	}
	if s.name = strings.TrimSpace(name); !slices.Contains(coordinateNames, s.name) {
		return nil, fmt.Errorf("there is no coordinate %q; choose %s", s.name, spell.List(coordinateNames, "or"))
	}
	var err error
	if s.value, err = parse.Number(value); err != nil {
		if s.value, s.unit, ok = units.SplitQuantity(value); !ok || !units.Read(s.unit, "").Known() {
			return nil, fmt.Errorf("%q is not a finite number, or one with a unit such as 1km or 90deg", value)
		}
	}
	return s, nil
}

// In returns the section in a volume. Without one, it serves only to be validated.
func (s *Section) In(volume *reader.Volume) (*flow.Section, error) {
	if volume == nil {
		bare := *s
		if bare.unit = ""; s.name != "" {
			bare.name = "x"
		}
		return bare.On(flow.Grid{}, [3]string{})
	}
	return s.On(volume.Info().Grid, volume.Info().AxisUnits)
}

// On returns the section on a grid whose axes have these units.
func (s *Section) On(grid flow.Grid, axisUnits [3]string) (*flow.Section, error) {
	section := s.plane
	if s.name != "" {
		axis, value, err := s.coordinate(grid, axisUnits)
		if err != nil {
			return nil, err
		}
		var point, normal [3]float64
		point[axis], normal[axis] = value, 1
		section.Point, section.Normal = exact.Vector(point), exact.Vector(normal)
	}
	// A sum drops the sign of a zero, which would part the shards of one job.
	section.Point, section.Normal = section.Point.Add(r3.Vector{}), section.Normal.Add(r3.Vector{})
	return &section, nil
}

// verticalName returns the word for z, where its unit and its direction leave no doubt of what that means.
func verticalName(grid flow.Grid, unit string) string {
	switch dimension := units.Parse(unit).Dimension; {
	case dimension == units.Pressure:
		return "pressure"
	case dimension != units.Length || grid.Coordinates != flow.Cartesian:
		return ""
	case grid.Axes[2].Down:
		return "depth"
	}
	return "height"
}

func (s *Section) coordinate(grid flow.Grid, axisUnits [3]string) (axis int, value float64, _ error) {
	names := spell.Coordinates(grid)
	if s.name == verticalName(grid, axisUnits[2]) {
		axis = 2
	} else if axis = max(slices.Index(names[:], s.name), slices.Index(coordinateNames[:3], s.name)); axis < 0 {
		return 0, 0, fmt.Errorf("the coordinates of this grid are %s; -coords says what its axes measure, "+
			"and plane:P:NORMAL is in Cartesian space", spell.List(names[:], "and"))
	}
	if s.unit == "" {
		return axis, s.value, nil
	}
	unit := map[string]string{"theta": "radians", "phi": "radians", "lon": "degrees", "lat": "degrees"}[names[axis]]
	if unit == "" {
		unit = axisUnits[axis]
	}
	given, own := units.Read(s.unit, ""), units.Read(unit, "")
	if own == nil {
		return 0, 0, fmt.Errorf("the volume's %s has no unit; give a bare number", names[axis])
	}
	times, alike := given.In(own)
	if over, _ := own.In(given); alike { // 1/1000 has no exact form, and 1000 has
		return axis, s.value * max(times, 1) / max(over, 1), nil
	}
	return 0, 0, fmt.Errorf("the volume's %s is in %s, to which %s cannot be converted", names[axis], unit, s.unit)
}
