package even

import (
	"errors"
	"fmt"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// These are in units of the distance.
const (
	// dotGap is the length of line from one dot to the next, and seedGap that from one pair of seeds to the next.
	dotGap, seedGap = 0.125, 0.5
	// crowding is how near dots may come. Lines that cross midway between their dots are then still a half apart.
	crowding = 0.508
	// clearance is what a seed needs. It is below 1, since a line bends away from the seeds that it offers.
	clearance = 0.95
)

const (
	// mostCells bounds the ink to about 2 GB.
	mostCells = 1 << 22
	// drawsPerCell random seeds leave little chance of a gap. Few cells get more, in case most are missing.
	drawsPerCell, leastDraws, drawsAtOnce = 16, 1 << 14, 1 << 10
)

// A Field gives the lines to choose from.
type Field interface {
	// Trace calls each with the whole lines of some seeds, in order, up to these steps backward and forward.
	Trace(seeds []r3.Vector, steps [2]int32, each func(*flow.Lines)) error
	// Random returns some of an endless row of points that are spread evenly over the domain.
	Random(first, count int64) []r3.Vector
}

type placer struct {
	*space
	field Field
	// limit is the most steps each way, and usual the steps that a line is first traced for.
	limit, usual int32

	ink    ink
	placed seed.Placed
	// offers has the seeds beside each line whose turn has not come.
	offers [][]r3.Vector
	images []r3.Vector
}

// Place returns lines that are a distance apart, in the unit of Grid.LengthUnit, and take at most so many steps.
func Place(p *plan.Plan, field Field, distance float64, steps int32) (*seed.Placed, error) {
	space, err := newSpace(p.Given, p.Schema.Periods, distance)
	if err != nil {
		return nil, err
	}
	sides := space.sides(field.Random(0, drawsAtOnce))
	cells := max(sides[0], 1) * max(sides[1], 1) * max(sides[2], 1)
	if !(cells <= mostCells) {
		return nil, badoption.Errorf("the distance is too small: it divides the domain into %.3g cells, and the "+
			"limit is %.3g; give a larger one, or -crop", cells, float64(mostCells))
	}
	pl := &placer{space: space, field: field, limit: steps, usual: leastUsual, ink: ink{}}
	for first := int64(0); first < max(int64(cells)*drawsPerCell, leastDraws); first += drawsAtOnce {
		seeds := field.Random(first, drawsAtOnce)
		for i := range seeds {
			seeds[i] = space.start(seeds[i])
		}
		if err := pl.try(seeds, pl.spread); err != nil {
			return nil, err
		}
	}
	if pl.placed.Points == nil {
		return nil, errors.New("no line can take a step; is the field missing or at rest everywhere?")
	}
	if sides[1] < 1 {
		pl.placed.Warning = fmt.Sprintf("the domain is only %.2g times as wide as the distance between even lines, "+
			"so they cannot run side by side; give a smaller one, or take random or grid seeds", sides[1])
	}
	return &pl.placed, nil
}

// try calls add with each seed that has room when its turn comes, and from which a line gets anywhere.
func (p *placer) try(seeds []r3.Vector, add func(seed r3.Vector) error) error {
	seeds = slices.DeleteFunc(seeds, p.taken)
	moves := make([]bool, 0, len(seeds))
	err := p.field.Trace(seeds, [2]int32{1, 1}, func(lines *flow.Lines) {
		for i := range lines.Len() {
			moves = append(moves, lines.Point(i, 0) != lines.Point(i, lines.Count(i)-1))
		}
	})
	for i := 0; err == nil && i < len(seeds); i++ {
		if moves[i] && !p.taken(seeds[i]) {
			err = add(seeds[i])
		}
	}
	return err
}

func (p *placer) taken(seed r3.Vector) bool {
	for range p.ink.within(p.place(seed), clearance) {
		return true
	}
	return false
}

// spread adds a line, its neighbours, theirs, and so on.
func (p *placer) spread(seed r3.Vector) error {
	err := p.addLine(seed)
	for err == nil && len(p.offers) > 0 {
		seeds := p.offers[0]
		p.offers[0], p.offers = nil, p.offers[1:]
		err = p.try(seeds, p.addLine)
	}
	return err
}

func (p *placer) addLine(start r3.Vector) (err error) {
	var halves [2]seed.Half
	w := walk{placer: p, line: int32(len(p.placed.Points))}
	p.mark(start, w.line, 0)
	for _, half := range []int{1, 0} {
		if halves[half], err = w.follow(start, half); err != nil {
			return err
		}
	}
	p.placed.Points, p.placed.Halves = append(p.placed.Points, start), append(p.placed.Halves, halves)
	p.offers = append(p.offers, w.seeds)
	return nil
}

func (p *placer) mark(point r3.Vector, line int32, arc float64) {
	p.images = p.appendImages(p.images[:0], p.wrap(point))
	for _, image := range p.images {
		p.ink.add(dot{p.place(image), line, float32(arc)})
	}
}
