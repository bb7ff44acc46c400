package scene

import "image/color"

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
// Its darkest sixteenth is left out, since shaded lines of that colour vanish on a dark ground.
var viridis = []uint32{
	0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26818e, 0x21908c,
	0x1f9f88, 0x28ae80, 0x3ebc74, 0x5dc963, 0x82d34c, 0xabdc32, 0xd5e21a, 0xfde725,
}

// distinct colours categories. The first seven are those of Masataka Okabe and Kei Ito's palette,
// which people with any common colour blindness can tell apart.
var distinct = []uint32{
	0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00,
	0x0072b2, 0x9b7bf0, 0xa5dc8c, 0x9c6b4a, 0xf4b8b0, 0x6fe3d8,
}

const missingGrey = 0x7c8088

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func continuousPalette() *Palette {
	palette := &Palette{NoTone: rgb(missingGrey)}
	for tone := range int(NoTone) {
		at := float64(tone*(len(viridis)-1)) / float64(TopTone)
		below := min(int(at), len(viridis)-2)
		from, to := rgb(viridis[below]), rgb(viridis[below+1])
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(at-float64(below)) + 0.5) }
		palette[tone] = color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
	}
	return palette
}

func categoryPalette() *Palette {
	palette := &Palette{NoTone: rgb(missingGrey)}
	for tone, hex := range distinct {
		palette[tone] = rgb(hex)
	}
	return palette
}
