package volume

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/held"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// NodeBytes is the size of a node.
const NodeBytes = 16

// A Store reads boxes of a source, ready for tracing.
type Store struct {
	Source flow.Source
	// Card is the source too, if its vectors are on the GPU that the call is to use.
	Card *card.Field
	// Loaded, if set, is the whole field at the only time that will be read.
	Loaded []flow.Node
	// integrands, if set, are the scalars that are read in place of the vectors.
	integrands []string
	// Normalize scales the nodes to length 1.
	Normalize bool
	// InSlabs reads large boxes in slabs, since a source may take as much again for a box as the box itself.
	InSlabs bool
	// Watch, if set, sees all nodes that are read, from any goroutine.
	Watch   *Scanner
	Threads int
	Meters  *engine.Meters
}

// A Scanner looks at nodes, wherever they are.
type Scanner struct {
	// OnHost takes a part of a snapshot, and reports whether it wants more.
	OnHost func(box flow.Box, nodes []flow.Node) bool
	// OnCard takes all of one.
	OnCard func(ctx context.Context, snapshot *card.Snapshot) error
}

// OnCard returns the nodes at a time, if the GPU has no need of the host for them.
func (s *Store) OnCard(at float64) *card.Snapshot { return s.Card.At(at, s.Normalize) }

// Field returns all nodes, if they are in memory and need no more done to them.
func (s *Store) Field() []flow.Node {
	if field := held.FieldOf(s.Source); field != nil && s.integrands == nil && field.Normalized() == s.Normalize {
		return field.Nodes()
	}
	return s.Loaded
}

// slabNodes is 8 MB of nodes.
const slabNodes = 1 << 19

// Slabs cuts a box into boxes of about slabNodes that follow each other in memory.
func Slabs(box flow.Box) []flow.Box { return boxes.Slabs(box, slabNodes) }

// Read fills dst with the nodes of a box at a time.
func (s *Store) Read(ctx context.Context, at float64, box flow.Box, dst []flow.Node) error {
	err := s.read(ctx, at, box, dst)
	if err == nil && s.Watch != nil {
		s.Watch.OnHost(box, dst)
	}
	return err
}

func (s *Store) read(ctx context.Context, at float64, box flow.Box, dst []flow.Node) error {
	s.Meters.BytesLoaded.Add(int64(len(dst)) * NodeBytes)
	if s.integrands != nil {
		return s.readIntegrands(ctx, at, box, dst)
	}
	header := s.Source.Header()
	if nodes := s.Field(); nodes != nil {
		// Reading them as a source would round normalized nodes a second time.
		copyRows(dst, box, nodes, header.Grid.Box(), box)
		return nil
	}
	still, err := flow.AtTime(s.Source, at)
	if err != nil {
		return err
	}
	slabs := []flow.Box{box}
	if s.InSlabs && !header.Sequential {
		slabs = Slabs(box)
	}
	for _, slab := range slabs {
		nodes := dst[box.Index(slab.Min[0], slab.Min[1], slab.Min[2]):][:slab.Len()]
		if err := still.ReadVectors(ctx, 0, slab, nodes); err != nil {
			return err
		}
		err := parallel.For(ctx, s.Threads, len(nodes), 1<<16, func(from, to int) error {
			header.Grid.Prepare(nodes[from:to], s.Normalize)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ReadScalar fills dst with a scalar's values in a box at a time.
func (s *Store) ReadScalar(ctx context.Context, name string, at float64, box flow.Box, dst []float32) error {
	still, err := flow.AtTime(s.Source, at)
	if err != nil {
		return err
	}
	if err := still.ReadScalar(ctx, name, 0, box, dst); err != nil {
		return fmt.Errorf("the scalar %q: %w", name, err)
	}
	return nil
}

// Scan shows a scanner the nodes at a time: on the card, or else slab by slab.
func (s *Store) Scan(ctx context.Context, at float64, scanner Scanner) error {
	defer s.Meters.Prepare.Since(time.Now())
	if snapshot := s.OnCard(at); snapshot != nil {
		if err := scanner.OnCard(ctx, snapshot); !errors.Is(err, card.ErrNeedsHost) {
			return err
		}
	}
	return s.scanOnHost(ctx, at, scanner.OnHost)
}

func (s *Store) scanOnHost(ctx context.Context, at float64, visit func(flow.Box, []flow.Node) bool) (err error) {
	header := s.Source.Header()
	whole := header.Grid.Box()
	if nodes := s.Field(); nodes != nil {
		for _, slab := range Slabs(whole) {
			first := whole.Index(slab.Min[0], slab.Min[1], slab.Min[2])
			if err := ctx.Err(); err != nil || !visit(slab, nodes[first:][:slab.Len()]) {
				return err
			}
		}
		return nil
	}
	slabs := []flow.Box{whole}
	if !header.Sequential {
		slabs = Slabs(whole)
	}
	var buffer []flow.Node
	for _, slab := range slabs {
		if buffer, err = hostmem.Grow(buffer, int64(slab.Len())); err != nil {
			return err
		}
		if err := s.Read(ctx, at, slab, buffer); err != nil || !visit(slab, buffer) {
			return err
		}
	}
	return nil
}

// copyRows copies the nodes of part from src to dst, which hold the given boxes. It goes from the last row
// to the first, so that it can spread a box out within its own memory.
func copyRows[T any](dst []T, dstBox flow.Box, src []T, srcBox, part flow.Box) {
	x, width := part.Min[0], part.Dims()[0]
	for k := part.Max[2] - 1; k >= part.Min[2]; k-- {
		for j := part.Max[1] - 1; j >= part.Min[1]; j-- {
			copy(dst[dstBox.Index(x, j, k):][:width], src[srcBox.Index(x, j, k):])
		}
	}
}
