package job_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
)

func TestNoDrifterEndsOnTheCoastOfOregon(t *testing.T) {
	path := testenv.Data(t, "roms/WCOFS_subset.nc")
	volume, err := reader.Open(t.Context(), reader.Options{}, path)
	if err != nil {
		t.Skip(err) // for want of libnetcdf
	}
	defer volume.Close()
	grid, random := volume.Header().Grid, rand.New(rand.NewPCG(1, 2))
	wet, nx := make([]float32, grid.Box().Len()), grid.Axes[0].N
	check(t, volume.ReadScalar(t.Context(), "mask_rho", 0, grid.Box(), wet))
	var seeds flow.SeedList
	var land [][4]r3.Vector
	for n := range len(wet) - nx {
		i, j := n%nx, n/nx
		switch {
		case i == nx-1:
		case wet[n] == 0:
			at := func(di, dj int) r3.Vector { return grid.Position(i+di, j+dj, 0) }
			land = append(land, [4]r3.Vector{at(0, 0), at(1, 0), at(1, 1), at(0, 1)})
		case wet[n+1] == 0 || wet[n+nx] == 0:
			for range 4 {
				x, y := float64(i)+0.01+0.98*random.Float64(), float64(j)+0.01+0.98*random.Float64()
				seeds.Points = append(seeds.Points, grid.World([3]float64{x, y}))
			}
		}
	}
	// inland returns the radians by which a point lies within the cell of land that it is deepest in.
	inland := func(p r3.Vector) float64 {
		deepest := math.Inf(-1)
		for _, corners := range land {
			depth := math.Inf(1)
			for i, from := range corners {
				inward := testfield.Up(from).Cross(testfield.Up(corners[(i+1)%4])).Normalize()
				depth = min(depth, inward.Dot(testfield.Up(p)))
			}
			deepest = max(deepest, depth)
		}
		return deepest
	}
	if len(seeds.Points) < 200 || inland(land[0][0].Add(land[0][2]).Mul(0.5)) < 1e-4 {
		t.Fatalf("there are %d seeds, or land is not told from water", len(seeds.Points))
	}
	for _, line := range []string{"-pathlines true", "-max-time 5d", "-max-time 5d -diffusivity 50"} {
		spec, ends := specOf(t, line+" -seeds - -last true "+path), flow.SeedList{}
		_, err := job.Run(t.Context(), spec, job.IO{Seeds: &seeds, Lines: func(lines *flow.Lines) error {
			for i := range lines.Len() {
				end, stop := lines.Point(i, 0), lines.Ends[i][1].Stop
				if ends.Points = append(ends.Points, end); stop == flow.StopMasked || inland(end) > 0 {
					t.Errorf("%s: a drifter ends at %v, as %v", line, end, stop)
				}
			}
			return nil
		}})
		check(t, err)
		seeds = ends // the next drift goes on from there
	}
}
