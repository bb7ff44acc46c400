package csvfile

import (
	"flag"
	"math"
	"strconv"
	"testing"
)

var floatStride = flag.Uint("float-stride", 1009, "compare every so many float32 with strconv; 1 compares all")

func TestShortFloatsHaveTheDigitsOfStrconv(t *testing.T) {
	var got, want []byte
	taken := 0
	compare := func(x float32) {
		var ok bool
		if got, ok = appendShort(append(got[:0], ','), x); !ok {
			return
		}
		taken++
		if want = strconv.AppendFloat(append(want[:0], ','), float64(x), 'f', -1, 32); string(got) != string(want) {
			t.Fatalf("%x is %s, want %s", x, got, want)
		}
	}
	for pattern := math.Float32bits(1e-5); pattern < math.Float32bits(1e8); pattern += uint32(*floatStride) {
		compare(math.Float32frombits(pattern))
	}
	for exponent := -16; exponent < 26; exponent++ {
		for _, x := range []float32{float32(math.Ldexp(1, exponent)), float32(math.Pow10(exponent))} {
			compare(x)
			compare(-math.Nextafter32(x, 0))
			compare(math.Nextafter32(x, math.MaxFloat32))
		}
	}
	if taken < 100_000 {
		t.Errorf("only %d numbers were short", taken)
	}
}
