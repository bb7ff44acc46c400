package trace_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func gridOf(x, y, z flow.Axis) flow.Grid { return flow.Grid{Axes: [3]flow.Axis{x, y, z}} }

func TestTheFluxThroughAFaceOfEveryGrid(t *testing.T) {
	const count, degree = 2000, flow.EarthRadius * math.Pi / 180
	const hemisphere = 2 * math.Pi * flow.EarthRadius * flow.EarthRadius
	span, flat := testfield.Span, flow.Axis{N: 1}
	// own has the components 1, 2 and 3 along the grid's own directions, and wind in space.
	own := func(grid flow.Grid) flow.Source {
		return steady(grid, func(r3.Vector) r3.Vector { return xyz(1, 2, 3) })
	}
	wind := func(grid flow.Grid) flow.Source {
		return native(grid, func(r3.Vector, float64) r3.Vector { return xyz(1, 2, 3) })
	}
	block := gridOf(span(5, 0, 4), span(6, 5, 0), testfield.Stretched(7, 0, 6, 1.3))
	shear := steady(block, func(p r3.Vector) r3.Vector { return xyz(p.Y*(p.X+1), 0, 0) })
	sheared, sheet := block, withAxis(block, 2, flat)
	sheared.Directions = [3]r3.Vector{{X: 1}, {X: 0.6, Y: 0.8}, {Z: 1}}
	sheet.Directions = [3]r3.Vector{{X: 1}, {Y: 0.8, Z: 0.6}, {Z: 1}}
	region := gridOf(span(7, 0, 60), span(7, 0, 60), span(3, 0, 10))
	region.LonLat = true
	globe := withAxis(region, 0, flow.Axis{N: 36, Spacing: 10})
	band := mapOf(37, 1, func(u, v float64) r3.Vector { return xyz(u*360*36/37, 60*v, 0) })
	inKm := solidBall(16)
	inKm.Axes[0].Unit = 1000
	openRing := placedBy([3]int{3, 48, 1}, func(u, v, _ float64) r3.Vector {
		return xyz(math.Cos(2*math.Pi*v*47/48), math.Sin(2*math.Pi*v*47/48), 0).Mul(1 + u)
	})
	for name, c := range map[string]struct {
		source   flow.Source
		face     flow.Face
		periodic [3]trace.Period
		want     float64
	}{
		"an inlet":          {source: shear, face: flow.FaceXMin, want: 75},
		"an outlet":         {source: shear, face: flow.FaceXMax, want: 375},
		"a wall":            {source: shear, face: flow.FaceZMax},
		"a period":          {own(block), flow.FaceZMin, [3]trace.Period{trace.Periodic}, 3 * 5 * 5},
		"an edge":           {source: own(withAxis(block, 1, flat)), face: flow.FaceXMin, want: 6},
		"a point":           {source: own(gridOf(flat, span(3, 0, 1), flat)), face: flow.FaceYMax, want: 2},
		"sheared":           {source: own(sheared), face: flow.FaceXMin, want: (1.2 - 0.8) * 30},
		"a turned edge":     {source: own(sheet), face: flow.FaceYMin, want: (1.6 + 1.8) * 4},
		"a parallel":        {source: own(region), face: flow.FaceYMax, want: 2 * 30 * degree * 10},
		"a meridian":        {source: own(withAxis(region, 2, flat)), face: flow.FaceXMax, want: 60 * degree},
		"a sphere":          {source: own(solidBall(16)), face: flow.FaceXMax, want: 16 * math.Pi},
		"a sphere in km":    {source: own(inKm), face: flow.FaceXMax, want: 16e6 * math.Pi},
		"a whole ring":      {source: own(withAxis(solidBall(16), 2, flat)), face: flow.FaceXMax, want: 16 * math.Pi},
		"a drum's lid":      {source: own(solidDrum(16)), face: flow.FaceZMin, want: 12 * math.Pi},
		"a drum's side":     {source: own(solidDrum(16)), face: flow.FaceXMax, want: 16 * math.Pi},
		"a polar plane":     {source: own(withAxis(solidDrum(16), 2, flat)), face: flow.FaceXMax, want: 4 * math.Pi},
		"bent cells":        {source: wind(bentCube()), face: flow.FaceZMax, want: 48},
		"an O-grid's end":   {source: wind(annulus(1, 3)), face: flow.FaceZMin, want: 9 * math.Pi},
		"an O-grid's side":  {source: wind(annulus(1, 3)), face: flow.FaceXMin, want: 16 * math.Sqrt(5)},
		"a ring with a gap": {wind(openRing), flow.FaceXMax, [3]trace.Period{1: trace.Periodic}, 8 * math.Sqrt(5)},
		"a tilted plane":    {source: wind(tiltedSheet()), face: flow.FaceZMin, want: 2 * math.Sqrt(5)},
		"a map's side":      {source: own(pacific(3)), face: flow.FaceYMin, want: 2 * 60 * degree * 2000},
		"a closed map":      {source: own(band), face: flow.FaceYMax, want: 2 * 180 * degree},
		"a cone": {
			source: own(withAxis(solidBall(16), 1, span(5, 0, math.Pi/6))), face: flow.FaceYMax, want: 4 * math.Pi,
		},
		"a globe's floor": {
			source: own(globe), face: flow.FaceZMin, want: 1.5 * math.Sqrt(3) * hemisphere,
		},
		"over a map's pole": {
			source: own(arctic(17, 2)), face: flow.FaceZMax, want: hemisphere,
		},
		"cells with margins": {
			source: own(withAxis(block, 0, flow.Axis{N: 4, Spacing: 1, Margin: [2]float64{0.5, 0.5}})),
			face:   flow.FaceYMin, want: 2 * 4 * 6,
		},
	} {
		options := trace.Options{Steps: trace.NoSteps, Last: true, Periodic: c.periodic}
		r := job{source: c.source, seeds: trace.Face(c.face, count), options: options}.run(t)
		wantNear(t, name, fluxOf(r), c.want, 0.004*c.want)
		if r.Stops[flow.StopSteps]+r.Stops[flow.StopBoundary] != count {
			t.Errorf("%s: the seeds end as %v", name, r.Stops)
		}
	}
}

func fluxOf(r result) (flux float64) {
	for _, fate := range r.Fates {
		flux += fate.Flux
	}
	return flux
}

func TestTheFluxThroughFacesOfCellsAndOfTerrain(t *testing.T) {
	const count, degree = 2000, flow.EarthRadius * math.Pi / 180
	span := testfield.Span
	// The nodes below y = 2 are solid, and their cells reach to 1.5.
	channel := steady(gridOf(span(5, 0, 4), span(6, 0, 5), span(4, 0, 3)), func(p r3.Vector) r3.Vector {
		if p.Y < 2 {
			return xyz(math.NaN(), 0, 0)
		}
		return xyz(2, 0, 0)
	})
	// The floor falls from -100 m to -300 m across one degree of latitude, under a level surface.
	shelf := mapOf(9, 4, func(u, v float64) r3.Vector { return xyz(u, v, 0) })
	shelf.Axes[2] = span(4, -200, 0)
	for i := range shelf.Box().Len() {
		shelf.Heights = append(shelf.Heights, -float32((100+200*shelf.Points[i%81].Y)*float64(3-i/81)/3))
	}
	region := gridOf(span(13, 0, 60), span(13, 0, 60), flow.Axis{N: 1})
	region.LonLat = true
	current := func(r3.Vector) r3.Vector { return xyz(2, 1, 0) }
	sea := steady(shelf, current)
	for name, c := range map[string]struct {
		source     flow.Source
		face       flow.Face
		options    trace.Options
		want, size float64
	}{
		"open cells": {source: channel, face: flow.FaceXMin, want: 2 * 3.5 * 3},
		"a period of them": {
			source: channel, face: flow.FaceXMax, options: trace.Options{Periodic: [3]trace.Period{2: trace.Periodic}},
			want: 2 * 3.5 * 4,
		},
		"a sloping side": {source: sea, face: flow.FaceXMin, want: 2 * 200 * degree},
		"the deep side":  {source: sea, face: flow.FaceYMax, want: 300 * degree},
		"a parallel":     {source: steady(region, current), face: flow.FaceYMax, want: 30 * degree},
		"the floor":      {source: sea, face: flow.FaceZMin, size: 200 * degree},
	} {
		j := job{source: c.source, seeds: trace.Face(c.face, count), options: c.options}
		j.options.Interpolate, j.options.Steps, j.options.Last = trace.InterpolateFaces, trace.NoSteps, true
		r := j.run(t)
		if wantNear(t, name, fluxOf(r), c.want, 0.004*max(c.want, c.size)); r.Stops[flow.StopOutside] > 0 {
			t.Errorf("%s: the seeds end as %v", name, r.Stops)
		}
	}
}

func TestSeedsOnAFaceAreEvenByArea(t *testing.T) {
	const count = 2000
	for name, c := range map[string]struct {
		grid  flow.Grid
		face  flow.Face
		share func(r3.Vector) float64 // must be uniform from 0 to 1
	}{
		"θ":          {solidBall(8), flow.FaceXMax, func(p r3.Vector) float64 { return (1 - math.Cos(p.Y)) / 2 }},
		"φ":          {solidBall(8), flow.FaceXMax, func(p r3.Vector) float64 { return p.Z / (2 * math.Pi) }},
		"R":          {solidDrum(8), flow.FaceZMin, func(p r3.Vector) float64 { return p.X * p.X / 4 }},
		"bent cells": {bentCube(), flow.FaceZMin, func(p r3.Vector) float64 { return (p.Y + 2) / 4 }},
	} {
		seeds := trace.Face(c.face, count)
		points := pointsOf(t, c.grid, seeds, trace.Options{RNG: 7})
		var shares []float64
		for _, p := range points {
			shares = append(shares, c.share(p))
		}
		slices.Sort(shares)
		for i, share := range shares {
			if !(math.Abs(share-float64(i)/count) < 0.006) {
				t.Fatalf("%s: seed %d of %d in order has the share %g", name, i, count, share)
			}
		}
		shard := pointsOf(t, c.grid, seeds, trace.Options{RNG: 7, Shard: trace.Shard{Index: 2, Count: 3}})
		if other := pointsOf(t, c.grid, seeds, trace.Options{}); shard[9] != points[29] || other[29] == points[29] {
			t.Errorf("%s: seed 29 is %v, in a shard %v, in another stream %v", name, points[29], shard[9], other[29])
		}
	}
}

func TestWhatIsNoFaceIsRefusedByName(t *testing.T) {
	for want, c := range map[string]struct {
		grid flow.Grid
		face flow.Face
	}{
		"no face x+, since the grid is flat along x": {tiltedSheet(), flow.FaceXMax},
		"no face y-, since y is periodic":            {annulus(1, 3), flow.FaceYMin},
		"no face z+, since z is periodic":            {solidBall(8), flow.FaceZMax},
		"y+ has no area":                             {solidBall(8), flow.FaceYMax},
		"x- has no area":                             {solidDrum(8), flow.FaceXMin},
		"the face must be one of":                    {box(), flow.NoFace},
	} {
		_, err := job{source: steady(c.grid, east), seeds: trace.Face(c.face, 5)}.try(t.Context(), fastestCPU)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
