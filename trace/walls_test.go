package trace_test

import (
	"errors"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func unitGrid(nx, ny, nz int) flow.Grid {
	return flow.UniformGrid([3]int{nx, ny, nz}, r3.Vector{}, xyz(1, 1, 1))
}

var land = xyz(math.NaN(), 0, 0)

func TestWallsGiveMissingNodesTheirVectors(t *testing.T) {
	// Water lies where x ≥ 1 and y ≥ 1, so the first cell is a corner with one node.
	bay := testfield.Steady(t, unitGrid(4, 4, 2), func(p r3.Vector) r3.Vector {
		if p.X < 1 || p.Y < 1 {
			return land
		}
		return xyz(2, 3, 4)
	})
	for _, c := range []struct {
		walls       trace.Walls
		point, want r3.Vector
	}{
		{trace.WallsZero, xyz(2.5, 0.25, 0.5), xyz(0.5, 0.75, 1)},
		{trace.WallsSlip, xyz(2.5, 0.25, 0.5), xyz(2, 0.75, 4)},
		{trace.WallsSlip, xyz(0.5, 2.5, 0.5), xyz(1, 3, 4)},
		{trace.WallsZero, xyz(0.5, 0.25, 0.5), xyz(0.25, 0.375, 0.5)},
		{trace.WallsSlip, xyz(0.5, 0.25, 0.5), xyz(1, 0.75, 4)},
	} {
		probe := job{source: bay, probe: true, seeds: trace.Points(c.point), options: trace.Options{Walls: c.walls}}
		if v := probe.run(t).lines[0].Values[0]; xyz(v[0], v[1], v[2]) != c.want {
			t.Errorf("with the walls %d, the field at %v is %v, want %v", c.walls, c.point, v, c.want)
		}
	}
}

func TestLinesSettleOnAWallAndOnlySeedsOnLandAreMasked(t *testing.T) {
	coast := formula(unitGrid(8, 3, 1), func(p r3.Vector, _ float64) r3.Vector {
		if p.X >= 5 {
			return land
		}
		return xyz(1, 0, 0)
	}, 0, 100)
	for _, on := range implementations() {
		for _, pathlines := range []bool{false, true} {
			got := job{
				source: coast, seeds: trace.Points(xyz(0.5, 1, 0), xyz(4.999, 1, 0), xyz(5, 1, 0), xyz(6.5, 1, 0)),
				options: trace.Options{Walls: trace.WallsZero, MaxTime: 4.5, Pathlines: pathlines, Last: true},
			}.runOn(t, on)
			for i, want := range []flow.Stop{flow.StopTime, flow.StopTime, flow.StopMasked, flow.StopMasked} {
				if stop := got.lines[i].end().Stop; stop != want {
					t.Errorf("%s: line %d stops as %v, want %v", on.name, i, stop, want)
				}
			}
			if x := got.lines[0].lastPoint().X; math.Abs(x-(5-1/math.E)) > 1e-3 {
				t.Errorf("%s: the drifter ends at %g, want 1/e from the wall", on.name, x)
			}
		}
	}
}

func TestSlipIsRefusedWhereComponentsLeaveTheAxes(t *testing.T) {
	for _, grid := range []flow.Grid{testfield.Grids()["turned"], testfield.WarpedGrids()["wavy"]} {
		j := job{source: formula(grid, churn), seeds: trace.Random(1), options: trace.Options{Walls: trace.WallsSlip}}
		if _, err := j.try(t.Context(), plainGo); !errors.Is(err, trace.ErrOption) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}
