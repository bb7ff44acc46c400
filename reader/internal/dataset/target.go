package dataset

import (
	"math"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// SmallestNormal is the least magnitude that a float32 holds with all its digits.
const SmallestNormal = 0x1p-126

// A Target is where an array's values go: component c of node (i, j, k) to Values[Box.Index(i, j, k)*Stride + c].
// The values in between belong to other arrays, and must be left alone.
type Target struct {
	Box    flow.Box
	Values []float32
	Stride int
	// Loss hears of float64 values that float32 cannot hold. It may be nil.
	Loss *Loss
}

// IntoNodes returns a target that fills nodes from this channel on.
func IntoNodes(box flow.Box, nodes []flow.Node, channel int) Target {
	return Target{Box: box, Values: hostmem.View[float32](hostmem.Bytes(nodes))[channel:], Stride: len(flow.Node{})}
}

// IntoScalars returns a target that fills values with an array of one component.
func IntoScalars(box flow.Box, values []float32) Target {
	return Target{Box: box, Values: values, Stride: 1}
}

// Narrow converts a value that is about to be stored in t. Code that bypasses Layout must use it, after
// replacing fill values by NaN, so that package reader can refuse a field that float32 cannot hold.
func (t Target) Narrow(value float64) float32 {
	narrow := float32(value)
	if outOfRange(narrow) && value != 0 {
		t.Loss.note(value)
	}
	return narrow
}

// Scale multiplies one component of every node by factor.
func (t Target) Scale(component int, factor float64) {
	if factor == 1 {
		return
	}
	parallel.Each(0, t.Box.Len(), 1<<16, func(from, to int) {
		for node := from; node < to; node++ {
			value := &t.Values[node*t.Stride+component]
			*value = t.Narrow(float64(*value) * factor)
		}
	})
}

// outOfRange reports whether the exponent is that of a zero, a subnormal, an infinity or a NaN.
func outOfRange(value float32) bool { return (math.Float32bits(value)>>23+1)&0xfe == 0 }

// A Loss records what narrowing to float32 did to a field. Several goroutines may share it.
type Loss struct {
	huge, tiny atomic.Uint64
}

func (l *Loss) note(value float64) {
	switch size := math.Abs(value); {
	case l == nil:
	case size < 1 && l.tiny.Load() == 0:
		l.tiny.Store(math.Float64bits(value))
	case size > 1 && size <= math.MaxFloat64:
		l.huge.Store(math.Float64bits(value))
	}
}

// Huge returns a finite value that became infinite, or 0 if none did.
func (l *Loss) Huge() float64 { return math.Float64frombits(l.huge.Load()) }

// Tiny returns a value that fell below SmallestNormal, or 0 if none did.
func (l *Loss) Tiny() float64 { return math.Float64frombits(l.tiny.Load()) }
