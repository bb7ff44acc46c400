//go:build !arm64

package exact

import "math"

// FMA32 returns a × b + c, rounded once. Go has that only for float64, and narrowing its result rounds twice.
//
// The product is exact in float64. The sum can narrow wrongly only from halfway between two float32, where its low
// 28 bits are zero, so there it is nudged towards what it lost. It is short enough to be inlined.
func FMA32(a, b, c float32) float32 {
	product, term := float64(a)*float64(b), float64(c)
	sum := product + term
	if math.Float64bits(sum)<<36 == 0 {
		// One of the two differences is the loss. The other has its sign, or is zero.
		if outward := (product - (sum - term) + (term - (sum - product))) * sum; outward > 0 {
			sum *= 1 + 0x1p-40
		} else if outward < 0 {
			sum *= 1 - 0x1p-40
		}
	}
	return float32(sum)
}
