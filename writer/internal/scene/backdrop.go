package scene

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
)

// The colours of slices, for a dark ground and a light one. They stay clear of the lines, which are white on the first
// and black on the second, or else have colours of their own.
var (
	risingSlice = [2][]uint32{
		{0x1c1240, 0x3a2a7a, 0x325391, 0x21798c, 0x289c74, 0x6bb041, 0xb9b322},
		{0x8577cf, 0x6a95d9, 0x55b1d0, 0x5cc9b0, 0x8fdb8a, 0xcbe873, 0xfdf07a},
	}
	signedSlice = [2][]uint32{
		{0x55b0f0, 0x2c7fd0, 0x1f4a85, 0x17181d, 0x7c2a24, 0xc4452a, 0xf08a42},
		{0x3d7fcb, 0x77abdf, 0xbcd7ef, 0xfafafa, 0xf9cdb8, 0xf0987a, 0xdb5a42},
	}
	greySlice = [2][]uint32{{0x11141b, 0x6d7380}, {0xffffff, 0x8d939e}}
)

// A Backdrop is what is drawn behind the lines of a sample.
type Backdrop struct {
	Sheets []*Sheet
	// Body is the border of what is missing in a volume, to be drawn faintly. It is never nil.
	Body *Surface
	// Missing names the places that are so, or is empty if none is drawn.
	Missing string
	// Legend explains the tones of the sheets. It is nil unless one is a slice.
	Legend *Legend
	// Plain says that the colours are the slice's alone, and the lines are to be of one that stands out.
	Plain bool
}

// LandColor returns the colour of missing places, on a light ground or a dark one.
func LandColor(light bool) color.RGBA { return CausePalette(light)[backdrop.Missing] }

// GreySlice returns the palette of a slice beside lines that have colours of their own.
func GreySlice(light bool) *Palette {
	return Legend{Palette: ramp(greySlice[0]), LightPalette: ramp(greySlice[1])}.On(light).Palette
}

// CausePalette has a quiet colour for each cause of no value.
func CausePalette(light bool) *Palette {
	if light {
		return listed([]uint32{missingGrey, 0xd9d2c3, 0xffffff, 0xa8967c, 0xaab4c4, 0x5f6670})
	}
	return listed([]uint32{missingGrey, 0x4b473f, 0x0d1017, 0xa08d70, 0xaab4c4, 0xe4e7ec})
}

// AddKey explains a colour that is none of the palette's. It changes no copy of the legend.
func (l *Legend) AddKey(label string, paint color.RGBA) {
	if !l.Bar && len(l.Keys) == 0 {
		l.Title = "" // it would seem to head this key
	}
	paints := map[int]color.RGBA{len(l.Keys): paint}
	maps.Copy(paints, l.Paints)
	l.Keys, l.Paints = append(slices.Clip(l.Keys), Key{Label: label}), paints
}

// SetBackdrop replaces that of the lines' schema. It must come after the first Add.
func (s *Sampler) SetBackdrop(text flow.Backdrop) {
	if schema := s.sample.Schema; schema != nil {
		s.sample.Schema = new(*schema)
		s.sample.Schema.Backdrop = text
	}
}

// Backdrop places that of the lines in the scene, with at most so many facets along the side of a sheet.
// Asked is the colouring that the user named, if any. From then on, the Caption names a slice.
func (s *Sample) Backdrop(asked string, facets int) (*Backdrop, error) {
	given, err := backdrop.Decode(s.Schema.Backdrop)
	if err != nil {
		return nil, err
	}
	b, land, slice := &Backdrop{Body: &Surface{}}, given.Land, given.Slice
	switch faced := s.IsSection() && s.cut.faced; {
	case faced && slice != nil && !s.cut.holds(slice):
		return nil, fmt.Errorf("the picture faces the section %v, so it cannot show a slice at %s; "+
			"give -slice the same plane, or give a -view", s.cut, s.placeOf(slice.Axis, slice.Value))
	case faced:
		land = given.Section
	case given.Body != nil:
		b.Body = s.border(given.Body)
	}
	if slice != nil {
		sheet := s.sheet(slice.Sheet, facets)
		if given.Body != nil && !s.Frame.Flat {
			sheet.clearLand() // round a vessel it would be most of the plane
		}
		s.upright = slice.Axis != 2
		b.Plain = asked == "" || asked == slice.Name
		b.Sheets, b.Legend, s.preface = []*Sheet{sheet}, s.colorSlice(sheet, slice, b.Plain), s.sliceCaption(slice)
	}
	// The land of two levels would run together.
	if land != nil && (slice == nil || !s.Frame.Flat && (slice.Axis != 2 || !b.Sheets[0].hasLand())) {
		b.Sheets = append(b.Sheets, s.sheet(land, facets))
	}
	for _, sheet := range b.Sheets {
		if sheet.hasLand() {
			b.Missing = given.Missing
		}
	}
	if len(b.Body.Triangles) > 0 {
		b.Missing = "border of the masked region"
	}
	return b, nil
}

// holds reports whether a slice lies in the section.
func (c *cut) holds(slice *backdrop.Slice) bool {
	a, value, err := backdrop.PlaceSlice(c.schema.Grid, *c.schema.Section)
	return err == nil && a == slice.Axis && value == slice.Value
}

func (s *Sample) placeOf(a int, value float64) string {
	return PlaceOf(&s.Schema.Grid, s.Schema.Units, a, value)
}

func (s *Sample) sliceCaption(slice *backdrop.Slice) string {
	caption := "Slice of " + slice.Name
	if !s.Frame.Flat {
		caption += " at " + s.placeOf(slice.Axis, slice.Value)
	}
	if s.Schema.Pathlines {
		caption += " when the lines start"
	}
	return caption + ". "
}

// colorSlice gives a sheet its tones. Beside lines that have colours of their own, those are greys.
func (s *Sample) colorSlice(sheet *Sheet, slice *backdrop.Slice, plain bool) *Legend {
	values := slice.Values()
	scale := newScale(s.measureOfSlice(slice.Name), values, 0, true)
	span := s.fixed
	if !plain {
		span = nil
	}
	if top := greatest(values, outlierShare); plain && span == nil && scale.Bar && isSigned(slice.Name) && top > 0 {
		span = &r1.Interval{Lo: -top, Hi: top}
	}
	_ = scale.Fix(span) // it has no categories
	stops := risingSlice
	if !plain {
		stops = greySlice
	} else if span != nil && span.Lo == -span.Hi {
		stops = signedSlice
	}
	scale.Palette, scale.LightPalette = ramp(stops[0]), ramp(stops[1])
	sheet.Tones = make([]Tone, len(values))
	for i, value := range values {
		if sheet.Tones[i] = scale.Tone(value); sheet.Tones[i] == NoTone && sheet.Covers[i] == Valued {
			sheet.Covers[i] = Clear
		}
	}
	if len(scale.Keys) > 0 && scale.Keys[len(scale.Keys)-1].Tone == NoTone { // such places are land, or are left clear
		scale.Keys = scale.Keys[:len(scale.Keys)-1]
	}
	return &scale.Legend
}

// isSigned reports whether a colouring is a component of a vector, whose sign is a direction.
func isSigned(name string) bool {
	return strings.HasPrefix(name, "velocity.") || strings.HasPrefix(name, "vorticity.")
}

// measureOfSlice is the measure that lines would have for a colouring, had they carried it.
func (s *Sample) measureOfSlice(name string) Measure {
	schema, attribute := *s.Schema, flow.Attribute{Name: name, Components: 1}
	if vector, _, _ := strings.Cut(name, "."); vector == "velocity" || vector == "vorticity" {
		attribute = flow.Attribute{Name: vector, Components: 3}
	}
	schema.Attributes = []flow.Attribute{attribute}
	for _, c := range channelsOf(&schema) {
		if c.name == name {
			return c.measure(&schema)
		}
	}
	return measureOf(name, "")
}
