package picture

import (
	"context"
	"slices"
)

// This file spaces streamlines evenly, in the manner of Jobard and Lefer, but from lines that are traced already.
// A stretch starts where a line is a whole spacing from all ink, and runs both ways until it comes within half of one.

const (
	// The spacing grows with the number of lines between these, in pixels of the default size,
	// so that a rake loses only what would merge.
	leastSpacing, usualSpacing = 6, 18
	linesPerPixel              = 20
	// cellsPerSpacing is how finely distances are told apart. Knots are a cell apart.
	cellsPerSpacing = 6
	// lag is the number of knots along a line that do not count as its own neighbours.
	lag = 2 * cellsPerSpacing
)

// The room that a cell has, by its distance from ink.
const (
	ample  uint8 = iota // two spacings or more
	enough              // one
	tight               // two thirds
	scant               // a half
	none
)

// roomRadii has the cells from ink within which there is no more than each room.
var roomRadii = [...]int{enough: 2 * cellsPerSpacing, tight: cellsPerSpacing, scant: 4, none: 3}

// A round takes the stretches that start with some room and have some length, in spacings.
// Long ones come first, and shorter ones then fill the gaps.
type round struct {
	room   uint8
	length int
}

var rounds = []round{{ample, 30}, {enough, 16}, {enough, 7}, {enough, 3}, {tight, 3}}

// spaced is what is kept of the lines.
type spaced struct {
	strands []strand
	lines   int  // of which something is kept
	cut     bool // some are not whole
}

// A spacer knows the room that the ink so far has left.
type spacer struct {
	room  raster[uint8]
	discs [len(roomRadii)][]int
	// own has, for each cell, the first knot there of the stretch that is growing, counted from 1.
	own  []int32
	cell float32
}

func (t *tracery) space(ctx context.Context) (kept spaced, err error) {
	spacing := min(max(float32(len(t.lines))/linesPerPixel, leastSpacing), usualSpacing) * t.pixel
	p := spacer{room: newRaster[uint8](t.box, spacing/cellsPerSpacing), cell: spacing / cellsPerSpacing}
	p.own = make([]int32, len(p.room.cells))
	for room, radius := range roomRadii {
		p.discs[room] = p.room.disc(radius)
	}
	shown := make([]bool, len(t.lines))
	for n, r := range rounds {
		for s := range t.paced(p.cell) {
			if err := ctx.Err(); err != nil {
				return kept, err
			}
			for i := 0; i < len(s.knots); i++ {
				if p.room.cells[p.room.index(&s.knots[i])] > r.room {
					continue
				}
				from, to := p.grow(s.knots, i)
				whole := to-from == len(s.knots)
				if to-from >= r.length*cellsPerSpacing || whole && n == len(rounds)-1 {
					p.lay(s.knots[from:to])
					kept.strands = append(kept.strands, strand{s.line, slices.Clone(s.knots[from:to])})
					if kept.cut = kept.cut || !whole; !shown[s.line] {
						shown[s.line], kept.lines = true, kept.lines+1
					}
				}
				i = to - 1
			}
		}
	}
	return kept, nil
}

// grow returns the stretch round a knot that stays clear of the ink, and of its own other turns.
func (p *spacer) grow(knots []knot, start int) (from, to int) {
	from, to = start, start+1
	for p.claim(knots, start); to < len(knots) && p.claim(knots, to); {
		to++
	}
	closing := p.closing(knots, start, to)
	for closing == to && from > 0 && p.claim(knots, from-1) {
		from--
	}
	for i := from; i < to; i++ {
		p.own[p.room.index(&knots[i])] = 0
	}
	return from, closing
}

// claim adds knot i to the growing stretch, if it has room.
func (p *spacer) claim(knots []knot, i int) bool {
	at := p.room.index(&knots[i])
	if p.room.cells[at] == none {
		return false
	}
	for _, offset := range p.discs[none] {
		if other := int(p.own[at+offset]) - 1; other >= 0 && max(other-i, i-other) > lag {
			return false
		}
	}
	if p.own[at] == 0 {
		p.own[at] = int32(i + 1)
	}
	return true
}

// closing returns the end of a stretch, carried on to its start if it was about to close a loop there.
func (p *spacer) closing(knots []knot, start, end int) int {
	for i := end; end-start > lag && i < min(end+cellsPerSpacing, len(knots)); i++ {
		if knots[i].distance(&knots[start]) < 0.6*p.cell {
			return min(i+2, len(knots))
		}
	}
	return end
}

// lay takes the room round a stretch.
func (p *spacer) lay(knots []knot) {
	for room, disc := range p.discs {
		for i := 0; i < len(knots); i += 1 + roomRadii[room]/4 { // wide discs overlap enough
			at := p.room.index(&knots[i])
			for _, offset := range disc {
				p.room.cells[at+offset] = max(p.room.cells[at+offset], uint8(room))
			}
		}
	}
}
