package picture

import (
	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	// mostFacets along a side of a sheet leaves each about a pixel wide.
	mostFacets = 1024
	// behindLines is the depth of a sheet in a flat picture.
	behindLines = 1e8
	// veilOpacity is that of land in a volume, through which lines must show.
	veilOpacity = 95
	// borderOpacity is the share of a mesh's opacity that the border of a masked region has.
	borderOpacity = 0.4
)

// The palettes of fragments.
const (
	ofLegend uint8 = iota
	ofSlice
	ofCauses
)

// legendWith returns the legend of lines with that of their backdrop, and a key for its land.
func legendWith(lines scene.Legend, behind *scene.Backdrop, flat, light bool) *scene.Legend {
	if behind.Plain {
		lines = *behind.Legend
	} else {
		lines.Next = behind.Legend
	}
	if behind.Missing == "" {
		return &lines
	}
	paint, theme := scene.LandColor(light), themeOf(light)
	if !flat || len(behind.Body.Triangles) > 0 {
		t := lit(theme.pane, fullLight, 0).towards(lit(theme.mesh, fullLight, 0), veilOpacity/255.0)
		paint = grey(uint8(t.r), uint8(t.g), uint8(t.b))
	}
	lines.AddKey(behind.Missing, paint)
	return &lines
}

func themeOf(light bool) *theme {
	if light {
		return &lightTheme
	}
	return &darkTheme
}

// projectBackdrop readies a backdrop to be drawn, and gives the figure its colours.
func (f *figure) projectBackdrop(behind *scene.Backdrop, flat bool) (shapes []shape) {
	if behind.Legend != nil {
		f.palettes[ofSlice] = behind.Legend.On(f.theme == &lightTheme).Palette
	}
	if behind.Plain {
		f.palettes[ofLegend] = plainPalette(f.theme, flat)
	}
	for _, sheet := range behind.Sheets {
		shapes = append(shapes, newBackSheet(sheet, f.camera, f.frame, flat))
	}
	body := projectSurface(f.camera, behind.Body, false)
	body.opacity = borderOpacity
	return append(shapes, body)
}

// plainPalette has the one colour of lines on a slice. In a volume they also pass before the ground, and are shaded.
func plainPalette(t *theme, flat bool) *scene.Palette {
	paint := t.text
	if !flat && t == &lightTheme {
		paint = grey(92, 99, 114)
	} else if !flat {
		paint = t.mesh
	}
	var palette scene.Palette
	for tone := range palette {
		palette[tone] = paint
	}
	return &palette
}

// A backSheet is a sheet of a backdrop, as seen by a camera.
type backSheet struct {
	*scene.Sheet
	camera    camera
	flat      bool
	limits    scene.Point // of the box
	corners   []r3.Vector // in samples
	triangles bins[int32]
}

func newBackSheet(sheet *scene.Sheet, view camera, frame *scene.Frame, flat bool) *backSheet {
	s := &backSheet{Sheet: sheet, camera: view, flat: flat, corners: make([]r3.Vector, len(sheet.Vertices))}
	for a, half := range frame.Half() {
		s.limits[a] = half + 1e-5
	}
	for i, vertex := range sheet.Vertices {
		s.corners[i] = view.project(vertex).Mul(oversampling)
	}
	for i, t := range sheet.Triangles {
		if s.reachesBox(t) {
			a, b, c := s.corners[t[0]].Y, s.corners[t[1]].Y, s.corners[t[2]].Y
			s.triangles.add(int32(i), float32(min(a, b, c)), float32(max(a, b, c)))
		}
	}
	return s
}

func (s *backSheet) reachesBox(t [3]int32) bool {
	for a, limit := range s.limits {
		p, q, r := s.Vertices[t[0]][a], s.Vertices[t[1]][a], s.Vertices[t[2]][a]
		if !(min(p, q, r) <= limit && max(p, q, r) >= -limit) {
			return false
		}
	}
	return true
}

func (s *backSheet) draw(b *band) {
	for _, index := range s.triangles.in(b) {
		var corners [3]r2.Point
		var depths, nearness [3]float64
		var vertices [3]scene.Point
		var places [3][2]float32
		for i, v := range s.Triangles[index] {
			at := s.corners[v]
			corners[i], depths[i], vertices[i], places[i] = r2.Point{X: at.X, Y: at.Y}, at.Z, s.Vertices[v], s.Places[v]
			nearness[i] = s.camera.magnification(at.Z / oversampling)
		}
		fillTriangle(corners, b.width, b.top, b.top+bandSamples, func(x, y int, weights [3]float64) {
			p, q, r := weights[0]*nearness[0], weights[1]*nearness[1], weights[2]*nearness[2]
			second, third := float32(q/(p+q+r)), float32(r/(p+q+r))
			mix := func(a, b, c float32) float32 { return a + (b-a)*second + (c-a)*third }
			for a, limit := range s.limits {
				if abs(mix(vertices[0][a], vertices[1][a], vertices[2][a])) > limit {
					return
				}
			}
			depth := float32(weights[0]*depths[0] + weights[1]*depths[1] + weights[2]*depths[2])
			if s.flat {
				depth = behindLines
			}
			s.paint(b, (y-b.top)*b.width+x, depth,
				mix(places[0][0], places[1][0], places[2][0])*float32(s.Width),
				mix(places[0][1], places[1][1], places[2][1])*float32(s.Height))
		})
	}
}

// paint gives a sample of a band what the sheet has at a place, which is counted in its own samples.
func (s *backSheet) paint(b *band, at int, depth, u, v float32) {
	nearest := min(max(int(v), 0), s.Height-1)*s.Width + min(max(int(u), 0), s.Width-1)
	switch cover := s.Covers[nearest]; {
	case depth >= b.fragments[at].depth:
	case cover == scene.Valued && s.Tones != nil:
		b.fragments[at] = fragment{depth: depth, tone: s.blend(u, v, nearest), light: fullLight, palette: ofSlice}
	case cover == scene.Land && s.flat:
		const land = scene.Tone(backdrop.Missing)
		b.fragments[at] = fragment{depth: depth, tone: land, light: fullLight, palette: ofCauses}
	case cover == scene.Land:
		b.veil(at, meshFragment{depth: depth, light: fullLight, opacity: veilOpacity})
	}
}

// blend interpolates the tones. Beside a sample that has none, it takes the nearest.
func (s *backSheet) blend(u, v float32, nearest int) scene.Tone {
	u, v = min(max(u-0.5, 0), float32(s.Width-1)), min(max(v-0.5, 0), float32(s.Height-1))
	column, row := int(u), int(v)
	below, above, next := s.Tones[row*s.Width:], s.Tones[min(row+1, s.Height-1)*s.Width:], min(column+1, s.Width-1)
	a, b, c, d := below[column], below[next], above[column], above[next]
	if max(a, b, c, d) == scene.NoTone {
		return s.Tones[nearest]
	}
	u, v = u-float32(column), v-float32(row)
	low, high := float32(a)+(float32(b)-float32(a))*u, float32(c)+(float32(d)-float32(c))*u
	return scene.Tone(low + (high-low)*v + 0.5)
}
