package attribute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// These attributes are for maps. Each belongs to a whole line, and is given to both its ends, so they need lines that
// are traced both ways and keep only those. The prefix leaves the plain names to a file's scalars.
const (
	// Seed is where the line began, as it was given.
	Seed = "map:seed"
	// Heading is the field's unit vector there, in float32.
	Heading = "map:heading"
	// Q is the squashing factor between the surfaces on which the line ends.
	Q = "map:q"
	// QPerp is that across the field.
	QPerp = "map:qperp"
	// Length is that of both halves.
	Length = "map:length"
	// Time is their travel time.
	Time = "map:time"
	// Twist is the integral of (∇×B)·B / (4πB²) over the line's length.
	Twist = "map:twist"
	// Integral, followed by the name of a scalar, is its integral over that length.
	Integral = "map:integral:"
)

// A whole is an attribute of a whole line.
type whole struct {
	// column has its place in a step.Row, value is its number in package step, and number that among the schema's.
	column        step.Column
	value, number int
}

func (d *definition) isWhole() bool { return d.whole.column.Words > 0 }

func wholeNumber(name string, carries step.Features, value int) definition {
	column := step.Column{Words: 2, Wide: true}
	return definition{name: name, carries: carries, whole: whole{column: column, value: value}}
}

var wholes = []definition{
	{name: Seed, whole: whole{column: step.Column{Words: 6, Wide: true}, value: step.WholeSeed}},
	{name: Heading, carries: step.CarriesTube, whole: whole{column: step.Column{Words: 3}, value: step.WholeHeading}},
	wholeNumber(Q, step.CarriesTube, step.WholeQ),
	wholeNumber(QPerp, step.CarriesTube, step.WholeQPerp),
	wholeNumber(Length, step.CarriesLength, step.WholeLength),
	wholeNumber(Time, step.CarriesTime, step.WholeTime),
	wholeNumber(Twist, step.CarriesTwist, step.WholeTwist),
}

// keepsWholes reports whether lines go both ways and keep only their ends.
func (s *Set) keepsWholes() bool {
	o := &s.plan.Options
	return o.Last && o.Direction == flow.Both && o.Section == nil
}

// findWhole returns the zero definition if the name is not that of a whole line's attribute.
func (s *Set) findWhole(name string) (found definition, err error) {
	if i := slices.IndexFunc(wholes, func(d definition) bool { return d.name == name }); i >= 0 {
		found = wholes[i]
	} else if scalar, ok := strings.CutPrefix(name, Integral); ok {
		found, err = s.addIntegral(scalar)
	}
	if found.isWhole() && !s.keepsWholes() {
		err = badoption.Errorf("the attribute %q is for maps, whose lines go both ways and keep only their ends", name)
	}
	return found, err
}

func (s *Set) addIntegral(scalar string) (definition, error) {
	number, choices := len(s.Integrands), s.plan.Header.Scalars
	switch {
	case len(choices) == 0:
		return definition{}, fmt.Errorf("there is no scalar %q to integrate; the volume has none", scalar)
	case !slices.Contains(choices, scalar):
		return definition{}, fmt.Errorf("there is no scalar %q to integrate; the choices are %q", scalar, choices)
	case number == len(step.Point{}):
		return definition{}, badoption.Errorf("a map can have at most %d integrals", number)
	}
	s.Integrands = append(s.Integrands, scalar)
	return wholeNumber(Integral+scalar, step.CarriesIntegrals, step.WholeIntegral+number), nil
}

// beginRow gives the row the points of both ends.
func (s *Set) beginRow() {
	points := s.points()
	s.Row = step.Row{Rounding: s.plan.Rounding, Words: int32(2 * points.Words), Wide: points.Wide, Hand: 1}
	if s.plan.Header.Grid.Axes[2].Down {
		s.Row.Hand = -1
	}
}

func (s *Set) addWhole(w whole, number int) {
	w.number, w.column.OnTape = number, int(s.Row.Words)
	s.Row.Places[w.value], s.Row.Words = s.Row.Words, s.Row.Words+int32(w.column.Words)
	s.wholes, s.WholeWords = append(s.wholes, w), s.WholeWords+w.column.Words
}

// HasWholes reports whether any attribute belongs to a whole line.
func (s *Set) HasWholes() bool { return s.wholes != nil }

// RowSuffices reports whether the Row of each seed has all that the call keeps.
func (s *Set) RowSuffices() bool { return s.keepsWholes() && len(s.columns) == 1 }

// SpreadRows gives the lines of a batch, from the first on, their points and the attributes of whole lines.
func (s *Set) SpreadRows(out *flow.Lines, first int, rows []uint32) {
	stride := int(s.Row.Words)
	count := len(rows) / stride
	if words := wordsOf(out.Points, s.points(), 2*first, 2*count); s.Row.Wide {
		gather[[12]uint32](words, rows, stride)
	} else {
		gather[[6]uint32](words, rows, stride)
	}
	for _, w := range s.wholes {
		switch words := wordsOf(out.Values[w.number], w.column, 2*first, 2*count); w.value {
		case step.WholeSeed:
			gatherTwice[[6]uint32](words, rows[w.column.OnTape:], stride)
		case step.WholeHeading:
			gatherTwice[[3]uint32](words, rows[w.column.OnTape:], stride)
		default:
			gatherTwice[[2]uint32](words, rows[w.column.OnTape:], stride)
		}
	}
}

// gatherTwice is gather for a value that both ends get.
func gatherTwice[V [2]uint32 | [3]uint32 | [6]uint32](words, rows []uint32, stride int) {
	values := hostmem.View[[2]V](hostmem.Bytes(words))
	for i := range values {
		values[i][0] = V(rows[i*stride:])
		values[i][1] = V(rows[i*stride:])
	}
}
