package simd

import "math"

// The generated code calls these.

func bitsSplat(bits uint64) splat { return splat{bits, bits, bits, bits, bits, bits, bits, bits} }

func intSplat(n int64) splat       { return bitsSplat(uint64(uint32(n)) * (1<<32 + 1)) }
func float32Splat(x float32) splat { return intSplat(int64(math.Float32bits(x))) }
func float64Splat(x float64) splat { return bitsSplat(math.Float64bits(x)) }
func boolSplat(truth bool) splat   { return intSplat(pick[int64](truth, -1, 0)) }

func pick[T any](truth bool, yes, no T) T {
	if truth {
		return yes
	}
	return no
}

//nolint:unused // the generator needs it as soon as a try changes a narrow field
func setNarrow[T ~uint8 | ~uint16](to *T, n int32) { *to = T(n) }

// noTable stands in for an empty slice. It is larger than any element.
var noTable [32]uint64

// tableAddress returns an address from which the first element can be read.
func tableAddress[T any](table []T) uintptr {
	return pick(len(table) > 0, address(table), address(noTable[:]))
}

// A decision gives a guard the value of one earlier guard if a test of the job holds, and else that of another.
type decision struct{ test, yes, no uint16 }

// decide sets the guards, which begin with false and true.
func (b *block) decide(tests []bool) {
	b.guards[1] = true
	for i, d := range &decisions {
		b.guards[2+i] = b.guards[pick(tests[d.test], d.yes, d.no)]
	}
}
