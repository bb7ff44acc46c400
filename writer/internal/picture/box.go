package picture

import (
	"image"
	"math"

	"github.com/golang/geo/r2"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	tickLength = 8
	tickGap    = 7   // between a tick, its number and the axis's title
	tickPitch  = 85  // the least distance between ticks
	mostParts  = 10  // into which ticks cut an axis
	shortAxis  = 24  // an axis that looks shorter than this is not labelled
	longTitle  = 2.5 // a title wider than this many times its height is turned to run along an upright axis
)

// A ruler is the labelling of one axis, in pixels.
type ruler struct {
	ticks  []scene.Tick
	marks  [][2]r2.Point
	labels []label
}

// An edge is one of the box's twelve.
type edge struct {
	axis int
	ends [2]scene.Point
	seen int // how many of its two faces are seen from outside: 0 at the back, 1 on the outline, 2 in front
}

// corner returns a corner of the box. Bit a of the index picks the end of axis a.
func (f *figure) corner(index int) scene.Point {
	corner := f.frame.Half()
	for a := range corner {
		if index>>a&1 == 0 {
			corner[a] = -corner[a]
		}
	}
	return corner
}

func (f *figure) edges() []edge {
	var edges []edge
	for a := range f.frame.Dimensions() {
		for index := range 1 << f.frame.Dimensions() {
			if index>>a&1 == 1 {
				continue
			}
			e := edge{axis: a, ends: [2]scene.Point{f.corner(index), f.corner(index | 1<<a)}}
			for _, other := range []int{(a + 1) % 3, (a + 2) % 3} {
				if f.camera.faces(other, e.ends[0][other]) {
					e.seen++
				}
			}
			if f.frame.Flat {
				e.seen = 1
			}
			edges = append(edges, e)
		}
	}
	return edges
}

// placeRulers labels each axis on the edge of the box's outline that is lowest, or for an upright one, leftmost.
func (f *figure) placeRulers() {
	f.rulers = [4]ruler{}
	best := [3]float64{math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	var taken []label
	var chosen [3]*edge
	for _, e := range f.edges() {
		from, to := f.camera.pixel(e.ends[0]), f.camera.pixel(e.ends[1])
		along, middle := to.Sub(from), from.Add(to).Mul(0.5)
		merit := middle.Y
		if e.axis == 2 || math.Abs(along.Y) > 4*math.Abs(along.X) {
			merit = -middle.X
		}
		if e.seen == 1 && along.Norm() > shortAxis*f.unit && merit > best[e.axis] {
			best[e.axis], chosen[e.axis] = merit, &e
		}
	}
	for a, e := range chosen {
		if e != nil && f.frame.Axes[a].Ruler(mostParts).Title != "" {
			f.rulers[a] = f.placeRuler(*e, taken)
			taken = append(taken, f.rulers[a].labels...)
		}
	}
	for _, named := range f.frame.Labels() {
		at := f.camera.pixel(named.At)
		outward := f.camera.pixel(named.Beside).Sub(at).Normalize()
		l := label{style: f.numbers, text: named.Text}.beside(at.Add(outward.Mul(tickGap*f.unit)), outward)
		if l.plated = true; !collides(l, taken) {
			f.rulers[3].labels, taken = append(f.rulers[3].labels, l), append(taken, l)
		}
	}
}

// placeRuler labels an edge, without the numbers that would run into labels that are taken already.
func (f *figure) placeRuler(e edge, taken []label) ruler {
	from, to := f.camera.pixel(e.ends[0]), f.camera.pixel(e.ends[1])
	middle, outward := from.Add(to).Mul(0.5), to.Sub(from).Ortho().Normalize()
	if outward.Dot(middle.Sub(f.camera.center)) < 0 {
		outward = outward.Mul(-1)
	}
	marked := f.chooseTicks(e.axis, to.Sub(from))
	r, reach := ruler{ticks: marked.Ticks}, 0.0
	for _, tick := range marked.Ticks {
		point := e.ends[0]
		point[e.axis] = float32(tick.At)
		at := f.camera.pixel(point)
		r.marks = append(r.marks, [2]r2.Point{at, at.Add(outward.Mul(tickLength * f.unit))})
		anchor := at.Add(outward.Mul((tickLength + tickGap) * f.unit))
		number := label{style: f.numbers, text: tick.Label}.beside(anchor, outward)
		if !collides(number, taken) && !collides(number, r.labels) {
			r.labels, reach = append(r.labels, number), max(reach, 2*number.reach(outward))
		}
	}
	title := label{style: f.titles, text: marked.Title}
	title.upright = math.Abs(outward.X) > 0.9 && title.size().X > longTitle*f.titles.size
	r.labels = append(r.labels, title.beside(middle.Add(outward.Mul(reach+(tickLength+2.5*tickGap)*f.unit)), outward))
	return r
}

// chooseTicks returns as many ticks as have room for their numbers, on an axis that runs along this many pixels.
func (f *figure) chooseTicks(a int, along r2.Point) scene.Ruler {
	axis, length := &f.frame.Axes[a], along.Norm()
	pitch := tickPitch * f.unit
	if math.Abs(along.Y) > 4*math.Abs(along.X) {
		pitch *= 0.6 // numbers that stand above each other need less room
	}
	parts := min(max(int(length/pitch), 3), mostParts)
	for {
		marked, widest := axis.Ruler(parts), 0.0
		for _, tick := range marked.Ticks {
			widest = max(widest, f.numbers.width(tick.Label))
		}
		if len(marked.Ticks) < 2 {
			return axis.Ruler(parts + 2)
		}
		pitch := along.Mul(1 / float64(len(marked.Ticks)))
		if parts <= 3 || math.Abs(pitch.X) > widest+f.numbers.size || math.Abs(pitch.Y) > 1.3*f.numbers.size {
			return marked
		}
		parts--
	}
}

func collides(l label, others []label) bool {
	for _, other := range others {
		if l.bounds().ExpandedByMargin(l.style.size / 8).Intersects(other.bounds()) {
			return true
		}
	}
	return false
}

// drawBack draws the faces behind the content, ruled at the ticks, and their edges.
func (f *figure) drawBack(c canvas) {
	for a := range 3 {
		for side := range 2 {
			if at := f.corner(side << a)[a]; f.frame.Flat && a == 2 || !f.frame.Flat && !f.camera.faces(a, at) {
				f.drawPane(c, a, side<<a)
			}
		}
	}
	for _, e := range f.edges() {
		if e.seen == 0 {
			f.strokeAll(c, pen{f.theme.edge, 1.2 * f.unit, 0.5}, [][2]scene.Point{e.ends})
		}
	}
}

// drawPane draws the face across axis a that has the corner first.
func (f *figure) drawPane(c canvas, a, first int) {
	u, v := (a+1)%3, (a+2)%3
	pixel := func(index int) r2.Point { return f.camera.pixel(f.corner(first | index)) }
	if box := f.boxBounds(); f.frame.Flat {
		c.fill(image.Rectangle{Min: nearest(box.Lo()), Max: nearest(box.Hi())}, f.theme.pane)
	} else {
		c.fillPolygon(f.theme.pane, pixel(0), pixel(1<<u), pixel(1<<u|1<<v), pixel(1<<v))
	}
	for _, axes := range [][2]int{{u, v}, {v, u}} {
		for _, tick := range f.rulers[axes[0]].ticks {
			from, to := f.corner(first), f.corner(first|1<<axes[1])
			from[axes[0]], to[axes[0]] = float32(tick.At), float32(tick.At)
			c.stroke(pen{f.theme.grid, 1.2 * f.unit, 1}, f.camera.pixel(from), f.camera.pixel(to))
		}
	}
}

// drawShape draws a curved domain, among the content.
func (f *figure) drawShape(c canvas, content *layer) {
	depths := content.depth
	if f.frame.Flat {
		depths = nil
	}
	draw := func(p pen, segments [][2]scene.Point) {
		for _, ends := range segments {
			c.strokeAmong(depths, p, f.camera.project(ends[0]), f.camera.project(ends[1]))
		}
	}
	draw(pen{f.theme.faint, 1.1 * f.unit, 0.27}, f.frame.Guides())
	draw(pen{f.theme.faint, 1.6 * f.unit, 1}, f.frame.Outline())
}

// drawFront draws the box's other edges, the domain's if they differ, and the rulers.
func (f *figure) drawFront(c canvas) {
	outline := pen{f.theme.edge, 1.4 * f.unit, 1}
	for _, e := range f.edges() {
		if e.seen > 0 {
			pens := [...]pen{1: outline, 2: {f.theme.edge, 1.2 * f.unit, 0.35}}
			f.strokeAll(c, pens[e.seen], [][2]scene.Point{e.ends})
		}
	}
	if !f.frame.Curved {
		f.strokeAll(c, pen{f.theme.text, 1.4 * f.unit, 0.65}, f.frame.Outline())
	}
	for _, r := range f.rulers {
		for _, mark := range r.marks {
			c.stroke(outline, mark[0], mark[1])
		}
		for _, l := range r.labels {
			if l.plated {
				reach := r2.Point{X: max(l.size().X-l.size().Y/2, 0) / 2}
				c.stroke(pen{f.theme.ground, 1.15 * l.size().Y, 0.75}, l.center.Sub(reach), l.center.Add(reach))
			}
			c.write(l)
		}
	}
}
