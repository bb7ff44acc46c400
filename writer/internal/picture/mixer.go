package picture

import (
	"image/color"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// A mixer turns samples into colours.
type mixer struct {
	palettes [3]*scene.Palette
	theme    *theme
	fog      float32
	reach    float32 // no depth is further from 0 than about this
}

// A tint is a colour whose channels run up to 255 and are multiplied by its opacity a, which runs up to 1.
type tint struct{ r, g, b, a float32 }

func lit(c color.RGBA, light, gloss uint8) tint {
	share, white := float32(light)*(1.0/fullLight), float32(gloss)
	return tint{float32(c.R)*share + white, float32(c.G)*share + white, float32(c.B)*share + white, 1}
}

func (t tint) towards(u tint, fraction float32) tint {
	return tint{t.r + (u.r-t.r)*fraction, t.g + (u.g-t.g)*fraction, t.b + (u.b-t.b)*fraction, t.a + (u.a-t.a)*fraction}
}

// average returns the colour and the depth of the pixel whose first sample is at corner.
func (m *mixer) average(b *band, corner int) (color.RGBA, float32) {
	if s := b.fragments[corner]; b.meshFragments == nil && m.fog == 0 && s.gloss == 0 && b.uniform(corner) {
		if s.depth == farthest {
			return color.RGBA{}, farthest
		} else if s.light == fullLight {
			return m.palettes[s.palette][s.tone], s.depth / oversampling
		}
	}
	var sum tint
	var depths, solid float32
	for row := range oversampling {
		first := corner + row*b.width
		for i := first; i < first+oversampling; i++ {
			var t tint
			s := &b.fragments[i]
			if s.depth != farthest {
				t = lit(m.palettes[s.palette][s.tone], s.light, s.gloss)
				if s.palette != ofSlice { // whose colours must stay those of its bar
					t = t.towards(lit(m.theme.ground, fullLight, 0), m.fogAt(s.depth))
				}
				depths, solid = depths+s.depth, solid+1
			}
			if b.meshFragments != nil && b.meshFragments[i].opacity > 0 && b.meshFragments[i].depth < s.depth {
				t = m.blendMesh(t, b.meshFragments[i])
			}
			sum = tint{sum.r + t.r, sum.g + t.g, sum.b + t.b, sum.a + t.a}
		}
	}
	if sum.a == 0 {
		return color.RGBA{}, farthest
	}
	const share = 1.0 / (oversampling * oversampling)
	alpha := uint8(sum.a*share*255 + 0.5)
	channel := func(total float32) uint8 { return uint8(min(int32(total*share+0.5), int32(alpha))) }
	pixel := color.RGBA{R: channel(sum.r), G: channel(sum.g), B: channel(sum.b), A: alpha}
	if solid == 0 {
		return pixel, farthest
	}
	return pixel, depths / (solid * oversampling)
}

// uniform reports whether all samples of a pixel are the same, as most are in a flat picture.
func (b *band) uniform(corner int) bool {
	for row := range oversampling {
		for _, s := range b.fragments[corner+row*b.width:][:oversampling] {
			if s != b.fragments[corner] {
				return false
			}
		}
	}
	return true
}

func (m *mixer) fogAt(depth float32) float32 {
	if behind := depth/m.reach + 0.2; behind > 0 {
		return m.fog * behind
	}
	return 0
}

// blendMesh lays a mesh over what is behind it. It covers lines less than it covers the background.
func (m *mixer) blendMesh(behind tint, over meshFragment) tint {
	opacity := float32(over.opacity) / 255
	if behind.a > 0 {
		opacity *= 0.6
	}
	return behind.towards(lit(m.theme.mesh, over.light, 0), opacity)
}
