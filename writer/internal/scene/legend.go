package scene

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/golang/geo/r1"
)

const (
	barParts      = 7       // the most parts into which ticks cut a colour bar
	quantileCount = 1 << 16 // how many values the quantiles are taken from
	outlierShare  = 0.01    // the share of values at either end that may lie beyond a colour bar
	logRange      = 1000    // a fixed range whose ends are this factor apart is logarithmic
)

// A Key explains one tone.
type Key struct {
	Tone  Tone   `json:"tone"`
	Label string `json:"label"`
}

// A Legend explains tones: by a colour bar, by keys, or by both.
type Legend struct {
	// Ruler has the title, and the ticks of the bar.
	Ruler
	// Bar says that the tones from 0 to TopTone are a scale.
	Bar bool `json:"bar"`
	// Under and Over say that some values lie beyond that end of the bar.
	Under bool  `json:"under"`
	Over  bool  `json:"over"`
	Keys  []Key `json:"keys,omitempty"`
	// Palette is for a dark ground, and for a light one too unless there is a LightPalette.
	Palette      *Palette `json:"-"`
	LightPalette *Palette `json:"-"`
	// Paints has the colours of those Keys, by their indices, that stand for no tone.
	Paints map[int]color.RGBA `json:"-"`
	// Next, if set, stands beside this one.
	Next *Legend `json:"-"`
}

// On returns the legend whose Palette suits a light ground, or a dark one.
func (l Legend) On(light bool) Legend {
	if light && l.LightPalette != nil {
		l.Palette = l.LightPalette
	}
	return l
}

// A Scale turns values into tones.
type Scale struct {
	Legend
	categories   []Tone // if set, values index it
	log          bool
	zero, factor float64 // tone = (value - zero) × factor, after any logarithm

	// What Fix needs to lay the bar anew.
	measure Measure
	whole   r1.Interval // of the values
	base    float64     // is added to the values
}

// NewScale returns a scale for values. So that a few outliers do not take all its colours, it leaves out
// the least and the greatest hundredth. It is logarithmic if most values would else look like zero.
func NewScale(name string, values []float32) *Scale {
	return newScale(measureOf(name, ""), values, 0, true)
}

// newScale returns a scale for values that stand for base + value. One that is not robust covers them all.
func newScale(m Measure, values []float32, base float64, robust bool) *Scale {
	whole, missing := extremes(values)
	s := blankScale(m.Name, ramp(viridis), missing)
	s.measure, s.whole, s.base = m, whole, base
	if whole.IsEmpty() {
		return s
	}
	if constant(whole) {
		s.Keys = slices.Insert(s.Keys, 0, Key{s.Tone(0), m.spell(base + whole.Center())})
		return s
	}
	span := whole
	if robust {
		span, s.log = robustSpan(values, whole)
	}
	s.layBar(span, whole, base, barParts)
	return s
}

// blankScale returns a scale that has no bar yet.
func blankScale(name string, palette *Palette, missing bool) *Scale {
	s := &Scale{Legend: Legend{Ruler: Ruler{Title: name}, Palette: palette}}
	s.measure, s.whole = measureOf(name, ""), r1.EmptyInterval()
	if missing {
		s.Keys = []Key{{NoTone, "no value"}}
	}
	return s
}

// Fix makes the bar run over a span, unless that is nil, so that a value has the same colour in every picture.
// The span must be finite and have a length. It fails for a scale of categories.
func (s *Scale) Fix(span *r1.Interval) error {
	if span == nil {
		return nil
	}
	if s.categories != nil {
		return errNoRange(s.measure.Name)
	}
	s.fix(*span)
	return nil
}

func (s *Scale) fix(span r1.Interval) {
	s.Keys = slices.DeleteFunc(s.Keys, func(key Key) bool { return key.Tone != NoTone }) // that of a constant
	s.log = s.base == 0 && span.Lo > 0 && span.Hi >= logRange*span.Lo
	s.layBar(r1.Interval{Lo: span.Lo - s.base, Hi: span.Hi - s.base}, s.whole, s.base, barParts)
}

func errNoRange(name string) error {
	return fmt.Errorf("the colours of %s stand for categories, which have no range; leave out -range", name)
}

// layBar spreads the tones over a span, which is a part of the whole.
func (s *Scale) layBar(span, whole r1.Interval, base float64, parts int) {
	s.whole, s.base = whole, base
	slack := 1e-6 * span.Length() // float32 rounds a value that lies right on an end
	s.Bar = true
	s.Under, s.Over = !whole.IsEmpty() && whole.Lo < span.Lo-slack, !whole.IsEmpty() && whole.Hi > span.Hi+slack
	s.Ruler = s.ruler(r1.Interval{Lo: base + span.Lo, Hi: base + span.Hi}, parts)
	s.zero = s.warp(span.Lo)
	s.factor = float64(TopTone) / (s.warp(span.Hi) - s.zero)
	for i, tick := range s.Ticks {
		s.Ticks[i].At = (s.warp(tick.At-base) - s.zero) * s.factor / float64(TopTone)
	}
}

func (s *Scale) ruler(span r1.Interval, parts int) Ruler {
	m := s.measure.over(span.Length())
	if m.dates != nil {
		if ruler := m.dates.ruler(span, parts); len(ruler.Ticks) > 1 {
			return ruler
		}
		m.Name = "time since " + m.dates.spell(0)
	}
	if s.log {
		return logRuler(m, span)
	}
	return linearRuler(m, "", span, parts)
}

func (s *Scale) warp(value float64) float64 {
	if s.log {
		return math.Log(max(value, math.SmallestNonzeroFloat32))
	}
	return value
}

// Tone returns the tone of a value.
func (s *Scale) Tone(value float32) Tone {
	switch {
	case !finite(value):
		return NoTone
	case s.categories != nil:
		return s.categories[int(value)]
	case !s.Bar:
		return TopTone / 2
	}
	tone := (s.warp(float64(value))-s.zero)*s.factor + 0.5
	if tone < 0 {
		return 0
	}
	return Tone(min(tone, float64(TopTone)))
}

func finite(value float32) bool { return value-value == 0 }

// constant reports whether a span is no more than float32's rounding.
func constant(span r1.Interval) bool { return span.Length() <= 2e-6*math.Abs(span.Center()) }

func extremes(values []float32) (span r1.Interval, missing bool) {
	least, most := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, value := range values {
		if !finite(value) {
			missing = true
			continue
		}
		if value < least {
			least = value
		}
		if value > most {
			most = value
		}
	}
	return r1.Interval{Lo: float64(least), Hi: float64(most)}, missing
}

// sortedSample returns a measure of each of a fair sample of the finite values, in rising order.
func sortedSample(values []float32, measure func(float32) float32) (some []float32) {
	stride := 1 + len(values)/quantileCount
	for i := 0; i < len(values); i += stride {
		// A fixed stride could fall in step with a grid's rows.
		if value := values[min(i+int(splitMix(uint64(i))%uint64(stride)), len(values)-1)]; finite(value) {
			some = append(some, measure(value))
		}
	}
	slices.Sort(some)
	return some
}

func robustSpan(values []float32, whole r1.Interval) (span r1.Interval, log bool) {
	some := sortedSample(values, func(value float32) float32 { return value })
	if len(some) == 0 {
		return whole, false
	}
	skipped := int(outlierShare * float64(len(some)))
	span = r1.Interval{Lo: float64(some[skipped]), Hi: float64(some[len(some)-1-skipped])}
	if constant(span) {
		return whole, false
	}
	if median := float64(some[len(some)/2]); whole.Lo >= 0 && median > 0 && median < span.Hi/25 {
		return r1.Interval{Lo: max(span.Lo, median/30), Hi: span.Hi}, true
	}
	// An end that costs little is shown as it is.
	if span.Lo-whole.Lo < span.Length()/10 {
		span.Lo = whole.Lo
	}
	if whole.Hi-span.Hi < span.Length()/10 {
		span.Hi = whole.Hi
	}
	return span, false
}
