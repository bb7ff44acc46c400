package decimal

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agree fails unless Parse accepts what strconv accepts, with the same bits, at both sizes.
func agree(t *testing.T, text string) {
	t.Helper()
	wide, ok := Parse[float64]([]byte(text))
	narrow, _ := Parse[float32]([]byte(text))
	if math.IsNaN(wide) || strings.ContainsAny(text, "xX_") && !ok {
		return
	}
	for size, got := range map[int]float64{64: wide, 32: float64(narrow)} {
		want, err := strconv.ParseFloat(strings.NewReplacer("d", "e", "D", "e").Replace(text), size)
		valid := err == nil || errors.Is(err, strconv.ErrRange)
		if valid != ok || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q as float%d: got %v, %v; strconv gives %v, %v", text, size, got, ok, want, err)
		}
	}
}

var oddities = []string{
	"", "-", ".", "1e", "1e+", "e5", "-0", "+.5", "5.", "1.0D+00", "2.5d-3",
	"1e400", "-1e400", "1e-400", "1e39", "1e-46",
	"9007199254740993", "9999999999999999999e27", "1e-27", "18446744073709551616", "0.000000000000000000000123",
	"1e0000000001", "0e999999999999999999999", "1..2", "1 ", "Inf", "-infinity", "0x10", "1_0",
	"16777217", "1.00000017881393432617187499",
}

func TestAgreesWithStrconv(t *testing.T) {
	for _, text := range oddities {
		agree(t, text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		value := math.Ldexp(random.Float64()-0.5, random.IntN(240)-120)
		agree(t, strconv.FormatFloat(value, "efg"[random.IntN(3)], random.IntN(22)-1, 64))
	}
}

func TestHalfwayCases(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 50_000 {
		bits := []int{25, 54}[i%2]
		odd := random.Uint64()>>(64-bits) | 1<<(bits-1) | 1
		halfway := new(big.Float).SetMantExp(new(big.Float).SetUint64(odd), random.IntN(20)-10)
		agree(t, halfway.Text('e', 18))
		agree(t, halfway.Text('e', 16))
	}
}

func TestNaNAsCPrintsIt(t *testing.T) {
	for _, text := range []string{"nan", "NaN", "-nan", "-nan(ind)"} {
		if value, ok := Parse[float32]([]byte(text)); !ok || !math.IsNaN(float64(value)) {
			t.Errorf("%q gave %v, %v", text, value, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range oddities {
		f.Add(text)
	}
	f.Fuzz(agree)
}
