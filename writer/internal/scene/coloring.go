package scene

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// lineColors are the colourings that give one tone to a whole line, or to each half of it.
var lineColors = []string{"id", "stop", "face", "source"}

// steadySpeed is the share by which interpolation alone makes a speed vary. All the colours of a bar would make
// a pattern of so little.
const steadySpeed = 0.01

// nativeSuffixes name the components along curved axes.
var nativeSuffixes = map[flow.Coordinates][]string{
	flow.Spherical: {".r", ".theta", ".phi"}, flow.Cylindrical: {".r", ".phi"},
}

// A channel is one number for each point: t, a scalar, or a vector's length or component.
type channel struct {
	name      string
	attribute int  // indexes Schema.Attributes, or is -1 for t
	width     int  // the attribute's components
	component int  // -1 for the length of a vector
	turned    bool // the component is a Cartesian one of a vector that has others
	// Times can be too large for float32 to tell apart, so they are kept as differences from base, the first.
	isTime, hasBase bool
	base            float64
	values          []float32
}

// channelsOf lists all channels that lines of this schema have.
func channelsOf(schema *flow.Schema) []channel {
	var channels []channel
	for a, attribute := range schema.Attributes {
		whole := channel{
			name: attribute.Name, attribute: a, width: attribute.Components, isTime: attribute.Name == "time",
		}
		switch native := space.IsNative(schema.Grid, attribute); {
		case attribute.Name == "t":
		case attribute.Components == 3:
			for c, suffix := range []string{"", ".x", ".y", ".z"} {
				channels = append(channels,
					channel{name: attribute.Name + suffix, attribute: a, width: 3, component: c - 1, turned: native})
			}
			for c, suffix := range nativeSuffixes[schema.Grid.Coordinates] {
				if native {
					channels = append(channels,
						channel{name: attribute.Name + suffix, attribute: a, width: 3, component: c})
				}
			}
		default:
			channels = append(channels, whole)
		}
	}
	return append(channels, channel{name: "t", attribute: -1, isTime: true})
}

// add appends the value at point i of a line.
func (c *channel) add(batch *flow.Lines, line, i int) {
	var value float64
	switch at := (int(batch.Offsets[line]) + i) * c.width; {
	case c.attribute < 0:
		value = batch.TAt(line, i)
	case c.component < 0:
		vectors := &batch.Values[c.attribute]
		x, y, z := vectors.At(at), vectors.At(at+1), vectors.At(at+2)
		value = math.Sqrt(x*x + y*y + z*z)
	case c.turned:
		vector := space.Row(batch.Values[c.attribute], at/3)
		value = exact.Array(space.Vector(batch.Schema.Grid.Coordinates, batch.Point(line, i), vector))[c.component]
	default:
		value = batch.Values[c.attribute].At(at + c.component)
	}
	if c.isTime && !c.hasBase && finite(float32(value)) {
		c.base, c.hasBase = value, true
	}
	c.values = append(c.values, float32(value-c.base))
}

func colorNames(channels []channel) []string {
	var names []string
	for _, c := range channels {
		names = append(names, c.name)
	}
	for _, name := range lineColors {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// chooseColor fills in the default, and refuses a name that is not among names.
func chooseColor(name string, names []string) (string, error) {
	switch {
	case slices.Contains(names, name):
		return name, nil
	case name != "":
		return "", fmt.Errorf("the lines carry no %q to colour by; they have %s", name, strings.Join(names, ", "))
	case slices.Contains(names, "speed"):
		return "speed", nil
	}
	return "t", nil
}

// A Coloring is a tone for each point of a Sample, with the legend that explains them.
type Coloring struct {
	Legend
	Tones []Tone
}

// Colors lists the names that Coloring accepts.
func (s *Sample) Colors() []string { return colorNames(s.channels) }

// Values returns the value of an attribute, or of t, at each point, or nil if it was not kept.
// Times are counted from an arbitrary start.
func (s *Sample) Values(name string) []float32 {
	if c := s.channel(name); c != nil {
		return c.values
	}
	return nil
}

func (s *Sample) channel(name string) *channel {
	if i := slices.IndexFunc(s.channels, func(c channel) bool { return c.name == name }); i >= 0 {
		return &s.channels[i]
	}
	return nil
}

// Coloring colours the sample by one of its Colors.
func (s *Sample) Coloring(name string) Coloring {
	if color := s.byCategory(name); color != nil {
		return color()
	}
	var measure Measure
	c := s.channel(name)
	if c != nil {
		measure = c.measure(s.Schema)
	} else {
		c = s.idChannel()
		measure = measureOf(c.name, "")
	}
	scale := newScale(measure, c.values, c.base, !c.isTime)
	scale.Palette, scale.LightPalette = ramp(onDark), ramp(onLight)
	if s.fixed != nil && name == s.Color {
		scale.fix(*s.fixed)
	} else if speeds := scale.whole; name == "speed" && scale.Bar && speeds.Length() < steadySpeed*speeds.Hi {
		scale.fix(speeds.Expanded(5 * steadySpeed * speeds.Hi))
	}
	tones := make([]Tone, len(s.Points))
	parallel.Each(0, len(c.values), 1<<16, func(from, to int) {
		for i := from; i < to; i++ {
			tones[i] = scale.Tone(c.values[i])
		}
	})
	return Coloring{scale.Legend, tones}
}

// byCategory returns what makes a colouring that has no bar, or nil for one that has.
func (s *Sample) byCategory(name string) func() Coloring {
	switch {
	case name == flow.CrossingAttribute && s.IsSection():
		return func() Coloring { return colorByWay(s.Values(name)) }
	case s.channel(name) != nil:
		return nil
	case name == "id" && s.IsSection():
		return s.colorBySeed
	}
	return map[string]func() Coloring{"stop": s.colorByStop, "face": s.colorByFace, "source": s.colorBySource}[name]
}

// idChannel returns the id of each point's line. Like times, ids count from a base and have no outliers.
func (s *Sample) idChannel() *channel {
	least := int64(math.MaxInt64)
	for _, line := range s.Lines {
		least = min(least, line.ID)
	}
	c := &channel{name: "id", isTime: true, base: float64(least), values: make([]float32, len(s.Points))}
	if len(s.Lines) > 0 && math.Abs(c.base) >= 1e6 && s.fixed == nil {
		c.name, c.base = minus(c.name, strconv.FormatInt(least, 10)), 0
	}
	for _, line := range s.Lines {
		for i := range line.Count {
			c.values[line.First+i] = float32(uint64(line.ID - least))
		}
	}
	return c
}
