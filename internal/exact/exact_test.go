package exact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"
)

func TestProductsAreRoundedBeforeTheyAreSummed(t *testing.T) {
	x := 1 + 0x1p-30 // a fused x×x - x×x leaves 2⁻⁶⁰
	a := r3.Vector{X: x, Y: x}
	if dot := Dot(a, r3.Vector{X: x, Y: -x}); dot != 0 {
		t.Errorf("Dot left %g", dot)
	}
	if cross := Cross(a, a); cross != (r3.Vector{}) {
		t.Errorf("Cross left %g", cross.Z)
	}
	if rest := Scale(a, x).Sub(Scale(a, x)); rest != (r3.Vector{}) {
		t.Errorf("Scale left %g", rest.X)
	}
}

func TestVectors(t *testing.T) {
	a, b := r3.Vector{X: 2, Y: -3, Z: 6}, Vector([3]float64{1, 4, 8})
	if Array(b) != [3]float64{1, 4, 8} || Dot(a, b) != 38 || Norm(a) != 7 || Cross(a, b) != a.Cross(b) ||
		Unit(b).Distance(b.Mul(1.0/9)) > 1e-15 {
		t.Errorf("got %v, %v, %v, %v, %v", Array(b), Dot(a, b), Norm(a), Cross(a, b), Unit(b))
	}
	columns := [3]r3.Vector{a, b, {X: -1, Z: 0.5}}
	for i, row := range Inverse(columns) {
		for j, column := range columns {
			if got, want := Dot(row, column), map[bool]float64{true: 1}[i == j]; math.Abs(got-want) > 1e-15 {
				t.Errorf("row %d of the inverse times column %d is %g", i, j, got)
			}
		}
	}
}

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		x := 4*random.Float64() - 2
		sin, cos := SinCosPi(x)
		if math.Abs(sin-math.Sin(math.Pi*x)) > 1e-15 || math.Abs(cos-math.Cos(math.Pi*x)) > 1e-15 {
			t.Fatalf("SinCosPi(%v) = %v, %v", x, sin, cos)
		}
		if got, want := Angle(math.Abs(sin), cos), math.Atan2(math.Abs(sin), cos); math.Abs(got-want) > 1e-14*want {
			t.Fatalf("Angle(%v, %v) = %v, want %v", math.Abs(sin), cos, got, want)
		}
		for _, y := range []float64{math.Exp(300 * x), math.Exp(x), 1 + x*1e-9} {
			if got, want := Log(y), math.Log(y); math.Abs(got-want) > 1e-15*math.Abs(want) {
				t.Fatalf("Log(%v) = %v, want %v", y, got, want)
			}
		}
	}
}

func TestSpecialValues(t *testing.T) {
	for x, want := range map[float64][2]float64{
		0: {0, 1}, 0.5: {1, 0}, 1: {0, -1}, -0.5: {-1, 0}, -3: {0, -1}, 1e15 + 1.5: {-1, 0},
	} {
		if sin, cos := SinCosPi(x); [2]float64{sin, cos} != want {
			t.Errorf("SinCosPi(%v) = %v, %v", x, sin, cos)
		}
	}
	if Log(1) != 0 || !math.IsInf(Log(0), -1) || !math.IsInf(Log(math.Inf(1)), 1) || !math.IsNaN(Log(-1)) ||
		math.Abs(Log(0x1p-1074)+1074*math.Ln2) > 1e-12 {
		t.Errorf("got %v, %v, %v, %v, %v", Log(1), Log(0), Log(math.Inf(1)), Log(-1), Log(0x1p-1074))
	}
}
