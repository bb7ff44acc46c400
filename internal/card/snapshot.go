package card

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unsafe"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/texture"
)

// ErrNeedsHost says that the vectors must be read by way of the host. So it is where float32 may not hold them:
// package reader then judges that, and has the words for it.
var ErrNeedsHost = errors.New("the GPU cannot prepare these vectors by itself")

// nodes and findings have twins in kernels/gather.cu, which says what their fields mean.
type nodes struct {
	texture          uint64
	vectors          strided.Vectors
	tangent          [3]r3.Vector
	whole, normalize int
	dims             [3]int
	from, to         int
	findings         cuda.Pointer
}

type findings struct {
	huge, tiny, normal uint64
	moves              [3]uint64
	fastest            float64
}

const nodeBytes, findingsBytes = 16, int64(unsafe.Sizeof(findings{}))

// A Snapshot is a field's nodes at one time, as flow.Grid.Prepare would leave them.
type Snapshot struct {
	// Texture, if not nil, has these very nodes, and belongs to the field.
	Texture *texture.Texture

	gpu   *GPU
	nodes nodes
}

func (f *Field) snapshot(number int, normalize bool) *Snapshot {
	grid, whole := f.Header().Grid, true
	s := &Snapshot{gpu: f.GPU, nodes: nodes{
		texture: f.captured.Handle(), vectors: f.Snapshots[number], normalize: word(normalize),
		dims: grid.Dims(), to: grid.Box().Len(), findings: f.GPU.findings,
	}}
	for a := range s.nodes.tangent {
		s.nodes.tangent[a] = grid.Tangent(exact.Basis(a))
		whole = whole && s.nodes.tangent[a] == exact.Basis(a)
	}
	if s.nodes.whole = word(whole); !normalize {
		s.Texture = f.captured
	}
	return s
}

// survey runs work, whose kernels see all the nodes, and returns what they found.
func (s *Snapshot) survey(ctx context.Context, work func() error) (findings, error) {
	g, found := s.gpu, make([]findings, 1)
	if s.nodes.texture == 0 {
		if err := g.device.Wait(); err != nil {
			return findings{}, err
		}
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.stream.Zero(g.findings, findingsBytes)
	err := cmp.Or(work(), g.down(ctx, hostmem.Bytes(found), g.findings))
	if err == nil && (found[0].huge != 0 || found[0].tiny > found[0].normal) {
		err = ErrNeedsHost
	}
	return found[0], err
}

// Fill puts the nodes into a texture of the grid's size.
func (s *Snapshot) Fill(ctx context.Context, dst *texture.Texture) error {
	g, whole := s.gpu, flow.Box{Max: s.nodes.dims}
	_, err := s.survey(ctx, func() error {
		for _, slab := range boxes.Slabs(whole, scratchBytes/nodeBytes) {
			part := s.nodes
			part.from = whole.Index(slab.Min[0], slab.Min[1], slab.Min[2])
			part.to = part.from + slab.Len()
			launch(g, "gather_nodes", slab.Len(), struct {
				nodes
				dst cuda.Pointer
			}{part, g.scratch})
			if err := cmp.Or(g.stream.Wait(), dst.UploadFromDevice(ctx, slab, uint64(g.scratch))); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// Moves reports for each row whether its product with any vector is larger than noise times the vector's sum of sizes.
func (s *Snapshot) Moves(ctx context.Context, rows [3]r3.Vector, noise float64) ([3]bool, error) {
	found, err := s.survey(ctx, func() error {
		launch(s.gpu, "find_motion", s.nodes.to, struct {
			nodes
			rows  [3]r3.Vector
			noise float64
		}{s.nodes, rows, noise})
		return nil
	})
	return [3]bool{found.moves[0] != 0, found.moves[1] != 0, found.moves[2] != 0}, err
}

// FastestSquared returns the square of the greatest speed in cells. Rows turn a vector into grid units,
// and perUnit has, for each node of an axis, the cells in one grid unit there.
func (s *Snapshot) FastestSquared(ctx context.Context, rows [3]r3.Vector, perUnit [3][]float64) (float64, error) {
	found, err := s.survey(ctx, func() error {
		s.gpu.up(ctx, s.gpu.scratch, hostmem.Bytes(slices.Concat(perUnit[:]...)))
		launch(s.gpu, "find_fastest", s.nodes.to, struct {
			nodes
			rows    [3]r3.Vector
			perUnit cuda.Pointer
		}{s.nodes, rows, s.gpu.scratch})
		return nil
	})
	return found.fastest, err
}

// Pick returns the nodes with these numbers, x fastest, of a texture of these dims.
func (g *GPU) Pick(ctx context.Context, handle uint64, dims [3]int, numbers []uint32) ([]flow.Node, error) {
	const most = scratchBytes / (nodeBytes + 4)
	picked, list := make([]flow.Node, len(numbers)), g.scratch+most*nodeBytes
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for from := 0; from < len(numbers); from += most {
		to := min(from+most, len(numbers))
		g.up(ctx, list, hostmem.Bytes(numbers[from:to]))
		launch(g, "pick_nodes", to-from, struct {
			texture uint64
			dims    [3]int
			numbers cuda.Pointer
			count   int
			dst     cuda.Pointer
		}{handle, dims, list, to - from, g.scratch})
		if err := g.down(ctx, hostmem.Bytes(picked[from:to]), g.scratch); err != nil {
			return nil, err
		}
	}
	return picked, nil
}
