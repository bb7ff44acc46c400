package card

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Points gathers the points of one call's whole lines on a GPU, straight from its tapes.
//
// A tracer that finds it in its context may or may not use it. If it does, its batches of lines have only one point
// each, the seed, and the others are here.
type Points struct {
	GPU *GPU
	// Arrays has the address of the points, of t if lines are timed, and of each further attribute.
	// Even after an error, they are the caller's to release.
	Arrays []uint64
	// Offsets is as in flow.Lines, for all the lines.
	Offsets []int64

	columns  []step.Column
	stride   int
	expected int64
}

type pointsKey struct{}

// In returns a context that offers p to a tracer.
func (p *Points) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, pointsKey{}, p)
}

// PointsOf returns what a context offers, or nil.
func PointsOf(ctx context.Context) *Points {
	p, _ := ctx.Value(pointsKey{}).(*Points)
	return p
}

// Expect says how many points will come, and which columns of their records, which have stride words, to keep.
func (p *Points) Expect(points int64, columns []step.Column, stride int) {
	p.expected, p.columns, p.stride, p.Offsets = points, columns, stride, []int64{0}
}

// A Part is the records of some lines on a tape.
type Part struct {
	Records cuda.Pointer
	Points  int64
	// Starts has the number of each line's first record, and Seeds that of its seed's.
	Starts, Seeds []int64
}

// SeedRecords returns those of a part's seeds.
func (p *Points) SeedRecords(ctx context.Context, part Part) ([]uint32, error) {
	records := make([]uint32, len(part.Seeds)*p.stride)
	p.GPU.mutex.Lock()
	defer p.GPU.mutex.Unlock()
	return records, p.GPU.moveRows(ctx, part.Records, part.Seeds, hostmem.Bytes(records), false)
}

// Append adds the lines of a part, whose seeds get these points in place of their own.
func (p *Points) Append(ctx context.Context, part Part, seedPoints []byte) error {
	g, first := p.GPU, p.Offsets[len(p.Offsets)-1]
	if first+part.Points > p.expected {
		return fmt.Errorf("the lines have more than the %d points that were counted", p.expected)
	}
	for _, column := range p.columns[len(p.Arrays):] {
		address, err := g.Allocate(4 * int64(column.Words) * p.expected)
		if err != nil {
			return fmt.Errorf("keeping %d points on the GPU: %w", p.expected, err)
		}
		p.Arrays = append(p.Arrays, address)
	}
	for _, start := range part.Starts[1:] {
		p.Offsets = append(p.Offsets, first+start)
	}
	p.Offsets = append(p.Offsets, first+part.Points)
	next := func(i int) cuda.Pointer { return cuda.Pointer(p.Arrays[i] + uint64(4*first*int64(p.columns[i].Words))) }
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for i, column := range p.columns {
		words := box{
			first: uint64(part.Records) + uint64(4*column.OnTape), dimensions: 2,
			counts: [mostDimensions]int{column.Words, int(part.Points)}, strides: [mostDimensions]int{4, 4 * p.stride},
		}
		g.gather(next(i), words, strided.Uint32, strided.Uint32, 0, column.Words*int(part.Points))
	}
	return g.moveRows(ctx, next(0), part.Seeds, seedPoints, true)
}

// moveRows copies the rows that have these places in an array to packed, or with put from there. It waits for that.
func (g *GPU) moveRows(ctx context.Context, array cuda.Pointer, places []int64, packed []byte, put bool) (err error) {
	size := len(packed) / len(places)
	for most := scratchBytes / (8 + size); len(places) > 0 && err == nil; {
		rows := min(len(places), most)
		onCard, onHost := g.scratch+cuda.Pointer(8*rows), packed[:rows*size]
		if g.up(ctx, g.scratch, hostmem.Bytes(places[:rows])); put {
			g.up(ctx, onCard, onHost)
			onHost = nil
		}
		launch(g, "move_rows", rows*size/4, struct {
			array, places, packed cuda.Pointer
			rows, words, put      int
		}{array, g.scratch, onCard, rows, size / 4, word(put)})
		places, packed, err = places[rows:], packed[rows*size:], g.down(ctx, onHost, onCard)
	}
	return err
}
