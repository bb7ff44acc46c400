package scene

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func schemaOn(grid flow.Grid) *flow.Schema {
	schema := scenetest.Schema(r3.Vector{})
	schema.Grid = grid
	return schema
}

func sampleOf(t *testing.T, color string, batch *flow.Lines) *Sample {
	t.Helper()
	sampler := NewSampler(color, nil, Limits{Points: 1000, Details: true})
	if err := sampler.Add(batch); err != nil {
		t.Fatal(err)
	}
	return sampler.Finish()
}

func flatten(grid flow.Grid, a int, at float64) flow.Grid {
	grid.Axes[a] = flow.Axis{N: 1, Origin: at}
	return grid
}

func TestCurvedDomainsHaveTheirTrueBoxesAndEdges(t *testing.T) {
	const pi = math.Pi
	ring := 64 * math.Sin(pi/32) // the circumference of 32 sides, for the radius 1
	tilted := testlines.OGrid(3, 1)
	for i, p := range tilted.Points {
		tilted.Points[i] = r3.Vector{X: p.X, Y: 0.6 * p.Y, Z: 0.8 * p.Y}
	}
	for name, c := range map[string]struct {
		grid         flow.Grid
		period, seam float64
		box          []float64
		edges        float64 // their length
	}{
		"shell":         {grid: testlines.Shell(), box: []float64{-3, 3, -3, 3, -3, 3}},
		"meridional":    {grid: flatten(testlines.Shell(), 2, 1), box: []float64{0, 3, -3, 3}, edges: 4*pi + 4},
		"equatorial":    {grid: flatten(testlines.Shell(), 1, pi/2), box: []float64{-3, 3, -3, 3}, edges: 8 * pi},
		"R and Z":       {grid: flatten(testlines.Wedge(), 1, 2), box: []float64{2, 4, -1, 1}, edges: 8},
		"wedge":         {grid: testlines.Wedge(), box: []float64{0, 4, 0, 4, -1, 1}, edges: 6*pi + 16},
		"wrapped wedge": {testlines.Wedge(), 2 * pi / 3, 2 * pi / 3, []float64{-2, 4, 0, 4, -1, 1}, 8*pi + 16},
		"whole ring":    {testlines.Wedge(), pi / 2, 0, []float64{-4, 4, -4, 4, -1, 1}, 24 * pi},
		"O-grid":        {grid: testlines.OGrid(3, 3), box: []float64{-3, 3, -3, 3, 0, 2}, edges: 8 * ring},
		"flat O-grid":   {grid: testlines.OGrid(3, 1), box: []float64{-3, 3, -3, 3}, edges: 4 * ring},
		"ring map":      {grid: testlines.RingMap(), edges: (math.Tan(pi/12) + math.Tan(pi/36)) * ring},
		"tilted O-grid": {grid: tilted, edges: 4 * ring},
		"map": {
			grid: testlines.Map(), box: []float64{170, 194, 40, 54}, edges: 2*math.Hypot(20, 2) + 2*math.Hypot(4, 12),
		},
	} {
		schema := schemaOn(c.grid)
		schema.Periods[1], schema.Seam[1] = c.period, c.seam
		frame, length := frameFor(schema), 0.0
		for _, ends := range frame.Outline() {
			var square float64
			for a, axis := range frame.Axes {
				square += math.Pow(float64(ends[1][a]-ends[0][a])/axis.Scale, 2)
			}
			length += math.Sqrt(square)
		}
		if math.Abs(length-c.edges) > 0.01 || frame.Flat != (len(c.box) < 6) ||
			(frame.Core() != nil) != (name == "shell") {
			t.Errorf("%s: the edges are %g long, not %g; flat: %v; core: %v",
				name, length, c.edges, frame.Flat, frame.Core())
		}
		for a := range len(c.box) / 2 {
			axis := frame.Axes[a]
			if math.Abs(axis.Range.Lo-c.box[2*a])+math.Abs(axis.Range.Hi-c.box[2*a+1]) > 1e-9 ||
				name != "map" && math.Abs(axis.Scale-frame.Axes[0].Scale) > 1e-9 {
				t.Errorf("%s: axis %d covers %v at the scale %g", name, a, axis.Range, axis.Scale)
			}
		}
	}
}

func TestAShellIsDrawnToThePolesThatLinesReach(t *testing.T) {
	gaussian := testlines.Shell()
	gaussian.Axes[1] = flow.Axis{N: 8, Origin: 0.75 * math.Pi / 8.5, Spacing: math.Pi / 8.5}
	if frame := NewFrame(gaussian); len(frame.Outline()) > 0 || frame.Axes[2].Range.Hi != 3 {
		t.Errorf("z covers %v, and there are %d pieces of edges", frame.Axes[2].Range, len(frame.Outline()))
	}
}

func TestALineOnAShellIsMeasuredAndColouredInSpace(t *testing.T) {
	schema := schemaOn(testlines.Shell())
	schema.Seam[2], schema.Attributes[0] = 2*math.Pi, flow.Attribute{Name: "velocity", Components: 3}
	line := scenetest.Straight(r3.Vector{X: 3, Y: math.Pi / 2, Z: math.Pi},
		r3.Vector{X: 3, Y: math.Pi / 2, Z: 8}, 200, 0)
	var east []float32
	for i := range line.Points {
		line.Points[i].Z, east = math.Mod(line.Points[i].Z, 2*math.Pi), append(east, 0, 0, 2)
	}
	batch := scenetest.Batch(schema, line)
	batch.Values[0].F32 = east
	sample := sampleOf(t, "", batch)
	for i, joined := range sample.Joined {
		if joined != (i < 199) {
			t.Errorf("point %d is joined to the next: %v", i, joined)
		}
	}
	if first := sample.Points[0]; first[0] != -0.5 || math.Abs(float64(sample.Lines[0].Length)-3*(8-math.Pi)) > 0.01 {
		t.Errorf("the line starts at %v, and is %g long", first, sample.Lines[0].Length)
	}
	if y, phi := sample.Values("velocity.y")[0], sample.Values("velocity.phi")[0]; y != -2 || phi != 2 {
		t.Errorf("at φ = π, an eastward vector has y = %g and phi = %g", y, phi)
	}
}

func TestTheFrameClosesInOnLinesInAFarField(t *testing.T) {
	line := scenetest.Straight(r3.Vector{X: -2, Y: 1.2}, r3.Vector{X: 2, Y: 1.2}, 9, 1)
	sample := sampleOf(t, "", scenetest.Batch(schemaOn(testlines.OGrid(100, 1)), line))
	frame := &sample.Frame
	if x := frame.Axes[0].Range; x.Lo > -2 || x.Hi < 2 || x.Length() > 6 ||
		!strings.Contains(sample.Caption(), "part") {
		t.Errorf("x covers %v, under the caption %q", x, sample.Caption())
	}
	if got := frame.Axes[0].coordinate(sample.Points[8][0]); math.Abs(got-2) > 1e-4 {
		t.Errorf("the line ends at x = %g", got)
	}
	if len(frame.Outline()) == 0 {
		t.Error("the body does not show")
	}
	for _, ends := range frame.Outline() {
		for _, end := range ends {
			if half := frame.Half(); max(end[0], -end[0]) > 1.01*half[0] || max(end[1], -end[1]) > 1.01*half[1] {
				t.Errorf("the outline reaches %v, outside the box", end)
			}
		}
	}
}
