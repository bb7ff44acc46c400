package step

// Steps as a whole are tested through package trace, which builds their jobs.
// These are the parts that it cannot isolate.

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

func TestLinesCompareAsBytes(t *testing.T) {
	var used func(reflect.Type) uintptr
	used = func(kind reflect.Type) (bytes uintptr) {
		if kind.Kind() != reflect.Struct {
			return kind.Size()
		}
		for field := range kind.Fields() {
			bytes += used(field.Type)
		}
		return bytes
	}
	if line := reflect.TypeFor[Line](); used(line) != line.Size() {
		t.Errorf("a line has %d bytes of padding", line.Size()-used(line))
	}
}

func TestTheCosineKeepsItsDigitsUpToThePoles(t *testing.T) {
	for latitude := float32(-89.99); latitude < 89.995; latitude += 0.01 {
		got, want := CosLatitude(latitude), math.Cos(float64(latitude)*math.Pi/180)
		if math.Abs(float64(got)/want-1) > 4e-7 {
			t.Fatalf("at %g it is %g, want %g", latitude, got, want)
		}
	}
	if !(CosLatitude(90) > 0 && CosLatitude(-91) > 0) {
		t.Error("it is not positive at a pole")
	}
}

func TestLengthsNeitherOverflowNorVanish(t *testing.T) {
	for exponent := -140; exponent < 124; exponent++ {
		unit := float32(math.Ldexp(1, exponent))
		if got := (Vector{2, -3, 6}).times(unit).length(); got != 7*unit {
			t.Errorf("the length is %g, want %g", got, 7*unit)
		}
	}
}

func TestTheTableauMeetsTheConditionsOfOrder(t *testing.T) {
	tableau := dormandPrinceTableau()
	times := append([]float32{0}, tableau.Times[:]...)
	moment := func(weights []float32, power float64) (sum float64) {
		for i, weight := range weights {
			sum += float64(weight) * math.Pow(float64(times[i]), power)
		}
		return sum
	}
	for stage, weights := range tableau.Weights {
		if got := moment(weights[:], 0); math.Abs(got-float64(tableau.Times[stage])) > 2e-6 {
			t.Errorf("the weights of stage %d add up to %g", stage+1, got)
		}
	}
	for power := 0.0; power < 5; power++ {
		step, difference := moment(tableau.Weights[5][:], power), moment(tableau.Errors[:], power)
		if math.Abs(step-1/(power+1)) > 1e-7 || (math.Abs(difference) > 1e-8) != (power == 4) {
			t.Errorf("the step integrates t^%g to %g, and the estimate of its error is %g", power, step, difference)
		}
	}
}

func TestLocatingOnAnUnevenPeriodicAxis(t *testing.T) {
	job := &Job{Features: UnevenX | PeriodicX, Axes: [3]Axis{{Widths: []float32{1, 4, 2}, Last: 2}}}
	for offset, want := range map[float32]Location{
		1:    {Cell: 1, Offset: 1, Width: 4, Fraction: 0.25},
		4:    {Cell: 2, Width: 2},
		20.5: {Offset: 0.5, Width: 1, Fraction: 0.5, Turns: 3},
		-1.5: {Cell: 2, Offset: 1.5, Width: 2, Fraction: 0.75, Turns: -1},
		// A missing node gives NaN, which must not set off a long search.
		float32(math.NaN()): {Cell: 1, Width: 4},
	} {
		var got Location
		job.locate(0, 1, offset, &got)
		if got.Moved = 0; got != want { // Moved is only a hint to the sampler
			t.Errorf("%g from the middle cell is %+v, want %+v", offset, got, want)
		}
	}
}

func TestAChordThroughASharedEdgeMeetsATriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	anywhere := func() Point { return Point{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for range 20_000 {
		a, b, aside, from := anywhere(), anywhere(), anywhere(), anywhere()
		one := Triangle{Corners: [3]Point{a, b, a.plusTimes(aside, 1)}}
		other := Triangle{Corners: [3]Point{b, a, a.plusTimes(aside, -1)}}
		chord := a.plusTimes(b.minus(a), 0.1+0.8*random.Float64()).minus(from)
		part := min(one.crossing(rayThrough(from, chord)), other.crossing(rayThrough(from, chord)))
		if math.Abs(part-1) > 1e-6 {
			t.Fatalf("the chord %v from %v meets them at %g", chord, from, part)
		}
	}
}

func TestTheInverseRootIsCloseOrNotFinite(t *testing.T) {
	for bits := uint32(0); bits <= toBits(float32(math.Inf(1))); bits += 1 << 23 / 1024 {
		x := fromBits(bits)
		got, want := inverseRoot(x), 1/math.Sqrt(float64(x))
		if usual := x >= 0x1p-120 && finite(x); (usual || finite(got)) && !(math.Abs(float64(got)/want-1) < 0x1p-22) {
			t.Fatalf("at %g it is %g, want %g", x, got, want)
		}
	}
}

func TestATapeHasItsColumnsWhereTheyAreSaidToBe(t *testing.T) {
	record := make([]Record, 1)
	words := hostmem.View[uint32](hostmem.Bytes(record))
	for i := range words {
		words[i] = uint32(i + 1)
	}
	for features := firstColumnFeature; features <= AllFeatures; features += firstColumnFeature {
		columns, stride := Columns(features)
		tape := Tape{Words: make([]uint32, 2*stride), Stride: int64(stride)}
		tape.Put(&Job{Features: features}, 1, &record[0])
		for _, c := range columns {
			if got := tape.Words[stride+c.OnTape:][:c.Words]; !slices.Equal(got, words[c.InRecord:][:c.Words]) {
				t.Fatalf("with the features %x, the column %+v has %v", features, c, got)
			}
		}
	}
}
