package trace_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// box has a node at each whole number from -8 to 8.
func box() flow.Grid { return testfield.Grids()["uniform"] }

func steady(grid flow.Grid, vector func(r3.Vector) r3.Vector) testfield.Formula {
	return testfield.Formula{Grid: grid, Vector: func(p r3.Vector, _ float64) r3.Vector { return vector(p) }}
}

func east(r3.Vector) r3.Vector { return xyz(1, 0, 0) }

// eastUntil is missing from x on.
func eastUntil(x float64) func(r3.Vector) r3.Vector {
	return func(p r3.Vector) r3.Vector {
		if p.X >= x {
			return xyz(0, 0, math.Inf(1))
		}
		return east(p)
	}
}

func stepOf(size float64) trace.Step { return trace.Step{Size: size} }

// follow returns the line of one seed, with every step checked.
func follow(t tester, source flow.Source, seed r3.Vector, options trace.Options) line {
	t.Helper()
	options.Wide, options.Check = true, trace.CheckAll
	return job{source: source, seeds: trace.Points(seed), options: options}.run(t).lines[0]
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}

func wantEnd(t *testing.T, got line, stop flow.Stop, point r3.Vector, tolerance float64) {
	t.Helper()
	if got.end().Stop != stop || !(got.lastPoint().Distance(point) <= tolerance) {
		t.Errorf("the line ends at %.9g as %+v, want %.9g within %g as %v",
			components(got.lastPoint()), got.end(), components(point), tolerance, stop)
	}
}

func components(v r3.Vector) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func TestEveryReasonToStop(t *testing.T) {
	type options = trace.Options
	var (
		one, off = stepOf(1), flow.NormalizeOff
		sink     = func(p r3.Vector) r3.Vector { return xyz(0.3, 0.4, 0.5).Sub(p) }
		rest     = func(r3.Vector) r3.Vector { return r3.Vector{} }
		north    = func(p r3.Vector) r3.Vector { return xyz(eastUntil(3)(p).Y, 1, eastUntil(3)(p).Z) }
		sliding  = func(r3.Vector) r3.Vector { return xyz(1, math.Sin(math.Pi), 0) }
		spin     = func(p r3.Vector) r3.Vector { return eddy(p, 0) }
		origin   r3.Vector
	)
	for _, c := range []struct {
		name      string
		field     func(r3.Vector) r3.Vector
		seed      r3.Vector
		options   options
		stop      flow.Stop
		steps     int32 // or -1 for any
		end       r3.Vector
		tolerance float64
	}{
		{"the step limit", east, origin, options{Step: one, Steps: 3}, flow.StopSteps, 3, xyz(3, 0, 0), 0},
		{"no steps", east, origin, options{Steps: trace.NoSteps}, flow.StopSteps, 0, origin, 0},
		{"the default limit", east, origin, options{Step: stepOf(0x1p-10)},
			flow.StopSteps, 1000, xyz(1000*0x1p-10, 0, 0), 0},
		{"a time limit lifts the default", east, origin, options{Step: stepOf(0x1p-10), MaxTime: 2},
			flow.StopTime, 2048, xyz(2, 0, 0), 0},
		{"a shortened step counts", east, origin, options{Step: one, MaxTime: 2.5},
			flow.StopTime, 3, xyz(2.5, 0, 0), 0},
		{"the length limit", east, origin, options{Step: one, MaxLength: 2.5},
			flow.StopLength, 3, xyz(2.5, 0, 0), 1e-6},
		{"the length of a curve", spin, xyz(4, 0, 0), options{Normalization: off, MaxLength: 2 * math.Pi},
			flow.StopLength, -1, xyz(0, 4, 0), 1e-5},
		{"a face", east, xyz(5.3, 0, 0), options{Step: one}, flow.StopBoundary, 3, xyz(8, 0, 0), 0},
		{"a face after whole steps", east, xyz(7, 0, 0), options{Step: stepOf(0.1)},
			flow.StopBoundary, 10, xyz(8, 0, 0), 0},
		{"a step of many domains", east, origin, options{Step: stepOf(1e20)}, flow.StopBoundary, 1, xyz(8, 0, 0), 0},
		{"heading out from a face", east, xyz(8, 1, 1), options{}, flow.StopBoundary, 0, xyz(8, 1, 1), 0},
		{"a seed just outside", east, xyz(-8.0009, 8.0009, 0), options{Step: one, Steps: 1},
			flow.StopSteps, 1, xyz(-7, 8, 0), 0},
		{"sliding along a face", sliding, xyz(0, 8, 8), options{}, flow.StopBoundary, 32, xyz(8, 8, 8), 0},
		{"outside", east, xyz(-8.0011, 0, 0), options{}, flow.StopOutside, 0, xyz(-8.0011, 0, 0), 0},
		{"far outside", east, xyz(0, 1e300, 0), options{}, flow.StopOutside, 0, xyz(0, 1e300, 0), 0},
		{"at rest", rest, origin, options{}, flow.StopStagnant, 0, origin, 0},
		{"at rest under a time limit", rest, origin, options{MaxTime: 1}, flow.StopStagnant, 0, origin, 0},
		{"a sink", sink, xyz(5, 1, 2), options{Normalization: off}, flow.StopStagnant, -1, xyz(0.3, 0.4, 0.5), 1e-5},
		{"a sink of unit speed", sink, xyz(5, 1, 2), options{}, flow.StopStagnant, -1, xyz(0.3, 0.4, 0.5), 0.25},
		{"a sink under a time limit", sink, xyz(5, 1, 2), options{Step: stepOf(0.1), MaxTime: 100},
			flow.StopTime, 1000, xyz(0.3, 0.4, 0.5), 1e-5},
		{"the least speed", sink, xyz(5.2, 0.4, 0.5), options{MinSpeed: 2},
			flow.StopStagnant, 12, xyz(2.2, 0.4, 0.5), 1e-5},
		{"a missing node ahead", eastUntil(3), origin, options{}, flow.StopMasked, 8, xyz(2, 0, 0), 0},
		{"a seed beside a missing node", eastUntil(3), xyz(2.5, 0, 0), options{},
			flow.StopMasked, 0, xyz(2.5, 0, 0), 0},
		{"missing nodes of weight zero", north, xyz(2, 0, 0), options{}, flow.StopBoundary, 32, xyz(2, 8, 0), 0},
		{"a missing node within a long first try", eastUntil(6), origin, options{Method: trace.RK45, Step: stepOf(7)},
			flow.StopMasked, -1, xyz(5, 0, 0), 0.5},
		{"a loop", spin, xyz(4, 0, 0), options{StopClosed: true}, flow.StopClosed, 101, xyz(4, 0, 0), 0.01},
		{"a helix does not close", testfield.Helix, xyz(4, 0, 0), options{StopClosed: true, Normalization: off},
			flow.StopBoundary, -1, testfield.AlongHelix(xyz(4, 0, 0), 16), 1e-4},
		{"a loop through a seam", east, origin, options{StopClosed: true, Periodic: [3]trace.Period{trace.Periodic}},
			flow.StopClosed, 68, xyz(17, 0, 0), 0},
		{"a face before the limits", east, xyz(6, 0, 0), options{Step: one, Steps: 2, MaxTime: 2, MaxLength: 2},
			flow.StopBoundary, 2, xyz(8, 0, 0), 0},
		{"time before length", east, origin, options{Step: one, Steps: 2, MaxTime: 2, MaxLength: 2},
			flow.StopTime, 2, xyz(2, 0, 0), 0},
		{"time before length, within a step", east, origin, options{Step: one, MaxTime: 2.3, MaxLength: 2.3},
			flow.StopTime, 3, xyz(2.3, 0, 0), 1e-6},
		{"length before steps", east, origin, options{Step: stepOf(0.1), Steps: 7, MaxLength: 0.7},
			flow.StopLength, 7, xyz(0.7, 0, 0), 1e-6},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := follow(t, steady(box(), c.field), c.seed, c.options)
			wantEnd(t, got, c.stop, c.end, c.tolerance)
			if c.steps >= 0 && got.end().Steps != c.steps {
				t.Errorf("it took %d steps, want %d", got.end().Steps, c.steps)
			}
		})
	}
}

func TestDecimalLimitsGainNoSliverOfAStep(t *testing.T) {
	field := testfield.Steady(t, box(), east)
	for _, hundredths := range []int{1, 3, 7, 10, 11, 30} {
		for steps := 1; steps < 25; steps++ {
			size, limit := stepOf(float64(hundredths)/100), float64(steps*hundredths)/100
			for stop, options := range map[flow.Stop]trace.Options{
				flow.StopTime: {Step: size, MaxTime: limit}, flow.StopLength: {Step: size, MaxLength: limit},
			} {
				if got := follow(t, field, xyz(0, 0, 0), options).end(); got.Stop != stop || int(got.Steps) != steps {
					t.Errorf("steps of %g up to %g end as %+v, want %d steps", size.Size, limit, got, steps)
				}
			}
			got := follow(t, field, xyz(8-limit, 0, 0), trace.Options{Step: size}).end()
			if got.Stop != flow.StopBoundary || int(got.Steps) != steps {
				t.Errorf("steps of %g to a face %g away end as %+v, want %d steps", size.Size, limit, got, steps)
			}
		}
	}
}

func TestAMillionStepsKeepTheirTime(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a million steps")
	}
	got := follow(t, steady(box(), east), xyz(0, 0, 0), trace.Options{
		Step: stepOf(0.1), MaxLength: 1e6, Last: true, Periodic: [3]trace.Period{trace.Periodic},
		Attributes: []string{"length"},
	})
	wantEnd(t, got, flow.StopSteps, xyz(1e5, 0, 0), 0.03)
	wantNear(t, "t", got.end().T, 1e5, 1e-9)
	wantNear(t, "the length", got.Values[0][0], 1e5, 1e-3)
}

func TestLinesLeaveThroughTheRightFace(t *testing.T) {
	for _, name := range []string{"uniform", "descending", "uneven", "cell-centred"} {
		grid := testfield.Grids()[name]
		for face := flow.FaceXMin; face <= flow.FaceZMax; face++ {
			t.Run(fmt.Sprint(name, face), func(t *testing.T) {
				a, heading := int(face-flow.FaceXMin)/2, [3]float64{0.1, 0.2, -0.1}
				bound := [2]float64{grid.Axes[a].Bounds().Lo, grid.Axes[a].Bounds().Hi}[(face-flow.FaceXMin)%2]
				heading[a] = math.Copysign(1, bound)
				v := xyz(heading[0], heading[1], heading[2])
				source := steady(grid, func(r3.Vector) r3.Vector { return v })
				got := follow(t, source, xyz(0, 0, 0), trace.Options{Normalization: flow.NormalizeOff})
				wantEnd(t, got, flow.StopBoundary, v.Mul(math.Abs(bound)), 2e-5)
				wantNear(t, "t", got.end().T, math.Abs(bound), 2e-5)
				if got.end().Face != face || components(got.lastPoint())[a] != bound {
					t.Errorf("it leaves through %v at %v", got.end().Face, got.lastPoint())
				}
			})
		}
	}
}

func TestPeriodicAxes(t *testing.T) {
	// The speed is 1 and 2 at alternate nodes, so each cell takes a time of ln 2, also the one across the seam.
	pulse := func(p r3.Vector) r3.Vector { return xyz(1+math.Mod(p.X, 2), 0, 0) }
	for nodes, period := range map[int]trace.Period{4: trace.Periodic, 5: trace.PeriodicDup} {
		source := steady(flow.UniformGrid([3]int{nodes, 2, 1}, xyz(0, 0, 0), xyz(1, 1, 1)), pulse)
		options := trace.Options{
			Periodic: [3]trace.Period{period}, Step: stepOf(0.002), MaxTime: 10 * math.Ln2, Direction: flow.Both,
		}
		got := follow(t, source, xyz(-6.5, 0, 0), options)
		wantEnd(t, got, flow.StopTime, xyz(3.5, 0, 0), 1e-3)
		wantNear(t, "the backward end", got.Points[0].X, -16.5, 1e-3)
		options.Wrap = true
		for i, point := range follow(t, source, xyz(-6.5, 0, 0), options).Points {
			if point.X < 0 || point.X > 4 || math.Abs(math.Remainder(point.X-got.Points[i].X, 4)) > 1e-9 {
				t.Fatalf("%v is wrapped to %v", got.Points[i], point)
			}
		}
	}
}

func TestFlatAxisDropsItsComponent(t *testing.T) {
	source := steady(flow.UniformGrid([3]int{9, 1, 9}, xyz(0, 2, 0), xyz(1, 1e-9, 1)), func(r3.Vector) r3.Vector {
		return xyz(3, 100, 4)
	})
	for _, nodes := range []bool{false, true} {
		j := job{source: source, nodes: nodes, seeds: trace.Points(xyz(0, 77, 0)), options: trace.Options{Steps: 20}}
		wantEnd(t, j.run(t).lines[0], flow.StopSteps, xyz(3, 2, 4), 1e-5)
		j.probe = true
		wantNear(t, "the probed component", j.run(t).lines[0].Values[0][1], 100, 1e-4)
		j.probe, j.seeds = false, trace.List(&flow.SeedList{Points: []r3.Vector{{X: 1, Y: 3}}, Planar: true})
		wantEnd(t, j.run(t).lines[0], flow.StopSteps, xyz(4, 2, 7), 1e-5)
	}
}

// A graze is a circle in the plane of x and y that passes one face of the box by some depth, or stays short of it.
type graze struct {
	grid   flow.Grid
	face   flow.Face
	radius float64
}

// job has one line for each depth, which begins at a random phase on the far side and goes most of the way round.
func (g graze) job(depths []float64, options trace.Options) job {
	out := map[flow.Face]r3.Vector{flow.FaceXMin: xyz(-1, 0, 0), flow.FaceXMax: xyz(1, 0, 0)}[g.face]
	centre, random := out.Mul(8-g.radius), rand.New(rand.NewPCG(1, 2))
	var seeds []r3.Vector
	for _, depth := range depths {
		sin, cos := math.Sincos(2*random.Float64() - 1)
		seeds = append(seeds, centre.Add(xyz(-out.X*cos, sin, 0).Mul(g.radius+depth)))
	}
	spin := func(p r3.Vector) r3.Vector { return xyz(-p.Y, p.X-centre.X, 0) }
	options.Wide, options.Last, options.MaxLength = true, true, 5*g.radius
	return job{source: steady(g.grid, spin), seeds: trace.Points(seeds...), options: options}
}

// deepestMiss returns the deepest excursion after which a line went on.
func (g graze) deepestMiss(t *testing.T, options trace.Options) (deepest float64) {
	t.Helper()
	depths := make([]float64, 600)
	for i := range depths {
		depths[i] = 0.1 * math.Pow(1e-4, float64(i)/float64(len(depths)))
	}
	options.Check = trace.CheckAll
	for i, l := range g.job(depths, options).run(t).lines {
		end := l.Ends[1]
		if options.Direction == flow.Backward {
			end = l.Ends[0]
		}
		if end.Stop != flow.StopBoundary {
			deepest = max(deepest, depths[i])
			continue
		}
		// The line must end where it leaves, and not where it comes back.
		p, half := l.lastPoint(), math.Sqrt(depths[i]*(2*g.radius+depths[i]))
		want := xyz(math.Copysign(8, p.X), -math.Copysign(half, p.X*end.T), 0)
		if end.Face != g.face || depths[i] > 0.01 && p.Distance(want) > 0.2*half {
			t.Fatalf("with a depth of %g the line ends at %v on %v, want %v", depths[i], p, end.Face, want)
		}
	}
	return deepest
}

func TestRK45EndsLinesThatGrazeAFace(t *testing.T) {
	for _, radius := range []float64{1, 2, 4, 7} {
		g := graze{box(), flow.FaceXMax, radius}
		rk4 := g.deepestMiss(t, trace.Options{})
		for name, options := range map[string]trace.Options{
			"default":  {},
			"backward": {Direction: flow.Backward, Normalization: flow.NormalizeOff},
			"long":     {MaxStep: stepOf(4)},
		} {
			options.Method = trace.RK45
			rk45 := g.deepestMiss(t, options)
			t.Logf("radius %g, %s: rk45 misses a depth of %.2g, and rk4 of %.2g", radius, name, rk45, rk4)
			if rk45 > min(rk4, 2e-4) {
				t.Errorf("radius %g, %s: that is too deep", radius, name)
			}
		}
	}
}

func TestRK45EndsLinesThatGrazeAFaceOnOtherGridsAndAtAFixedStep(t *testing.T) {
	for _, name := range []string{"uniform", "stretched", "descending", "uneven"} {
		for _, face := range []flow.Face{flow.FaceXMin, flow.FaceXMax} {
			g := graze{testfield.Grids()[name], face, 4}
			for _, fixed := range []trace.Step{{}, stepOf(1)} {
				options := trace.Options{Method: trace.RK45, MinStep: fixed, MaxStep: fixed}
				if miss := g.deepestMiss(t, options); miss > 1e-3 {
					t.Errorf("%s, %v, a step of %g: a depth of %g is missed", name, face, fixed.Size, miss)
				}
			}
		}
	}
}

func TestRK45GrazesAlikeEverywhereAndLeavesANearMissAlone(t *testing.T) {
	g, options := graze{box(), flow.FaceXMax, 4}, trace.Options{Method: trace.RK45, Normalization: flow.NormalizeOff}
	options.Step, options.Check = stepOf(0.1), trace.CheckOff
	j := g.job(slices.Repeat([]float64{-0.002, 0.002}, 100), options)
	want := j.plainly(t)
	for _, on := range implementations() {
		wantSameResult(t, on.name, j.runOn(t, on), want)
	}
	g.grid.Axes[0].N += 4
	for i, l := range g.job(slices.Repeat([]float64{-0.002, 0.002}, 100), options).run(t).lines {
		// Stages past the face are clamped, so the wider grid gives nearly the same line, and not the same bits.
		got := want.lines[i].end()
		if i%2 == 0 && (got.Stop != flow.StopLength || got.Steps != l.end().Steps) {
			t.Errorf("line %d ends as %+v, and away from the face as %+v", i, got, l.end())
		} else if i%2 == 1 && got.Stop != flow.StopBoundary {
			t.Errorf("line %d leaves, and ends as %+v", i, got)
		}
	}
}

// A wall is a face of y at which the field attracts lines: v is -rate times the distance, plus leak outward.
type wall struct {
	side       float64 // -1 or 1
	rate, leak float64
}

// job has lines that begin near x-, from a cell to 1e-6 cell away from the wall.
func (w wall) job(options trace.Options) job {
	heading := 1.0
	if options.Direction == flow.Backward {
		heading = -1
	}
	field := func(p r3.Vector) r3.Vector { return xyz(1, w.side*(w.rate*(8-w.side*p.Y)+w.leak), 0).Mul(heading) }
	seeds := make([]r3.Vector, 200)
	for i := range seeds {
		seeds[i] = xyz(-7.5, w.side*(8-math.Pow(1e-6, float64(i)/float64(len(seeds)))), 0.3)
	}
	options.Method, options.Wide, options.Last, options.Check = trace.RK45, true, true, trace.CheckAll
	return job{source: steady(box(), field), seeds: trace.Points(seeds...), options: options}
}

func TestRK45GoesOnAlongAWallThatAttracts(t *testing.T) {
	for _, normalization := range []flow.Normalization{flow.NormalizeOff, flow.NormalizeSamples} {
		for _, w := range []wall{{-1, 3.6, 0}, {1, 3.6, 0}, {-1, 50, 0}, {1, 50, 0}, {-1, 7, -1e-4}, {1, 7, -1e-6}} {
			t.Run(fmt.Sprint(normalization, w), func(t *testing.T) {
				for _, direction := range []flow.Direction{flow.Forward, flow.Backward} {
					options := trace.Options{Normalization: normalization, Direction: direction}
					for _, l := range w.job(options).run(t).lines {
						if l.lastPoint().Distance(xyz(8, 8*w.side, 0.3)) > 1e-3 {
							t.Fatalf("%v, a line ends at %v, short of x+", direction, l.lastPoint())
						}
					}
				}
				// A limit must not take a line that is all but on the wall for one that leaves.
				for _, l := range w.job(trace.Options{Normalization: normalization, Steps: 8}).run(t).lines {
					if l.end().Stop != flow.StopSteps {
						t.Fatalf("under a limit a line ends as %+v", l.end())
					}
				}
			})
		}
	}
}

func TestRK45FollowsAWallAlikeEverywhereAndLeavesThroughALeak(t *testing.T) {
	for _, side := range []float64{-1, 1} {
		options := trace.Options{Normalization: flow.NormalizeOff}
		j := wall{side, 7, 0}.job(options)
		j.options.Check = trace.CheckOff
		want := j.plainly(t)
		for _, on := range implementations() {
			wantSameResult(t, on.name, j.runOn(t, on), want)
		}
		// The first line begins a cell away, and so arrives after a time of ln(1 + rate/leak) / rate.
		got := wall{side, 7, 1e-3}.job(options).run(t).lines[0]
		wantEnd(t, got, flow.StopBoundary, xyz(-7.5+math.Log(7001)/7, 8*side, 0.3), 0.05)

		// A step that cannot shrink stands, so that its line ends.
		options.MinStep, options.MaxStep = stepOf(0.6), stepOf(0.6)
		if got := (wall{side, 7, 0}).job(options).run(t).lines[0]; got.end().Stop != flow.StopBoundary {
			t.Errorf("at a fixed step the line ends as %+v", got.end())
		}
	}
}

func TestALoopShorterThanAStepEndsAtItsOtherFoot(t *testing.T) {
	grid := flow.UniformGrid([3]int{9, 2, 5}, xyz(-4, 0, 0), xyz(1, 1, 1))
	arches := formula(grid, func(p r3.Vector, _ float64) r3.Vector { return xyz(1, 0, -p.X) })
	for _, method := range []trace.Method{trace.RK4, trace.RK45} {
		for _, half := range []float64{0.005, 0.03, 0.1, 0.12} {
			options := trace.Options{Method: method, Direction: flow.Both, Last: true}
			l := job{source: arches, seeds: trace.Points(xyz(-half, 0, 0)), options: options}.run(t).lines[0]
			if l.Ends[0].Steps != 0 || math.Abs(l.lastPoint().X-half) > 5e-4 || l.end().Face != flow.FaceZMin {
				t.Errorf("%v: the loop from %g has the feet %v", method, -half, l.Points)
			}
		}
	}
}
