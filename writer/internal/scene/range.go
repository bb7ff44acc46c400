package scene

import (
	"fmt"
	"math"

	"github.com/golang/geo/r1"
)

// A Range has the values at the low and the high end of a colour bar. The zero Range leaves them to the data.
type Range [2]float64

// Check returns what is wrong with it.
func (r Range) Check() error {
	if length := r[1] - r[0]; r != (Range{}) && !(length > 0 && length <= math.MaxFloat64) {
		return fmt.Errorf("a range of colours must be finite and rise, not go from %g to %g", r[0], r[1])
	}
	return nil
}

// Span returns nil for the zero Range.
func (r Range) Span() *r1.Interval {
	if r == (Range{}) {
		return nil
	}
	return &r1.Interval{Lo: r[0], Hi: r[1]}
}
