package trace_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func TestNoResultDependsOnTheUnits(t *testing.T) {
	type units struct{ length, origin, speed float64 }
	in := func(u units, mode flow.Normalization, method trace.Method) result {
		centre := xyz(u.origin, -u.origin, 0)
		grid := flow.UniformGrid([3]int{17, 17, 17}, centre.Sub(xyz(8, 8, 8).Mul(u.length)), xyz(1, 1, 1).Mul(u.length))
		r := job{
			source: steady(grid, func(p r3.Vector) r3.Vector {
				return testfield.Helix(p.Sub(centre).Mul(1 / u.length)).Mul(u.speed)
			}),
			nodes: mode == flow.NormalizeNodes, seeds: trace.Sphere(centre, 5*u.length, 10),
			options: trace.Options{
				Normalization: mode, Method: method, MaxLength: 9 * u.length, MinSpeed: 0.1 * u.speed,
				Last: true, Attributes: []string{"time", "speed"},
			},
		}.run(t)
		for _, l := range r.lines {
			l.Points[0] = l.Points[0].Sub(centre).Mul(1 / u.length)
			l.Values[0][0], l.Values[1][0] = l.Values[0][0]*u.speed/u.length, l.Values[1][0]/u.speed
		}
		return r
	}
	for _, mode := range []flow.Normalization{flow.NormalizeNodes, flow.NormalizeSamples, flow.NormalizeOff} {
		for _, method := range []trace.Method{trace.RK4, trace.RK45} {
			want := in(units{1, 0, 1}, mode, method)
			for _, u := range []units{
				{1e-9, 0, 1}, {1e12, 0, 1}, {1, 5e6, 1}, {0.01, 5e6, 1},
				{1, 0, 1e-35}, {1, 0, 1e34}, {1e-9, 0, 1e25}, {1e20, 0, 1e-25},
			} {
				t.Run(fmt.Sprint(mode, method, u), func(t *testing.T) {
					got, tolerance := in(u, mode, method), 1e-4
					if method == trace.RK45 {
						tolerance = 2e-3 // rounding changes the sizes of its steps
					}
					for i, l := range got.lines {
						wantEnd(t, l, want.lines[i].end().Stop, want.lines[i].lastPoint(), tolerance)
						wantNear(t, "the time", l.Values[0][0], want.lines[i].Values[0][0], tolerance)
						wantNear(t, "the speed", l.Values[1][0], want.lines[i].Values[1][0], tolerance)
					}
					if got.Schema.Wide != (u.origin > 0) {
						t.Errorf("Wide is %v", got.Schema.Wide)
					}
				})
			}
		}
	}
}

func TestWeakRegionsBesideStrongOnes(t *testing.T) {
	source := steady(box(), func(p r3.Vector) r3.Vector { return xyz(0, math.Pow(10, 4*p.X), 0) })
	for _, nodes := range []bool{false, true} {
		seeds := trace.Line(xyz(-8, 0, 0), xyz(8, 0, 0), 24)
		j := job{source: source, nodes: nodes, seeds: seeds, options: trace.Options{Steps: 8}}
		for _, l := range j.run(t).lines {
			wantEnd(t, l, flow.StopSteps, l.Points[0].Add(xyz(0, 2, 0)), 1e-5)
		}
	}
}

func TestAxesInKilometres(t *testing.T) {
	grid := box()
	grid.Axes[0].Unit, grid.Axes[1].Unit = 1000, 1000 // z stays in metres
	source := steady(grid, func(r3.Vector) r3.Vector { return xyz(10, 0, 0.001) })
	for _, options := range []trace.Options{{MaxTime: 300}, {MaxLength: 3, Step: stepOf(0.25)}} {
		options.Attributes, options.Last = []string{"length", "time"}, true
		got := follow(t, source, xyz(0, 0, 0), options)
		wantNear(t, "the way", got.lastPoint().Distance(xyz(3, 0, 0.3)), 0, 1e-5)
		wantNear(t, "the length", got.Values[0][0], 3, 1e-5)
		wantNear(t, "the time", got.Values[1][0], 300, 1e-3)
	}
}

func TestTheDefaultStep(t *testing.T) {
	thin := flow.UniformGrid([3]int{9, 9, 9}, xyz(0, 0, 0), xyz(4, 2, 0.01))
	uneven := thin
	uneven.Axes[0] = flow.Axis{N: 4, Coords: []float64{0, 1, 9, 17}}
	constant := func(v r3.Vector) func(r3.Vector) r3.Vector { return func(r3.Vector) r3.Vector { return v } }
	for _, c := range []struct {
		name  string
		grid  flow.Grid
		field func(r3.Vector) r3.Vector
		mode  flow.Normalization
		want  float64
	}{
		{"the shortest edge", thin, constant(xyz(1, 1, 1)), flow.NormalizeSamples, 0.0025},
		{"layers with no motion across them", thin, constant(xyz(1, 1, 0)), flow.NormalizeSamples, 0.5},
		{"an uneven axis", uneven, east, flow.NormalizeSamples, 0.25},
		{"the fastest node", thin, func(p r3.Vector) r3.Vector { return xyz(p.Y, 0, 0) }, flow.NormalizeOff, 1.0 / 16},
		{"each node's own cell", uneven, func(p r3.Vector) r3.Vector { return xyz(p.X, 0, 0) },
			flow.NormalizeOff, 0.25 * 8 / 17},
		{"missing nodes", box(), eastUntil(2), flow.NormalizeOff, 0.25},
		{"the poles", globe(), east, flow.NormalizeSamples, 2.5 * metresPerDegree},
		{"the poles, in time", globe(), constant(xyz(10, 0, 0)), flow.NormalizeOff, 0.25 * metresPerDegree},
	} {
		for _, cells := range []int{0, 2} {
			j := job{
				source: steady(c.grid, c.field), seeds: trace.Random(1),
				options: trace.Options{Normalization: c.mode, Steps: 1},
			}
			j.choice.BrickCells = cells
			wantNear(t, "the step for "+c.name, j.run(t).Schema.Step, c.want, 1e-9*c.want)
		}
	}
}

func warned(r result, about string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, about) })
}

func TestStepsOverACellGetAWarning(t *testing.T) {
	fast := steady(box(), func(r3.Vector) r3.Vector { return xyz(10, 0, 0) })
	for _, c := range []struct {
		mode flow.Normalization
		size float64
		want bool
	}{
		{flow.NormalizeSamples, 1, false}, {flow.NormalizeSamples, 1.1, true},
		{flow.NormalizeOff, 0.1, false}, {flow.NormalizeOff, 0.11, true},
	} {
		options := trace.Options{Normalization: c.mode, Step: stepOf(c.size)}
		r := job{source: fast, seeds: trace.Random(1), options: options}.run(t)
		if warned(r, "cells") != c.want {
			t.Errorf("%v, a step of %g: the warnings are %q", c.mode, c.size, r.Warnings)
		}
	}
}

const metresPerDegree = flow.EarthRadius * math.Pi / 180

func TestLonLatIsRightAtEveryLatitude(t *testing.T) {
	westerly := func(r3.Vector) r3.Vector { return xyz(10, 0, 0) }
	for _, latitude := range []float64{-88, -45, 0, 60, 85} {
		east := 1e6 / (metresPerDegree * math.Cos(latitude*math.Pi/180))
		for stop, options := range map[flow.Stop]trace.Options{
			flow.StopTime: {MaxTime: 1e5}, flow.StopLength: {MaxLength: 1e6},
		} {
			for _, longitude := range []float64{355, -5} {
				got := follow(t, steady(globe(), westerly), xyz(longitude, latitude, 0), options)
				wantEnd(t, got, stop, xyz(355+east, latitude, 0), 1e-5*east)
			}
		}
	}
	southerly := steady(region(), func(r3.Vector) r3.Vector { return xyz(0, 10, 0.001) })
	got := follow(t, southerly, xyz(260, 30, 800), trace.Options{MaxLength: 20 * metresPerDegree})
	wantEnd(t, got, flow.StopBoundary, xyz(-100, 30+2e6/metresPerDegree, 1000), 1e-3)
}

func TestLonLatFollowsATiltedRotation(t *testing.T) {
	grid := flow.UniformGrid([3]int{360, 181, 1}, xyz(-180, 90, 0), xyz(1, -1, 1))
	grid.LonLat = true
	const tilt = 0.9 // of the axis from the pole; the globe turns one radian in a unit of time
	rotation := func(p r3.Vector) r3.Vector {
		lon, lat := p.X*math.Pi/180, p.Y*math.Pi/180
		u := math.Cos(lat)*math.Cos(tilt) + math.Sin(lat)*math.Cos(lon)*math.Sin(tilt)
		return xyz(u, -math.Sin(lon)*math.Sin(tilt), 0).Mul(flow.EarthRadius)
	}
	got := follow(t, steady(grid, rotation), xyz(170, 10, 0), trace.Options{
		MaxTime: 2 * math.Pi, Wrap: true, Attributes: []string{"vorticity"},
	})
	wantEnd(t, got, flow.StopTime, xyz(170, 10, 0), 0.03)
	for i, point := range got.Points {
		want := 2 * onGlobe(point).Dot(xyz(-math.Sin(tilt), 0, math.Cos(tilt)))
		if !(math.Abs(got.Values[0][3*i+2]-want) < 0.03) {
			t.Fatalf("the vorticity at %v is %g, want %g", point, got.Values[0][3*i+2], want)
		}
	}
}

func TestATravelTimeThatFloat32CannotHoldIsEmpty(t *testing.T) {
	for speed, holds := range map[float64]bool{1e-30: true, 1e-40: false} {
		field := testfield.Steady(t, testfield.Grids()["uniform"], func(r3.Vector) r3.Vector {
			return xyz(speed, 0, 0)
		})
		options := trace.Options{Steps: 4, Last: true, Attributes: []string{"time"}}
		time := job{source: field, seeds: trace.Points(xyz(0, 0, 0)), options: options}.run(t).lines[0].Values[0][0]
		if holds && !(math.Abs(time*speed-1) < 1e-6) || !holds && !math.IsNaN(time) {
			t.Errorf("at the speed %g, one cell takes %g", speed, time)
		}
	}
}

func TestTheStrongestFieldHasALength(t *testing.T) {
	field := testfield.Steady(t, testfield.Grids()["uniform"], func(r3.Vector) r3.Vector { return xyz(3e38, 0, 0) })
	options := trace.Options{Normalization: flow.NormalizeOff, Last: true, Attributes: []string{"length"}}
	l := job{source: field, seeds: trace.Points(xyz(0, 0, 0)), options: options}.run(t).lines[0]
	if l.end().Stop != flow.StopBoundary || !(math.Abs(l.Values[0][0]-8) < 1e-4) {
		t.Errorf("the line ends as %v with the length %g, want the boundary and 8", l.end().Stop, l.Values[0][0])
	}
}
