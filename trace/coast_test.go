package trace_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

const twoDays = 2 * 86400

// coast has a wavy shore and an island, and a current that runs along them and onto them.
// testdata/parcels_coast.py has the same formulas.
func coast() flow.Source {
	grid := gridOf(testfield.Span(49, 0, 3), testfield.Span(25, 40, 41.5), flow.Axis{N: 1})
	grid.LonLat = true
	return formula(grid, func(p r3.Vector, time float64) r3.Vector {
		x, y, t := p.X, p.Y-40, time/twoDays
		if y < 0.3+0.15*math.Sin(5*x) || math.Hypot(x-1.3, y-0.8) < 0.14 {
			return xyz(math.NaN(), math.NaN(), math.NaN())
		}
		return xyz(0.3+0.1*math.Cos(4*y+t), 0.12*math.Sin(3*x+2*t)-0.02, 0)
	}, 0, twoDays)
}

// parcelsOnTheCoast returns the seeds, and where Parcels took them with land at rest and with its freeslip.
func parcelsOnTheCoast(t *testing.T) (seeds, atRest, slipping []r3.Vector) {
	t.Helper()
	text, err := testdata.ReadFile("testdata/parcels_coast.txt")
	if err != nil {
		t.Fatal(err)
	}
	_, rows, _ := strings.Cut(string(text), "\n")
	for row := range strings.Lines(rows) {
		var p [3]r3.Vector
		if _, err := fmt.Sscan(row, &p[0].X, &p[0].Y, &p[1].X, &p[1].Y, &p[2].X, &p[2].Y); err != nil {
			t.Fatal(err)
		}
		seeds, atRest, slipping = append(seeds, p[0]), append(atRest, p[1]), append(slipping, p[2])
	}
	return seeds, atRest, slipping
}

func TestWallsAgreeWithParcelsOnACoast(t *testing.T) {
	seeds, atRest, slipping := parcelsOnTheCoast(t)
	j := job{source: coast(), seeds: trace.Points(seeds...)}
	j.options = trace.Options{Pathlines: true, Step: stepOf(600), Last: true, Wide: true}
	if stopped := j.run(t).Stops[flow.StopMasked]; stopped < int64(len(seeds))/3 {
		t.Fatalf("only %d of %d drifters meet the coast", stopped, len(seeds))
	}
	for walls, want := range map[trace.Walls][]r3.Vector{trace.WallsZero: atRest, trace.WallsSlip: slipping} {
		j.options.Walls = walls
		r := j.run(t)
		var metres []float64
		for i, l := range r.lines {
			metres = append(metres, flow.EarthRadius*onGlobe(l.lastPoint()).Distance(onGlobe(want[i])))
		}
		median, high, worst := quantiles(metres)
		t.Logf("walls %v: %v; metres apart: median %.2g, 99%% %.2g, worst %.2g", walls, r.Stops, median, high, worst)
		if r.Stops[flow.StopTime] != int64(len(seeds)) || !(median < 0.1 && worst < 1) {
			t.Errorf("walls %v: the drifters end too early, or too far from Parcels'", walls)
		}
	}
}
