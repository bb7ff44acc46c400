package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func roundedOnce(a, b, c float32) float32 {
	wide := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(600) }
	product := wide(a)
	rounded, _ := product.Add(product.Mul(product, wide(b)), wide(c)).Float32()
	return rounded
}

func TestFMA32RoundsOnce(t *testing.T) {
	cases := [][3]float32{{0x1.000196p0, 0x1.fffcd4p-25, 0x1.7b43dep0}, {0x1p103, 1 - 0x1p-24, math.MaxFloat32}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		// Products that miss half of c's last place by a hair, and products that are a tie themselves.
		hair, sign := float32(random.IntN(300))*0x1p-23, float32(1-2*random.IntN(2))
		c := float32(math.Ldexp(1+random.Float64(), random.IntN(170)-149))
		place := math.Nextafter32(c, math.MaxFloat32) - c
		odd := float32(1<<23 + 1 + 2*random.IntN(1<<20))
		cases = append(cases, [3]float32{(1 + hair) * 0x1p-61, sign * (1 - hair) * (place * 0x1p60), c},
			[3]float32{odd, 3, sign * c * 0x1p-40})
	}
	twice := 0
	for _, c := range cases {
		want := roundedOnce(c[0], c[1], c[2])
		if got := FMA32(c[0], c[1], c[2]); got != want {
			t.Fatalf("%x × %x + %x is %x, want %x", c[0], c[1], c[2], got, want)
		}
		if float32(math.FMA(float64(c[0]), float64(c[1]), float64(c[2]))) != want {
			twice++
		}
	}
	if twice < len(cases)/10 {
		t.Errorf("only %d cases tell one rounding from two", twice)
	}
}
