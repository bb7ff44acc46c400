package curvilinear_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

// Round a ring with thin cells, the nearest centre is often that of another cell, and a walk runs into the hole.
func TestEveryPointOfARingIsFoundAndNoneInItsHole(t *testing.T) {
	for _, layers := range []int{1, 5} {
		grid := testfield.Curvilinear([3]int{41, 60, layers}, func(at r3.Vector) r3.Vector {
			return testfield.Ring(r3.Vector{X: at.X, Y: math.Expm1(12*at.Y) / math.Expm1(12), Z: at.Z})
		})
		cells := curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}
		locator, random := curvilinear.NewLocator(cells), rand.New(rand.NewPCG(1, 2))
		for i := range 20_000 {
			index := [3]float64{40 * random.Float64(), 59 * random.Float64(), float64(layers-1) * random.Float64()}
			if i%4 == 0 {
				index[1] = 0
			}
			point, _ := cells.At(index)
			found, inside := locator.Locate(point)
			if off := math.Abs(found[0]-index[0]) + math.Abs(found[1]-index[1]); !inside || !(off < 1e-5) {
				t.Fatalf("the point at %v is found at %v (%v)", index, found, inside)
			}
			if point.X, point.Y = 0.999*point.X, 0.999*point.Y; index[1] == 0 {
				if found, inside := locator.Locate(point); inside {
					t.Fatalf("%v, in the hole, is found at %v", point, found)
				}
			}
		}
	}
}
