package scene

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/trace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withIslands returns a tracer of a field that lacks blocks of nodes. Its scalar "height" is the world's y.
func withIslands(t *testing.T, grid flow.Grid) *trace.Tracer {
	t.Helper()
	var vectors, heights []float32
	dims := grid.Dims()
	for n := range grid.Box().Len() {
		i, j, k := n%dims[0], n/dims[0]%dims[1], n/dims[0]/dims[1]
		u := float32(1)
		if (i/3+2*(j/3)+k/3)%4 == 0 {
			u = float32(math.NaN())
		}
		vectors, heights = append(vectors, u, 0.5, 0), append(heights, float32(grid.Position(i, j, k).Y))
	}
	field, err := flow.NewField(grid, vectors)
	must(t, err)
	must(t, field.SetScalar("height", heights))
	tracer, err := trace.New(field, trace.Config{Backend: trace.CPU})
	must(t, err)
	t.Cleanup(func() { _ = tracer.Close() })
	return tracer
}

// sampleBehind returns the sample of some short lines, with their backdrop.
func sampleBehind(t *testing.T, tracer *trace.Tracer, options trace.Options, slice *flow.Section, name string) *Sample {
	t.Helper()
	sampler := NewSampler("", nil, Limits{Points: 1 << 20})
	options.Steps = max(options.Steps, 2)
	_, err := tracer.Trace(t.Context(), trace.Random(100), options, sampler.Add)
	must(t, err)
	behind, err := tracer.Backdrop(t.Context(), options, slice, name)
	must(t, err)
	sampler.SetBackdrop(behind)
	return sampler.Finish()
}

// sampleAt returns the index of the sample that a flat sheet shows at a place, or -1.
func (s *Sheet) sampleAt(place r3.Vector) int {
	corner := func(v int32) r2.Point { return r2.Point{X: float64(s.Vertices[v][0]), Y: float64(s.Vertices[v][1])} }
	for _, t := range s.Triangles {
		a := corner(t[0])
		p, b, c := r2.Point{X: place.X, Y: place.Y}.Sub(a), corner(t[1]).Sub(a), corner(t[2]).Sub(a)
		second, third := p.Cross(c)/b.Cross(c), b.Cross(p)/b.Cross(c)
		if min(second, third, 1-second-third) >= -1e-6 {
			at := func(side, count int) int {
				of := func(corner int) float64 { return float64(s.Places[t[corner]][side]) }
				share := of(0) + second*(of(1)-of(0)) + third*(of(2)-of(0))
				return min(int(share*float64(count)), count-1)
			}
			return at(1, s.Height)*s.Width + at(0, s.Width)
		}
	}
	return -1
}

func mapOf(nx, ny int, place func(i, j float64) r3.Vector) flow.Grid {
	var points []r3.Vector
	for n := range nx * ny {
		points = append(points, place(float64(n%nx), float64(n/nx)))
	}
	return flow.CurvilinearGrid([3]int{nx, ny, 1}, points)
}

// placesIn returns random ones of a sample's plane, with the periods into which its frame has grown.
func placesIn(sample *Sample) trace.Seeds {
	grid, random, points := sample.Schema.Grid, rand.New(rand.NewPCG(1, 2)), make([]r3.Vector, 300)
	spans := [3]r1.Interval{grid.Axes[0].Bounds(), grid.Axes[1].Bounds(), grid.Axes[2].Bounds()}
	switch {
	case sample.IsSection():
		spans[2] = r1.IntervalFromPoint(sample.Schema.Section.Point.Z)
	case sample.Frame.grown:
		spans[0] = sample.Frame.Axes[0].Range
	case grid.Points == nil && grid.Longitudes().IsFull():
		spans[0] = r1.Interval{Lo: -360, Hi: 360}
	}
	for i := range points {
		var coords [3]float64
		for a, span := range spans {
			coords[a] = span.Lo + span.Length()*random.Float64()
		}
		points[i] = grid.World(coords)
	}
	return trace.Points(points...)
}

func TestLandLiesJustWhereTheTracerFindsNoValue(t *testing.T) {
	plain := flow.UniformGrid([3]int{14, 11, 1}, r3.Vector{X: 3}, r3.Vector{X: 1, Y: 2, Z: 1})
	uneven, turned, volume := plain, plain, flow.UniformGrid([3]int{11, 11, 8}, r3.Vector{}, cube)
	uneven.Axes[1] = flow.Axis{N: 8, Coords: []float64{9, 8, 6, 5.5, 4, 1, 0.5, 0}, Margin: [2]float64{0.5, 0.25}}
	turned.Directions = [3]r3.Vector{{X: 0.8, Y: 0.6}, {X: -0.6, Y: 0.8}, {Z: 1}}
	globe := flow.UniformGrid([3]int{18, 9, 1}, r3.Vector{Y: -60}, r3.Vector{X: 20, Y: 15, Z: 1})
	globe.LonLat = true
	disc := flow.UniformGrid([3]int{8, 16, 1}, r3.Vector{X: 1}, r3.Vector{X: 1, Y: math.Pi / 8, Z: 1})
	disc.Coordinates = flow.Cylindrical
	bent := mapOf(14, 11, func(i, j float64) r3.Vector { return r3.Vector{X: i + 0.05*j*j, Y: j + math.Sin(i/4)} })
	pacific := mapOf(14, 11, func(i, j float64) r3.Vector {
		return r3.Vector{X: math.Remainder(170+2*i+j/2, 360), Y: 2*j - i/2}
	})
	arctic := mapOf(20, 20, func(i, j float64) r3.Vector {
		return r3.Vector{X: math.Atan2(j-9.3, i-9.6) / degree, Y: 90 - 2*math.Hypot(i-9.6, j-9.3)}
	})
	pacific.LonLat, arctic.LonLat = true, true
	ball := flow.Sphere{Centre: r3.Vector{X: 9, Y: 8}, Radius: 3}.Mesh()
	for name, c := range map[string]struct {
		grid    flow.Grid
		options trace.Options
		wrong   int // of 300, where cells are curved and facets are not
	}{
		"plain": {grid: plain}, "uneven": {grid: uneven}, "turned": {grid: turned}, "globe": {grid: globe},
		"disc": {disc, trace.Options{}, 2}, "bent": {bent, trace.Options{}, 2},
		"pacific": {pacific, trace.Options{}, 2}, "arctic": {arctic, trace.Options{}, 2},
		"walls":    {grid: plain, options: trace.Options{Walls: trace.WallsZero}},
		"faces":    {grid: plain, options: trace.Options{Interpolate: trace.InterpolateFaces}},
		"solid":    {plain, trace.Options{Solids: []*flow.Mesh{ball}}, 1},
		"periodic": {plain, trace.Options{Periodic: [3]trace.Period{1}, Walls: trace.WallsSlip, Steps: 200}, 0},
		"section": {grid: volume, options: trace.Options{
			Section: &flow.Section{Point: r3.Vector{Z: 4.5}, Normal: r3.Vector{Z: 1}},
		}},
	} {
		tracer := withIslands(t, c.grid)
		sample := sampleBehind(t, tracer, c.options, nil, "")
		behind, err := sample.Backdrop("", 1024)
		if err != nil || len(behind.Sheets) != 1 || behind.Missing == "" {
			t.Fatalf("%s: the backdrop is %+v, and the error %v", name, behind, err)
		}
		wrong, land, sheet := 0, 0, behind.Sheets[0]
		_, err = tracer.Probe(t.Context(), placesIn(sample), c.options, func(samples []trace.Sample) error {
			for _, probed := range samples {
				world, _ := sample.Frame.Locate(probed.Point)
				at := sheet.sampleAt(sample.Frame.Place(world))
				drawn := at >= 0 && sheet.Covers[at] == Land
				if drawn != math.IsNaN(probed.Vector.X) {
					wrong++
				} else if drawn {
					land++
				}
			}
			return nil
		})
		if must(t, err); wrong > c.wrong || land < 15 {
			t.Errorf("%s: %d of 300 places are drawn wrong, and %d rightly as land", name, wrong, land)
		}
		if name == "arctic" && sample.Frame.azimuthal == nil || name == "periodic" && !sample.Frame.grown {
			t.Errorf("%s: the frame is not the one that was to be tested", name)
		}
	}
}

func TestADamagedBackdropIsRefusedOrDrawn(t *testing.T) {
	bent := mapOf(5, 4, func(i, j float64) r3.Vector { return r3.Vector{X: i + 0.05*j*j, Y: j} })
	projected, shell := bent, flow.UniformGrid([3]int{4, 4, 4}, cube, cube.Mul(0.3))
	projected.LonLat, shell.Coordinates = true, flow.Spherical
	numbers, random := regexp.MustCompile(`[-\d.]+`), rand.New(rand.NewPCG(1, 2))
	for _, grid := range []flow.Grid{bent, projected, shell} {
		sample := sampleBehind(t, withIslands(t, grid), trace.Options{}, nil, "")
		text := string(sample.Schema.Backdrop)
		places := numbers.FindAllStringIndex(text, 20) // the knots and the counts
		for range 100 {
			at, number := places[random.IntN(len(places))], []string{"-1e308", "1e308", "-7", "0", "99"}[random.IntN(5)]
			sample.Schema.Backdrop = flow.Backdrop(text[:at[0]] + number + text[at[1]:])
			if _, err := sample.Backdrop("", 16); err != nil && !strings.Contains(err.Error(), "damaged") {
				t.Errorf("%s gives %v", sample.Schema.Backdrop, err)
			}
		}
	}
}

func TestAVolumeShowsItsCoastsOrTheBorderOfItsMask(t *testing.T) {
	grid := flow.UniformGrid([3]int{8, 8, 8}, r3.Vector{Z: -7}, cube)
	sample := sampleBehind(t, withIslands(t, grid), trace.Options{}, nil, "")
	behind, err := sample.Backdrop("", 64)
	if must(t, err); len(behind.Sheets) != 0 || len(behind.Body.Triangles) == 0 {
		t.Fatalf("a box has %d sheets, and %d triangles", len(behind.Sheets), len(behind.Body.Triangles))
	}
	for _, v := range behind.Body.Vertices {
		nearest := 1.0 // to a face of a cell
		for a, x := range v {
			nearest = min(nearest, math.Abs(math.Remainder(sample.Frame.Axes[a].coordinate(x), 1)))
		}
		if nearest > 0.25 {
			t.Fatalf("the border passes through the middle of a cell, at %v", v)
		}
	}

	grid.LonLat = true
	sample = sampleBehind(t, withIslands(t, grid), trace.Options{}, nil, "")
	behind, err = sample.Backdrop("", 64)
	if must(t, err); len(behind.Sheets) != 1 || behind.Sheets[0].Vertices[0][2] != sample.Frame.Half()[2] {
		t.Errorf("an ocean's land is not at its surface: %+v", behind)
	}
}

func TestASliceHasTheScalarOfItsPlane(t *testing.T) {
	tracer := withIslands(t, flow.UniformGrid([3]int{8, 11, 8}, r3.Vector{}, cube))
	plane := &flow.Section{Point: r3.Vector{X: 3.5}, Normal: exact.Basis(0)}
	sample := sampleBehind(t, tracer, trace.Options{}, plane, "height")
	sample.fixed = &r1.Interval{Hi: 20}
	behind, err := sample.Backdrop("height", 64)
	must(t, err)
	sheet := behind.Sheets[0]
	if !behind.Plain || behind.Legend.Title != "height" || !slices.Contains(sheet.Covers, Valued) ||
		!strings.HasPrefix(sample.Caption(), "Slice of height at x = 3.5") {
		t.Fatalf("the legend is %+v, and the caption %q", behind.Legend, sample.Caption())
	}
	for i, tone := range sheet.Tones {
		y := 10 * (float64(i%sheet.Width) + 0.5) / float64(sheet.Width)
		if sheet.Covers[i] == Valued && math.Abs(float64(tone)-y/20*float64(TopTone)) > 0.51 {
			t.Fatalf("the tone at y = %g is %d", y, tone)
		}
	}
	if behind, err = sample.Backdrop("stop", 64); err != nil || behind.Plain {
		t.Errorf("lines with colours of their own are plain, or %v", err)
	}
}
