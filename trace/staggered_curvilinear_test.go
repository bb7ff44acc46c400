package trace_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/trace"
)

// bentCells returns 12 × 12 columns of cells, about 2 wide, that are bent and sheared. Each is a parallelepiped,
// through which a uniform stream has uniform rates.
func bentCells(levels int) flow.Grid {
	var points []r3.Vector
	for n := range 13 * 13 * levels {
		i, j, k := float64(n%13), float64(n/13%13), float64(n/169)
		point := xyz(2*i+j*j/32+k/4, 2*j+i*i/16-i/2, k+k*k/8)
		if levels > 1 {
			point.Z += i*i/64 - j/8
		}
		points = append(points, point)
	}
	grid := flow.CurvilinearGrid([3]int{13, 13, levels}, points)
	grid.Staggered = true
	return grid
}

// streamThrough returns the fluxes of a uniform velocity.
func streamThrough(grid flow.Grid, v r3.Vector) flow.Source {
	cells, unit := curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}, grid.LengthUnit()
	return fluxesInSpace{fluxes{grid: grid}, func(at [3]int) (node flow.Node) {
		_, edges := cells.At([3]float64{float64(at[0]), float64(at[1]), float64(at[2])})
		if cells.Dims[2] == 1 {
			edges[2].Z = 1 / unit
		}
		volume := math.Abs(exact.Dot(edges[0], exact.Cross(edges[1], edges[2])))
		for a, row := range exact.Inverse(edges) {
			node[a] = float32(exact.Dot(row, v) * volume / unit)
		}
		node[3] = float32(volume)
		return node
	}}
}

// fluxesInSpace is fluxes that differ from level to level.
type fluxesInSpace struct {
	fluxes
	node func(at [3]int) flow.Node
}

func (f fluxesInSpace) ReadVectors(_ context.Context, _ int, box flow.Box, dst []flow.Node) error {
	curvilinear.Each(box.Dims(), func(at [3]int) bool {
		i, j, k := box.Min[0]+at[0], box.Min[1]+at[1], box.Min[2]+at[2]
		dst[box.Index(i, j, k)] = f.node([3]int{i, j, k})
		return true
	})
	return nil
}

func TestAUniformStreamCrossesBentCells(t *testing.T) {
	v, mirrored := xyz(1, 0.4, 0.2), bentCells(5)
	for i := range mirrored.Points {
		mirrored.Points[i].Y *= -1
	}
	for a := range mirrored.Axes {
		mirrored.Axes[a].Unit = 1000
	}
	for name, grid := range map[string]flow.Grid{"flat": bentCells(1), "solid": bentCells(5), "mirrored km": mirrored} {
		source, way := streamThrough(grid, v), grid.Tangent(v)
		field, err := flow.Load(t.Context(), source, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range []trace.Options{{}, {Method: trace.RK45}, {Normalization: flow.NormalizeSamples}} {
			o.Direction, o.Attributes, o.Wide = flow.Both, []string{"velocity", "speed", "length"}, true
			pace := way.Mul(1 / grid.LengthUnit())
			if o.Normalization == flow.NormalizeSamples {
				pace = way.Normalize()
			}
			for _, l := range (job{source: source, seeds: trace.Random(30), options: o}).run(t).lines {
				if l.Ends[0].Stop != flow.StopBoundary || l.Ends[1].Stop != flow.StopBoundary {
					t.Fatalf("%s: a line ends as %+v", name, l.Ends)
				}
				for i, p := range l.Points {
					sampled, _ := field.Sample(p)
					if off := p.Sub(l.Points[0]).Sub(pace.Mul(l.T[i] - l.T[0])).Norm(); !(off < 1e-4) ||
						!(vectorAt(l.Values[0], i).Sub(v).Norm()+sampled.Sub(v).Norm() < 1e-5) ||
						!(math.Abs(l.Values[1][i]-way.Norm()) < 1e-5) ||
						!(math.Abs(l.Values[2][i]-pace.Norm()*math.Abs(l.T[i])) < 1e-4) {
						t.Fatalf("%s, %+v: %v is off by %g, with the velocity %v (sampled: %v), speed %g and length %g",
							name, o, p, off, vectorAt(l.Values[0], i), sampled, l.Values[1][i], l.Values[2][i])
					}
				}
			}
		}
	}
}

func TestTaperedCellsKeepTheStreamFunction(t *testing.T) {
	b, points := newBasin(), make([]r3.Vector, 169)
	for n := range points {
		sin, cos := exact.SinCosPi(float64(n/13) / 12)
		points[n] = exact.Scale(xyz(cos, sin, 0), float64(4+n%13))
	}
	source := b.source()
	source.grid = flow.CurvilinearGrid([3]int{13, 13, 1}, points)
	locator := curvilinear.NewLocator(curvilinear.Grid{Dims: source.grid.Dims(), Points: points})
	at := func(p r3.Vector) (float64, bool) {
		index, _ := locator.Locate(p)
		return b.at(exact.Vector(index))
	}
	got := job{source: source, seeds: trace.Random(100), options: trace.Options{MaxTime: 100, Wide: true}}.run(t)
	for _, l := range got.lines {
		first, onLand := at(l.Points[0])
		if last, _ := at(l.lastPoint()); onLand != (l.end().Stop == flow.StopMasked) || math.Abs(last-first) > 1e-2 ||
			!onLand && l.end().Stop != flow.StopTime && l.end().Stop != flow.StopStagnant {
			t.Errorf("the line from %v stops as %v, and goes from %g to %g", l.Points[0], l.end().Stop, first, last)
		}
	}
	if got.Steps < 5000 {
		t.Errorf("the lines take only %d steps", got.Steps)
	}
}

func TestWhatSurroundsLinesInBentCells(t *testing.T) {
	v, grid := xyz(1, 0, 0), bentCells(1)
	source := streamThrough(grid, v)
	got := job{source: source, seeds: trace.Face(flow.FaceXMin, 480), options: trace.Options{Density: true}}.run(t)
	// Where all the water comes from that face, the flux times its stay is the cell's area.
	first, x, y := grid.Position(6, 9, 0), grid.Position(7, 9, 0), grid.Position(6, 10, 0)
	area, centres := x.Sub(first).Cross(y.Sub(first)).Z, got.Density.Grid
	if held := float64(got.Density.Values[centres.Box().Index(6, 9, 0)]); math.Abs(held/area-1) > 0.03 ||
		centres.Validate() != nil || centres.Position(6, 9, 0) != x.Add(y).Mul(0.5) {
		t.Errorf("the cell round %v holds %g, and has the area %g", centres.Position(6, 9, 0), held, area)
	}

	_, err := job{source: source, seeds: trace.Random(1), options: trace.Options{
		MaxTime: 1, Diffusivity: xyz(1, 1, 1),
	}}.try(t.Context(), plainGo)
	if err == nil || !strings.Contains(err.Error(), "cannot diffuse") {
		t.Errorf("diffusion gives %v", err)
	}
}

func TestCropsAndMasksOfBentCells(t *testing.T) {
	v, grid := xyz(1, 0.4, -0.2), bentCells(3)
	for n := range grid.Points {
		grid.Points[n].Z = float64(-2 * (n / 169))
	}
	layer, err := flow.Crop(streamThrough(grid, v), flow.Box{Min: [3]int{2, 3, 1}, Max: [3]int{9, 8, 2}})
	if err != nil {
		t.Fatal(err)
	}
	middle := layer.Header().Grid.World([3]float64{2.5, 1.5})
	for least, moves := range map[float64]bool{0.9: true, 1.2: false} {
		field, err := flow.Load(t.Context(), flow.MaskSlow(layer, least), 0)
		if err != nil {
			t.Fatal(err)
		}
		// The layer's cells lean by an eighth along x, which the flow within the layer leaves out.
		if got, ok := field.Sample(middle); ok != moves || middle.Z != -3 ||
			ok && got.Sub(xyz(1-0.2/8, 0.4, -0.2)).Norm() > 1e-6 {
			t.Errorf("above a speed of %g, the vector at %v is %v", least, middle, got)
		}
	}
}
