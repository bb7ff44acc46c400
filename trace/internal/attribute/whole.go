package attribute

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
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

// A Line is the backward and the forward half of a line that has ended.
type Line struct {
	Job *step.Job
	// Seeds has its seed, at Number.
	Seeds    *step.Seeds
	Number   int
	Halves   []step.Line
	Payloads []step.Payload
	// hand is -1 where the field's components are left-handed, and else 1.
	hand float64
}

// A whole is an attribute of a whole line, with its number among the schema's.
type whole struct {
	column step.Column
	number int
	// One of these gives its value.
	scalar func(line *Line) float64
	vector func(line *Line) step.Point
}

func (d *definition) isWhole() bool { return d.whole.column.Words > 0 }

func wholeNumber(name string, carries step.Features, value func(line *Line) float64) definition {
	column := step.Column{Words: 2, Wide: true}
	return definition{name: name, carries: carries, whole: whole{column: column, scalar: value}}
}

var wholes = []definition{
	{name: Seed, whole: whole{column: step.Column{Words: 6, Wide: true}, vector: seed}},
	{name: Heading, carries: step.CarriesTube, whole: whole{column: step.Column{Words: 3}, vector: heading}},
	wholeNumber(Q, step.CarriesTube, func(line *Line) float64 {
		if step.TooLow(&line.Halves[0], &line.Halves[1]) {
			return math.NaN()
		}
		return step.Squashing(line.footprint(0), line.footprint(1))
	}),
	wholeNumber(QPerp, step.CarriesTube, func(line *Line) float64 {
		return step.Squashing(line.Payloads[0].Shape.Across(), line.Payloads[1].Shape.Across())
	}),
	wholeNumber(Length, step.CarriesLength, func(line *Line) float64 {
		return line.ifBegun(line.Halves[0].State.Carried[step.Length] + line.Halves[1].State.Carried[step.Length])
	}),
	wholeNumber(Time, step.CarriesTime, func(line *Line) float64 { return line.ifBegun(line.time(0) + line.time(1)) }),
	wholeNumber(Twist, step.CarriesTwist, func(line *Line) float64 {
		return line.sum(func(p *step.Payload) float64 { return p.Twist }) / (4 * math.Pi) * line.hand
	}),
}

func seed(line *Line) step.Point { return line.Seeds.Point(line.Number) }

func heading(line *Line) step.Point {
	v := line.Payloads[1].Shape.Heading
	if v == (step.Vector{}) {
		return step.Point{math.NaN(), math.NaN(), math.NaN()}
	}
	v = line.Job.Reported(&line.Halves[1].Seed, v)
	return step.Point{float64(v[0]), float64(v[1]), float64(v[2])}
}

func (l *Line) footprint(half int) step.Oval {
	return l.Job.Footprint(&l.Halves[half].State, &l.Payloads[half].Shape)
}

func (l *Line) time(half int) float64 {
	state := &l.Halves[half].State
	return l.Job.TravelTime(state, state.T)
}

// sum returns an integral over the whole line.
func (l *Line) sum(of func(*step.Payload) float64) float64 {
	return l.ifBegun(of(&l.Payloads[1]) - of(&l.Payloads[0]))
}

// ifBegun returns value, or NaN for a seed at which no line begins.
func (l *Line) ifBegun(value float64) float64 {
	for _, half := range l.Halves {
		stop := half.State.Stop
		if half.Steps > 0 || half.InField() && stop != flow.StopMasked && stop != flow.StopFolded {
			return value
		}
	}
	return math.NaN()
}

// findWhole returns the zero definition if the name is not that of a whole line's attribute.
func (s *Set) findWhole(name string) (found definition, err error) {
	if i := slices.IndexFunc(wholes, func(d definition) bool { return d.name == name }); i >= 0 {
		found = wholes[i]
	} else if scalar, ok := strings.CutPrefix(name, Integral); ok {
		found, err = s.addIntegral(scalar)
	}
	if o := &s.plan.Options; found.isWhole() && (!o.Last || o.Direction != flow.Both || o.Section != nil) {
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
	return wholeNumber(Integral+scalar, step.CarriesIntegrals, func(line *Line) float64 {
		return line.sum(func(p *step.Payload) float64 { return p.Integrals[number] }) * line.Job.Step
	}), nil
}

// HasWholes reports whether any attribute belongs to a whole line.
func (s *Set) HasWholes() bool { return s.wholes != nil }

// AddWholes gives both ends of line i of a batch those attributes.
func (s *Set) AddWholes(out *flow.Lines, i int, line *Line) {
	if line.hand = 1; s.plan.Header.Grid.Axes[2].Down {
		line.hand = -1
	}
	for w := range s.wholes {
		attribute := &s.wholes[w]
		floats := &out.Values[attribute.number]
		if attribute.scalar != nil {
			setEnds(floats, 2*i, 1, attribute.scalar(line))
			continue
		}
		for c, x := range attribute.vector(line) {
			setEnds(floats, 6*i+c, 3, x)
		}
	}
}

// setEnds stores a number at a place, and again for the other end. Back ends differ in the bits of NaN and of zero.
func setEnds(floats *flow.Floats, at, apart int, x float64) {
	if x += 0; math.IsNaN(x) {
		x = math.NaN()
	}
	if floats.F64 != nil {
		floats.F64[at], floats.F64[at+apart] = x, x
	} else {
		floats.F32[at], floats.F32[at+apart] = float32(x), float32(x)
	}
}
