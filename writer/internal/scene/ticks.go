package scene

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/golang/geo/r1"
)

// A Tick is a labelled mark.
type Tick struct {
	// At is its place: a scene coordinate on an axis, or a share of the length of a colour bar.
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

// A Ruler is a title and the ticks that go with it. The title states any offset and factor
// that the labels leave out, as in "(x − 5000000) / 1e-3".
type Ruler struct {
	Title string `json:"title"`
	Ticks []Tick `json:"ticks"`
}

// Ruler returns round ticks that cut the axis into at most the given number of parts.
func (a *Axis) Ruler(parts int) Ruler {
	var ruler Ruler
	if a.name == "" {
		return ruler
	}
	if a.degrees {
		ruler = degreeRuler(remarked(a.name, a.remark()), a.compass, a.Range, parts)
	} else {
		ruler = linearRuler(a.Measure(), a.remark(), a.Range, parts)
	}
	for i, tick := range ruler.Ticks {
		ruler.Ticks[i].At = (tick.At - a.Range.Center()) * a.Scale
	}
	return ruler
}

// remark returns what a title must say of an axis that is not drawn true to scale.
func (a *Axis) remark() string {
	if a.stretch > 1 {
		return "stretched ×" + Number(a.stretch)
	}
	return ""
}

// linearRuler returns ticks whose At is their value.
func linearRuler(m Measure, remark string, span r1.Interval, parts int) Ruler {
	span = r1.Interval{Lo: span.Lo / m.Size, Hi: span.Hi / m.Size}
	step := roundUp(span.Length() / float64(max(parts, 1)))
	ruler, offset, factor := Ruler{Title: m.Name}, 0.0, 1.0
	if math.Abs(span.Center()) > 2e6*step {
		coarse := math.Pow10(exponent(span.Length()) + 2)
		offset = math.Round(span.Lo/coarse) * coarse
		ruler.Title = minus(m.Name, strconv.FormatFloat(offset, 'g', 15, 64))
	}
	if largest := max(math.Abs(span.Lo-offset), math.Abs(span.Hi-offset)); largest >= 1e7 || largest < 2e-3 {
		power := 3 * int(math.Floor(float64(exponent(largest))/3))
		switch factor = math.Pow10(power); {
		case m.Unit != "":
			m.Unit = fmt.Sprintf("1e%d × %s", power, m.Unit)
		case offset != 0:
			ruler.Title = fmt.Sprintf("(%s) / 1e%d", ruler.Title, power)
		default:
			ruler.Title = fmt.Sprintf("%s / 1e%d", ruler.Title, power)
		}
	}
	ruler.Title = remarked(ruler.Title, m.Unit, remark)
	for _, value := range multiples(step, r1.Interval{Lo: span.Lo - offset, Hi: span.Hi - offset}) {
		ruler.Ticks = append(ruler.Ticks, Tick{(value + offset) * m.Size, decimal(value/factor, step/factor)})
	}
	return ruler
}

// minus spells the subtraction of a number from a name.
func minus(name, number string) string {
	if magnitude, negative := strings.CutPrefix(number, "-"); negative {
		return name + " + " + magnitude
	}
	return name + " − " + number
}

func degreeRuler(name, compass string, span r1.Interval, parts int) Ruler {
	least := span.Length() / float64(max(parts, 1))
	step := roundUp(least)
	if least > 10 {
		step = 360 * roundUp(least/360)
		for _, degrees := range []float64{180, 90, 60, 30, 20, 15} {
			if degrees >= least {
				step = degrees
			}
		}
	}
	ruler := Ruler{Title: name}
	for _, value := range multiples(step, span) {
		turned := math.Remainder(value, 360)
		label := decimal(math.Abs(turned), step) + "°"
		if compass == "" {
			label = decimal(value, step) + "°"
		} else if turned < 0 && turned > -180 {
			label += compass[:1]
		} else if turned > 0 && turned < 180 {
			label += compass[1:]
		}
		ruler.Ticks = append(ruler.Ticks, Tick{value, label})
	}
	return ruler
}

// logRuler returns ticks at powers of ten, and between them if they are few. At is their value.
func logRuler(m Measure, span r1.Interval) Ruler {
	ruler := Ruler{Title: remarked(m.Name, m.Unit, "log scale")}
	span = r1.Interval{Lo: span.Lo / m.Size, Hi: span.Hi / m.Size}
	first, last := exponent(span.Lo), exponent(span.Hi)
	digits := []float64{1}
	if span.Hi < 2000*span.Lo {
		digits = []float64{1, 3}
	}
	plain := span.Lo > 3e-5 && span.Hi < 1e6 // or else all are spelled with their powers
	for power := first; power <= last; power += 1 + (last-first)/8 {
		for _, digit := range digits {
			if value := digit * math.Pow10(power); span.Contains(value) {
				label := Number(value)
				if !plain {
					label = fmt.Sprintf("%ge%d", digit, power)
				}
				ruler.Ticks = append(ruler.Ticks, Tick{value * m.Size, label})
			}
		}
	}
	return ruler
}

// multiples lists the multiples of step in span, and those that miss it only by rounding.
func multiples(step float64, span r1.Interval) []float64 {
	const slack, most = 1e-4, 100
	var values []float64
	first, last := math.Ceil(span.Lo/step-slack), math.Floor(span.Hi/step+slack)
	for i := 0.0; first+i <= last && i < most; i++ {
		values = append(values, (first+i)*step)
	}
	return values
}

// decimal spells a multiple of step with as many decimals as step has.
func decimal(value, step float64) string {
	return strings.Replace(strconv.FormatFloat(value, 'f', max(-exponent(step), 0), 64), "-", "−", 1)
}

// Number spells a value to six digits.
func Number(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }

// exponent returns the power of ten of the first digit of x.
func exponent(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)) + 1e-9)) }

// roundUp returns the least of 1, 2 and 5 times a power of ten that reaches x.
func roundUp(x float64) float64 {
	power := math.Pow10(exponent(x))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= x*(1-1e-9) {
			return digit * power
		}
	}
	return 10 * power
}

// roundDown is the counterpart of roundUp.
func roundDown(x float64) float64 { return 1 / roundUp(1/x) }
