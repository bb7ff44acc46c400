package cgrid

import (
	"context"
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
)

// faces is a field as the fluxes that [flow.Grid.Staggered] describes.
type faces struct{ field *Field }

// Faces returns the field on a grid that is [flow.Grid.Staggered].
func (f *Field) Faces() flow.Source { return faces{f} }

func (s faces) Header() flow.Header {
	header := s.field.Header
	header.Grid.Staggered = true
	return header
}

var nan = float32(math.NaN())

func (s faces) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if err := s.field.Header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	c, err := s.field.load(ctx, snapshot, box)
	if err != nil {
		return err
	}
	past, unit := s.field.cellBox().Max, float32(s.field.Unit)
	boxes.EachRowWith(box, func() func(j, k int) {
		u, v, w, spare := c.newRow(), c.newRow(), c.newRow(), [2][]float32{c.newRow(), c.newRow()}
		return func(j, k int) {
			for a, row := range [3][]float32{u, v, w} {
				c.fluxes(a, j, k, row, spare)
			}
			nodes := dst[box.Index(box.Min[0], j, k):][:box.Dims()[0]]
			open, volumes := c.openRow(j, k), c.volumes(j, k, spare[0])
			for n := range nodes {
				switch at, i := n+1, box.Min[0]+n; {
				case i == past[0] || j == past[1] || k == past[2]:
					nodes[n] = outflow([3]int{i, j, k}, past, [3]float32{u[at], v[at], w[at]})
				case open[at]:
					nodes[n] = flow.Node{u[at], v[at], w[at], volumes[at] * unit}
				default:
					nodes[n] = flow.Node{nan, nan, nan, nan}
				}
			}
		}
	})
	return nil
}

// outflow returns a node that is past the cells. It has a flux only if it is the first corner of a cell's last face.
func outflow(at, past [3]int, fluxes [3]float32) flow.Node {
	node := flow.Node{3: 1}
	for a, flux := range fluxes {
		if b, c := (a+1)%3, (a+2)%3; at[b] < past[b] && at[c] < past[c] {
			node[a] = flux
		}
	}
	return node
}

func (s faces) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	if err := s.field.Header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	// A node that is past the cells repeats the last.
	within, past := box, s.field.cellBox().Max
	for a, n := range past {
		within.Min[a], within.Max[a] = min(box.Min[a], n-1), min(box.Max[a], n)
	}
	values, err := s.field.scalar(ctx, name, snapshot, within)
	if err != nil {
		return err
	}
	boxes.EachRow(box, func(j, k int) {
		row := dst[box.Index(box.Min[0], j, k):][:box.Dims()[0]]
		values.row(min(j, past[1]-1), min(k, past[2]-1), row)
		row[len(row)-1] = row[within.Dims()[0]-1]
	})
	return nil
}

func (f *Field) scalar(ctx context.Context, name string, snapshot int, box flow.Box) (*block, error) {
	if f.Scalars[name] == nil {
		return nil, fmt.Errorf("there is no scalar %q in the cells of the vectors; the volume has %q",
			name, f.Header.Scalars)
	}
	return f.Scalars[name].block(ctx, snapshot, box)
}
