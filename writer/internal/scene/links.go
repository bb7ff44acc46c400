package scene

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// mostLinks is the most links that a legend names.
const mostLinks = 14

// A Footing is the surface from which lines are called open or closed, such as the photosphere.
type Footing struct {
	name  string
	shell bool // it is the inner sphere of a shell
	plain bool // the geometry leaves no doubt. Else it only settles colours.
}

// FootingOf returns the footing of a map: the inner sphere of a shell, the face of a box on which the lattice lies,
// or the only solid.
func FootingOf(lattice, field flow.Grid, solids []string) Footing {
	if field.Coordinates == flow.Spherical && field.Axes[0].N > 1 && field.Axes[0].Bounds().Lo > 0 {
		return Footing{name: flow.FaceXMin.String(), shell: true, plain: true}
	}
	for a := 2; a >= 0 && field.Coordinates == flow.Cartesian && field.Points == nil; a-- {
		axis := field.Axes[a]
		if lattice.Axes[a].N > 1 || axis.N < 2 || lattice.Directions != field.Directions {
			continue
		}
		for side, end := range [2]float64{axis.Bounds().Lo, axis.Bounds().Hi} {
			if math.Abs(lattice.Axes[a].At(0)-end) <= 0.51*axis.MinWidth() {
				return Footing{name: (flow.FaceXMin + flow.Face(2*a+side)).String(), plain: true}
			}
		}
	}
	if len(solids) == 1 {
		return Footing{name: solids[0], plain: true}
	}
	return Footing{name: flow.FaceZMin.String()}
}

// faces lists the faces of the domain, the one opposite the footing first.
func (f Footing) faces() (names []string) {
	for face := flow.FaceZMax; face >= flow.FaceXMin; face-- {
		if name := face.String(); name != f.name && len(f.name) == 2 && name[0] == f.name[0] {
			names = slices.Insert(names, 0, name)
		} else if name != f.name {
			names = append(names, name)
		}
	}
	return names
}

// classify returns the field's words for a link, if it has any, and its tone, if it has one of its own.
func (f Footing) classify(link flow.Link) (words string, tone Tone, own bool) {
	both := func(end string) bool { return link.Backward == end && link.Forward == end }
	faces := f.faces()
	outward, inward := slices.Index(faces, link.Forward), slices.Index(faces, link.Backward)
	switch {
	case both(flow.StopOutside.String()) || both(flow.StopMasked.String()):
		return "no value", NoTone, true
	case both(f.name):
		words, tone = "closed", closedTone
	case link.Backward == f.name && outward >= 0:
		words, tone = f.open(outward, "outward"), outwardTones+Tone(outward)
	case link.Forward == f.name && inward >= 0:
		words, tone = f.open(inward, "inward"), inwardTones+Tone(inward)
	case f.shell && both(faces[0]):
		words, tone = "disconnected", disconnectedTone
	default:
		return "", 0, false
	}
	if !f.plain {
		words = ""
	}
	return words, tone, true
}

// open returns the words for a line between the footing and one of the faces.
func (f Footing) open(face int, way string) string {
	switch {
	case !f.shell:
		return "open"
	case face == 0:
		return "open, " + way
	}
	return "" // it leaves through the side of a wedge, and may well come down again
}

// NewLinkScale returns the scale of values that index links, or are NaN. The commonest links have a colour each,
// which follows from their spelling unless two want the same.
func NewLinkScale(values []float32, links []flow.Link, footing Footing) *Scale {
	counts, missing := make([]int, len(links)), false
	for _, value := range values {
		if finite(value) {
			counts[int(value)]++
		} else {
			missing = true
		}
	}
	var present []int
	for link, count := range counts {
		if count > 0 {
			present = append(present, link)
		}
	}
	slices.SortFunc(present, func(a, b int) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(links[a].String(), links[b].String()))
	})
	s := blankScale("link (backward/forward)", linkPalette(), missing)
	s.categories = slices.Repeat([]Tone{otherTone}, len(links))
	var keys []Key
	for _, link := range present[:min(len(present), mostLinks)] {
		name := links[link].String()
		words, tone, own := footing.classify(links[link])
		if !own {
			tone = spareTone(name, keys)
		}
		key := Key{tone, name}
		if words != "" {
			key.Label = words + "  (" + name + ")"
		}
		s.categories[link], keys = tone, append(keys, key)
	}
	slices.SortFunc(keys, func(a, b Key) int { return cmp.Compare(a.Tone, b.Tone) })
	if rest := len(present) - len(keys); rest > 0 {
		keys = append(keys, Key{otherTone, fmt.Sprintf("other (%d more)", rest)})
	}
	s.Keys = append(keys, s.Keys...)
	return s
}

// spareTone returns the tone that a link's spelling picks, or the next that is not taken.
func spareTone(link string, taken []Key) Tone {
	for n := uint64(crc32.ChecksumIEEE([]byte(link))); ; n++ {
		tone := spareTones + Tone(n%uint64(len(spareLinks)))
		if !slices.ContainsFunc(taken, func(key Key) bool { return key.Tone == tone }) {
			return tone
		}
	}
}
