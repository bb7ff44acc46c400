package even

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// leastUsual steps take about as long as asking for them.
const leastUsual = 64

// A walk goes along a new line, and marks it as far as it has room.
type walk struct {
	*placer
	line  int32
	seeds []r3.Vector

	// These are of the half in hand: its sign, its length so far, and the lengths at the next dot and the next seeds.
	sign, length, nextDot, nextSeeds float64
}

// follow traces the backward (0) or the forward half (1) for ever more steps, until it ends.
func (w *walk) follow(start r3.Vector, half int) (end seed.Half, err error) {
	w.sign, w.length, w.nextDot, w.nextSeeds = float64(2*half-1), 0, dotGap, float64(1-half)*seedGap
	var steps [2]int32
	for ended := false; !ended && err == nil; {
		steps[half] = int32(min(max(4*int64(steps[half]), int64(w.usual)), int64(w.limit)))
		err = w.field.Trace([]r3.Vector{start}, steps, func(lines *flow.Lines) {
			point := func(step int32) r3.Vector { return lines.Point(0, lines.SeedPoint(0)+(2*half-1)*int(step)) }
			traced := lines.Ends[0][half]
			for end.Steps < traced.Steps && w.step(point(end.Steps), point(end.Steps+1)) {
				end.Steps++
			}
			end.Crowded = end.Steps < traced.Steps
			if ended = end.Crowded || traced.Stop != flow.StopSteps || traced.Steps == w.limit; ended {
				w.mark(point(end.Steps), w.line, w.sign*w.length)
			}
		})
	}
	w.usual = max(w.usual-w.usual/8+end.Steps/6, leastUsual)
	if !end.Crowded && end.Steps < w.limit {
		end.Steps++ // so that it ends for its own reason
	}
	return end, err
}

// step marks the way between two points, unless it is crowded anywhere.
func (w *walk) step(from, to r3.Vector) bool {
	length := exact.Norm(w.place(to).Sub(w.place(from)))
	end, at := w.length+length, func(arc float64) r3.Vector { return w.between(from, to, (arc-w.length)/length) }
	for arc := w.nextDot; arc <= end; arc += dotGap {
		if w.crowded(from, at(arc), arc) {
			return false
		}
	}
	if w.crowded(from, to, end) {
		return false
	}
	for ; w.nextDot <= end; w.nextDot += dotGap {
		w.mark(at(w.nextDot), w.line, w.sign*w.nextDot)
	}
	if w.length >= w.nextSeeds && length > 0 {
		w.seeds, w.nextSeeds = w.appendNeighbours(w.seeds, from, to), w.length+seedGap
	}
	w.length = end
	return true
}

// crowded reports whether a point, at which the half has this length, is too near another line.
// A line crowds itself only once it has passed an earlier part, so that a loop is closed.
func (w *walk) crowded(before, point r3.Vector, length float64) bool {
	wrapped := w.wrap(point)
	place := w.place(wrapped)
	for d := range w.ink.within(place, crowding) {
		if d.line != w.line {
			return true
		}
		if math.Abs(float64(d.arc)-float64(w.sign*length)) > 1 {
			ahead := place.Sub(w.place(before.Add(wrapped.Sub(point))))
			if exact.Dot(d.place.Sub(place), ahead) < 0 {
				return true
			}
		}
	}
	return false
}
