package viewer

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	// placeSteps is the number of places that are told apart along the box's longest side.
	placeSteps = 1 << 19
	rulerParts = 7
)

// content is what the page shows. Content in page/data.js describes its fields.
type content struct {
	Caption      string           `json:"caption"`
	Thinned      bool             `json:"thinned"`
	Light        bool             `json:"light"`
	EndsOnly     bool             `json:"endsOnly"`
	BothWays     bool             `json:"bothWays"`
	Flat         bool             `json:"flat"`
	Half         scene.Point      `json:"half"`
	Outline      [][2]scene.Point `json:"outline,omitempty"`
	Guides       [][2]scene.Point `json:"guides,omitempty"`
	Labels       []scene.Label    `json:"labels,omitempty"`
	Core         *scene.Core      `json:"core,omitempty"`
	Section      [][2]scene.Point `json:"section,omitempty"`
	Rulers       []scene.Ruler    `json:"rulers"`
	Gauges       []scene.Gauge    `json:"gauges"`
	Polar        *scene.Polar     `json:"polar,omitempty"`
	View         scene.View       `json:"view"`
	LineWidth    float64          `json:"lineWidth"`
	DotWidth     float64          `json:"dotWidth"`
	Opening      int              `json:"opening"`
	Colorings    []coloring       `json:"colorings"`
	Backdrop     backdrop         `json:"backdrop"`
	Reasons      []reason         `json:"reasons"`
	Sources      []string         `json:"sources,omitempty"`
	Length       scene.Measure    `json:"length"`
	RoughLengths bool             `json:"roughLengths"`
	PlaceSteps   int              `json:"placeSteps"`
	Moments      []scene.Tick     `json:"moments,omitempty"`
	Motion       string           `json:"-"`
	ClockSteps   int              `json:"clockSteps"`
	Columns      []byte           `json:"columns"`
}

type coloring struct {
	scene.Legend
	Name    string `json:"name"`
	Palette []byte `json:"palette"`
	Plain   bool   `json:"plain,omitempty"`
}

func (c *content) coloringOf(name string, legend scene.Legend) coloring {
	return coloring{Legend: legend, Name: name, Palette: bytesOf(legend.On(c.Light).Palette)}
}

func bytesOf(palette *scene.Palette) (rgba []byte) {
	for _, paint := range palette {
		rgba = append(rgba, paint.R, paint.G, paint.B, paint.A)
	}
	return rgba
}

type reason struct {
	Reason scene.Reason `json:"reason"`
	Name   string       `json:"name"`
	// Ends counts those of the whole trace, and Held those on the page.
	Ends int64 `json:"ends"`
	Held int64 `json:"held"`
}

func (v *Writer) describe(ctx context.Context) (*content, error) {
	sample := v.sampler.Finish()
	frame := &sample.Frame
	surface, err := sample.Surface(ctx)
	if err != nil {
		return nil, err
	}
	behind, err := sample.Backdrop(v.opts.Color, mostFacets)
	if err != nil {
		return nil, err
	}
	if behind.Plain {
		sample.Color = v.opts.Color // a range is then the slice's, and not that of the lines' default colouring
	}
	c := &content{
		Caption: sample.Caption(), Thinned: sample.Thinned(), Flat: frame.Flat, Half: frame.Half(),
		Outline: frame.Outline(), Section: surface.Section, View: sample.View(v.view),
		Opening: slices.Index(sample.Colors(), sample.Color),
		Guides:  frame.Guides(), Labels: frame.Labels(), Core: frame.Core(), Polar: frame.Polar(),
		Reasons: reasonsOf(sample, v.tally), Sources: sample.Schema.Sources, RoughLengths: sample.RoughLengths(),
		Length: sample.LengthMeasure(), PlaceSteps: placeSteps,
		Light: v.opts.Light, EndsOnly: sample.Schema.Last, BothWays: sample.Schema.Direction == flow.Both,
	}
	c.LineWidth, c.DotWidth = sample.Thickness(frame.Flat)
	for a := range frame.Dimensions() {
		if frame.Flat {
			c.Gauges = append(c.Gauges, frame.Axes[a].Gauge())
		} else {
			c.Rulers = append(c.Rulers, frame.Axes[a].Ruler(max(int(2*rulerParts*c.Half[a]+0.5), 5)))
		}
	}

	lines := sample.ByRank() // a slow frame shows only the first
	out := newColumns(ctx)
	addLines(out, lines)
	c.addPoints(out, sample, lines)
	if behind.Plain {
		c.addPlainColoring(out, len(sample.Points))
	}
	addSurface(out, surface.Vertices, surface.Triangles)
	c.addBackdrop(out, behind)
	c.Columns, err = out.finish()
	return c, err
}

func reasonsOf(sample *scene.Sample, all scene.Tally) []reason {
	reasons, held := []reason{}, sample.Tally()
	for _, r := range slices.Sorted(maps.Keys(all)) {
		reasons = append(reasons, reason{Reason: r, Name: sample.ReasonName(r), Ends: all[r], Held: held[r]})
	}
	return reasons
}

func addLines(out *columns, lines []scene.Line) {
	out.add(len(lines), 0, func(i int) int64 { return int64(lines[i].Count) })
	out.add(len(lines), 1, func(i int) int64 { return lines[i].ID >> 32 })
	out.add(len(lines), 0, func(i int) int64 { return lines[i].ID & math.MaxUint32 })
	out.add(len(lines), 1, func(i int) int64 { return int64(math.Float32bits(lines[i].Length)) })
	out.add(len(lines), 0, func(i int) int64 { return int64(lines[i].Source) })
	for end := range 2 {
		out.add(len(lines), 0, func(i int) int64 { return int64(lines[i].Reasons[end]) })
	}
}

func (c *content) addPoints(out *columns, sample *scene.Sample, lines []scene.Line) {
	order := make([]int32, 0, len(sample.Points))
	for _, line := range lines {
		for i := range line.Count {
			order = append(order, int32(line.First+i))
		}
	}
	for a := range 3 {
		out.add(len(order), 2, func(i int) int64 { return quantize(sample.Points[order[i]][a]) })
	}
	out.add(len(order), 0, func(i int) int64 {
		if sample.Joined[order[i]] {
			return 1
		}
		return 0
	})
	c.addClock(out, sample, order)
	for _, name := range sample.Colors() {
		if out.err != nil {
			return
		}
		colored := sample.Coloring(name)
		out.add(len(order), 1, func(i int) int64 { return int64(colored.Tones[order[i]]) })
		c.Colorings = append(c.Colorings, c.coloringOf(name, colored.Legend))
	}
}

func addSurface(out *columns, vertices []scene.Point, triangles [][3]int32) {
	for a := range 3 {
		out.add(len(vertices), 1, func(i int) int64 { return quantize(vertices[i][a]) })
	}
	out.add(3*len(triangles), 1, func(i int) int64 { return int64(triangles[i/3][i%3]) })
}

func quantize(x float32) int64 { return int64(math.Round(float64(x) * placeSteps)) }
