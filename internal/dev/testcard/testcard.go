package testcard

import (
	"context"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/tuning"
)

// A Card is a GPU for one test, which frees all that it has put there.
type Card struct {
	*card.GPU
	// Choice opens the same GPU.
	Choice tuning.Choice

	t testing.TB
}

// Open returns the real GPU, or else an emulated one.
func Open(t testing.TB) *Card {
	t.Helper()
	if names, _ := cuda.Names(); len(names) > 0 {
		return open(t, tuning.Choice{})
	}
	return Emulating(t, emulated.For(t))
}

// Emulating returns an emulated GPU.
func Emulating(t testing.TB, gpu *emulated.GPU) *Card { return open(t, tuning.Choice{Open: gpu.Open}) }

func open(t testing.TB, choice tuning.Choice) *Card {
	c := &Card{Choice: choice, t: t}
	var err error
	c.GPU, err = card.Open(c.Context(), 0)
	c.must(err)
	t.Cleanup(c.Close)
	return c
}

func (c *Card) must(err error) {
	if c.t.Helper(); err != nil {
		c.t.Fatal(err)
	}
}

// Context returns one in which tracers and textures use this GPU.
func (c *Card) Context() context.Context { return tuning.With(c.t.Context(), c.Choice) }

// Put returns the address of a copy of values.
func Put[T any](c *Card, values []T) uint64 {
	address, err := c.Upload(c.t.Context(), hostmem.Bytes(values))
	c.must(err)
	c.t.Cleanup(func() { c.Release(address) })
	return address
}

// Field returns a source with a copy of its vectors on the GPU, which is not captured.
func (c *Card) Field(src flow.Source) *card.Field {
	header := src.Header()
	field, box := &card.Field{Source: src, GPU: c.GPU}, header.Grid.Box()
	c.t.Cleanup(field.Close)
	for snapshot := range header.Snapshots() {
		nodes := make([]flow.Node, box.Len())
		c.must(src.ReadVectors(c.t.Context(), snapshot, box, nodes))
		address, vectors := Put(c, nodes), strided.Vectors{Scales: [3]float64{1, 1, 1}}
		for i := range vectors.Components {
			vectors.Components[i] = strided.Values{
				Address: address + 4*uint64(i), Type: strided.Float32,
				Strides: [3]int{16, 16 * box.Max[0], 16 * box.Max[0] * box.Max[1]},
			}
		}
		field.Snapshots = append(field.Snapshots, vectors)
	}
	return field
}

// Captured is Field, with the vectors captured if they are steady.
func (c *Card) Captured(src flow.Source) *card.Field {
	field := c.Field(src)
	if len(field.Snapshots) == 1 {
		c.must(field.Capture(c.t.Context()))
	}
	return field
}
