package scene

import (
	"image/color"
	"math"
)

// A Tone is an index into a Palette.
type Tone = uint8

const (
	// TopTone is the tone of the greatest value; that of the least is 0.
	TopTone Tone = 254
	// NoTone is the tone of a missing value.
	NoTone Tone = 255
)

// A Palette gives each tone its colour.
type Palette [256]color.RGBA

// viridis holds evenly spaced samples of the perceptually uniform colour map of that name, which
// Nathaniel Smith, Stéfan van der Walt and Eric Firing made for Matplotlib and released under CC0.
// It colours areas. Its darkest sixteenth is left out, since that vanishes on a dark ground.
var viridis = []uint32{
	0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26818e, 0x21908c,
	0x1f9f88, 0x28ae80, 0x3ebc74, 0x5dc963, 0x82d34c, 0xabdc32, 0xd5e21a, 0xfde725,
}

// onDark and onLight colour lines by a value. They grow lighter all the way, and stay clear of their ground,
// since a thin line needs more contrast than an area does.
var (
	onDark  = []uint32{0x7f52cc, 0x626fdd, 0x3f8bd8, 0x25a3c2, 0x22b7a0, 0x4cc97a, 0x8bd74f, 0xc9e032, 0xfdea3a}
	onLight = []uint32{0x140c52, 0x34168c, 0x62189f, 0x8f1c96, 0xb52677, 0xd13a4e, 0xdb5820, 0xce7a00}
)

// stopColors are in the order of flow.Stop, from StopSteps on. The commonest reasons have Okabe and Ito's colours.
var stopColors = []uint32{
	0xe69f00, 0xf0e442, 0xa5dc8c, 0x56b4e9, // steps, time, length, boundary
	0xcc79a7, 0xe0561a, 0xa87850, 0x009e73, // stagnant, masked, outside, closed
	0xe8e8e8, 0xf4b8b0, 0x6fe3d8, 0x9b7bf0, // surface, folded, crossings, crowded
}

// meshColors are for the ends on each mesh, in the order of the meshes.
var meshColors = []uint32{0xff4d6d, 0x4f74ff, 0x7bd400, 0xe85cf0, 0x00c2b8, 0xc9b287, 0xb8c4ff, 0x8f9a2e}

// distinct colours categories. The first seven are those of Masataka Okabe and Kei Ito's palette,
// which people with any common colour blindness can tell apart.
var distinct = []uint32{
	0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00,
	0x0072b2, 0x9b7bf0, 0xa5dc8c, 0x9c6b4a, 0xf4b8b0, 0x6fe3d8,
}

// wheel goes once round the hues, at a lightness that shows on a dark ground and on a light one.
var wheel = []uint32{
	0xff5a5a, 0xff9038, 0xf5c932, 0xa6d83c, 0x3fce6e, 0x2fd4c4, 0x3fb0ff, 0x6f86ff, 0xb078ff, 0xf56ad2, 0xff5a5a,
}

const missingGrey = 0x7c8088

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// ramp returns the palette that runs through evenly spaced colours.
func ramp(stops []uint32) *Palette {
	palette := &Palette{NoTone: rgb(missingGrey)}
	for tone := range int(NoTone) {
		at := float64(tone*(len(stops)-1)) / float64(TopTone)
		below := min(int(at), len(stops)-2)
		from, to := rgb(stops[below]), rgb(stops[below+1])
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(at-float64(below)) + 0.5) }
		palette[tone] = color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
	}
	return palette
}

// listed returns the palette whose first tones have these colours.
func listed(colors []uint32) *Palette {
	palette := &Palette{NoTone: rgb(missingGrey)}
	for tone, hex := range colors {
		palette[tone] = rgb(hex)
	}
	return palette
}

// Luminance returns the relative luminance of an sRGB colour, from 0 to 1.
func Luminance(c color.RGBA) float64 {
	linear := func(channel uint8) float64 {
		if channel <= 10 {
			return float64(channel) / 255 / 12.92
		}
		return math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// forPaper returns the palette with its light colours deepened until they show on a white ground.
func (p *Palette) forPaper() *Palette {
	deep := *p
	for tone, c := range deep {
		lightest := 0.27 // gives a contrast of 3
		if Luminance(c) > 0.6 {
			lightest = 0.12 // else yellow would become the same as orange
		}
		for Luminance(c) > lightest {
			white := min(c.R, c.G, c.B) / 16 // taking it out keeps the hue vivid
			deepen := func(channel uint8) uint8 { return channel - channel/48 - white }
			c.R, c.G, c.B = deepen(c.R), deepen(c.G), deepen(c.B)
		}
		deep[tone] = c
	}
	return &deep
}

// divergingPalette runs from blue to red. Its middle is near the ground's colour, and its ends are far from it.
func divergingPalette(light bool) *Palette {
	if light {
		return ramp([]uint32{
			0x081d58, 0x123f8c, 0x1f63b5, 0x4189cc, 0x74addd, 0xb1d2ec, 0xfafafa,
			0xf9c9b2, 0xf29a77, 0xe26547, 0xc5302b, 0x951221, 0x5a0618,
		})
	}
	return ramp([]uint32{
		0xe2f8ff, 0x92dafc, 0x4bb2f4, 0x2884da, 0x205aa6, 0x1b3562, 0x141418,
		0x5a2020, 0x9c2e26, 0xd64e27, 0xf5873a, 0xfdc16e, 0xfff3c8,
	})
}

// glowingPalette runs from near the ground's colour to far from it.
func glowingPalette(light bool) *Palette {
	if light {
		return ramp([]uint32{0xffffff, 0xfdeab4, 0xfbbf72, 0xf28650, 0xd64d57, 0x9f2a6e, 0x5a1873, 0x170b38})
	}
	return ramp([]uint32{0x08070f, 0x28124f, 0x66197a, 0xa82e72, 0xe2524f, 0xf9923c, 0xfdd069, 0xfffbdc})
}

// The tones of links. Outward ones are warm and inward ones cool, as is the sign of the field at their feet.
const (
	closedTone       Tone = 0
	outwardTones     Tone = 1 // one for each face
	inwardTones      Tone = 7
	disconnectedTone Tone = 13
	otherTone        Tone = 14
	spareTones       Tone = 15
)

// spareLinks are for the links that have no tone of their own. There are at least mostLinks.
var spareLinks = []uint32{
	0x2e9e5b, 0xb765c9, 0xa3c93a, 0x7a5230, 0x8fdcab, 0x6b2d7b, 0x6f7a1e,
	0xe0b3ee, 0x17603f, 0xb08d57, 0xd631b0, 0x55d43f, 0x4f3f4a, 0xd8f0a0,
}

func linkPalette() *Palette {
	return listed(append([]uint32{
		0xddd6c1,
		0xd6402f, 0xf28e2b, 0x992033, 0xf4a0a0, 0xb85c12, 0xe8608c,
		0x2b6fc4, 0x62b8ec, 0x243f8f, 0x9aa0f0, 0x168a9c, 0x6fdcd8,
		0xf2cb2e, 0x3c414d,
	}, spareLinks...))
}
