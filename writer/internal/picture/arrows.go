package picture

import (
	"iter"

	"github.com/golang/geo/r2"
)

// Lengths are pixels of the default size.
const (
	// Arrowheads are this far apart, unless one of a few lines would else have none.
	arrowSpacing = 84
	// arrowRest is the least way along a line to its next head, which leaves room for those of its neighbours.
	arrowRest = 260
	// arrowPace is the distance between the places that are tried.
	arrowPace = 2.5
	// An arrowhead is this long, and so many widths of its line more.
	arrowLength, arrowWidths = 8, 2.6
)

// An arrow is an arrowhead whose middle is a knot.
type arrow struct {
	knot
	along r2.Point // to its tip
}

// arrows show which way the flow goes. They are drawn as the tubes are.
type arrows struct {
	tubes *tubes
	heads bins[arrow]
}

// placeArrows scatters arrowheads evenly over strands, whose knots are evenly paced.
func (t *tracery) placeArrows(strands iter.Seq[strand], tubes *tubes) *arrows {
	const (
		spacingCells = 16
		touching     = 4 // cells within which two heads could collide
	)
	cell := arrowSpacing * t.pixel / spacingCells
	a, length := &arrows{tubes: tubes}, arrowLength*t.pixel+arrowWidths*2*tubes.tube
	nearness := newRaster[uint8](t.box, cell) // 1 within the spacing of a head, and 2 where they would touch
	discs := [...][]int{1: nearness.disc(spacingCells), 2: nearness.disc(touching)}
	// try puts a head on knot i if it is no nearer to others than allowed, and the line is about straight there.
	try := func(knots []knot, i, half int, allowed uint8) bool {
		at := nearness.index(&knots[i])
		if nearness.cells[at] > allowed || i < half || i+half >= len(knots) {
			return false
		}
		tail, tip := &knots[i-half], &knots[i+half]
		chord := tail.distance(tip)
		if chord < 0.8*length || chord < 0.97*(tail.distance(&knots[i])+knots[i].distance(tip)) {
			return false
		}
		along := r2.Point{X: float64(tip.x - tail.x), Y: float64(tip.y - tail.y)}.Mul(float64(length / 2 / chord))
		a.heads.add(arrow{knots[i], along}, knots[i].y-length, knots[i].y+length)
		for near, disc := range discs {
			for _, offset := range disc {
				nearness.cells[at+offset] = max(nearness.cells[at+offset], uint8(near))
			}
		}
		return true
	}
	for s := range strands {
		count, placed := len(s.knots), false
		if count < 3 {
			continue
		}
		pace := max(s.knots[0].distance(&s.knots[1]), t.pixel)
		half := int(length/2/pace) + 1
		// The first try is somewhere in the middle third, so that the heads of a rake do not stand in a row.
		first := count/3 + s.line*37%100*count/300
		for i := 0; i < count; i++ {
			if try(s.knots, (first+i)%count, half, 0) {
				placed, i = true, i+int(arrowRest*t.pixel/pace)
			}
		}
		for i := 0; len(t.lines) <= fewLines && !placed && i < count; i++ {
			placed = try(s.knots, (first+i)%count, half, 1)
		}
	}
	return a
}

func (a *arrows) draw(b *band) {
	for _, head := range a.heads.in(b) {
		size := head.along.Norm()
		head.fill(b, 1+2.2*float64(a.tubes.casing)/size, a.tubes.casingAt(head.depth))
		head.fill(b, 1, fragment{depth: head.depth - 2*a.tubes.tube, tone: head.tone, light: fullLight})
	}
}

// fill draws the head at a scale. Its back is notched, so that it reads one way even when it is small.
func (h *arrow) fill(b *band, scale float64, with fragment) {
	middle, along := r2.Point{X: float64(h.x), Y: float64(h.y)}, h.along.Mul(scale)
	tip, notch := middle.Add(along.Mul(1.1)), middle.Sub(along.Mul(0.55))
	for _, side := range [2]float64{-0.7, 0.7} {
		barb := middle.Sub(along.Mul(0.9)).Add(along.Ortho().Mul(side))
		fillTriangle([3]r2.Point{tip, notch, barb}, b.width, b.top, b.top+bandSamples, func(x, y int, _ [3]float64) {
			if s := &b.fragments[(y-b.top)*b.width+x]; with.depth < s.depth {
				*s = with
			}
		})
	}
}
