package volume

import (
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A run is nodes along one axis of a window that are neighbours in the source too.
type run struct {
	from, to int // in the window
	source   int // where from lies in the source
}

// runs cuts one axis of a window at the seams of a periodic axis, and leaves out what lies past the faces of another.
func runs(axis *step.Axis, from, to int) (found []run) {
	nodes := int(axis.Nodes)
	if axis.Span == 0 {
		return []run{{from: max(from, 0), to: min(to, nodes), source: max(from, 0)}}
	}
	period := int(axis.Last) + 1
	for from < to {
		source, end := from, nodes
		if from < 0 || from >= nodes {
			source = (from%period + period) % period
			end = period
		}
		length := min(to-from, end-source)
		found = append(found, run{from: from, to: from + length, source: source})
		from += length
	}
	return found
}

// readWindow fills dst, which holds a box that may reach past the grid, with the nodes that exist.
func readWindow[T any](job *step.Job, window flow.Box, dst []T, read func(flow.Box, []T) error) error {
	type piece struct{ within, source flow.Box }
	var pieces []piece
	for _, z := range runs(&job.Axes[2], window.Min[2], window.Max[2]) {
		for _, y := range runs(&job.Axes[1], window.Min[1], window.Max[1]) {
			for _, x := range runs(&job.Axes[0], window.Min[0], window.Max[0]) {
				var p piece
				for a, r := range [3]run{x, y, z} {
					p.within.Min[a], p.within.Max[a] = r.from, r.to
					p.source.Min[a], p.source.Max[a] = r.source, r.source+r.to-r.from
				}
				pieces = append(pieces, p)
			}
		}
	}
	// The largest piece is read into dst itself and spread out there, so that only thin ones need a buffer.
	slices.SortStableFunc(pieces, func(a, b piece) int { return b.within.Len() - a.within.Len() })
	for i, p := range pieces {
		buffer := dst[:p.source.Len()]
		if i > 0 {
			buffer = make([]T, p.source.Len())
		}
		if err := read(p.source, buffer); err != nil {
			return err
		}
		if p.within != window {
			copyRows(dst, window, buffer, p.within, p.within)
		}
	}
	return nil
}

// A HostView is what a job's volume holds on the host, as attributes need it.
type HostView struct {
	store *Store
	// Times are those of the layers.
	// Scalars has, for each layer, the values of each scalar in Names, laid out as its nodes.
	Times   [2]float64
	Names   []string
	Scalars [2][][]float32
}

// Vectors returns the stored corners of a cell in one layer.
func (h *HostView) Vectors(ctx context.Context, job *step.Job, layer int, cell step.Vector) (step.Corners, error) {
	return corners(job, cell, job.Volume.Layers[layer], func(box flow.Box, dst []flow.Node) error {
		return h.store.Read(ctx, h.Times[layer], box, dst)
	})
}

// EachHeld calls visit with the stored corners of each of some cells in one layer, unless its brick is absent.
// Of a layer that only the GPU has, they come down together.
func (h *HostView) EachHeld(
	ctx context.Context, job *step.Job, layer int, cells []step.Vector, visit func(i int, corners *step.Corners),
) error {
	if job.Volume.Layers[layer] == nil {
		return h.eachOnCard(ctx, job, layer, cells, visit)
	}
	var corners step.Corners
	for i, cell := range cells {
		if indices, held := job.CornerIndices(cell); held {
			for corner, index := range indices {
				corners[corner] = job.Volume.Layers[layer][index]
			}
			visit(i, &corners)
		}
	}
	return nil
}

func (h *HostView) eachOnCard(
	ctx context.Context, job *step.Job, layer int, cells []step.Vector, visit func(i int, corners *step.Corners),
) error {
	numbers := make([]uint32, 0, 8*len(cells))
	for _, cell := range cells {
		indices, _ := job.CornerIndices(cell)
		for _, index := range indices {
			numbers = append(numbers, uint32(index))
		}
	}
	field := h.store.Card
	nodes, err := field.GPU.Pick(ctx, job.Volume.Textures[layer], field.Header().Grid.Dims(), numbers)
	picked := hostmem.View[step.Corners](hostmem.Bytes(nodes))
	for i := range picked {
		visit(i, &picked[i])
	}
	return err
}

// Scalar returns a scalar's values at the corners of a cell in one layer.
func (h *HostView) Scalar(ctx context.Context, job *step.Job, layer, scalar int, cell step.Vector) ([8]float32, error) {
	return corners(job, cell, h.Scalars[layer][scalar], func(box flow.Box, dst []float32) error {
		return h.store.ReadScalar(ctx, h.Names[scalar], h.Times[layer], box, dst)
	})
}

// corners takes a cell from memory, or reads it where a line has ended just inside a brick that is absent.
func corners[T any](
	job *step.Job, cell step.Vector, held []T, read func(flow.Box, []T) error,
) (values [8]T, err error) {
	indices, ok := job.CornerIndices(cell)
	if !ok {
		var window flow.Box
		for a, axis := range job.Axes {
			window.Min[a] = int(cell[a])
			window.Max[a] = window.Min[a] + min(int(axis.Nodes), 2)
		}
		held = make([]T, window.Len())
		if err := readWindow(job, window, held, read); err != nil {
			return values, err
		}
		ends := [2][3]int{window.Min, {window.Max[0] - 1, window.Max[1] - 1, window.Max[2] - 1}}
		for corner := range indices {
			indices[corner] = window.Index(ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2])
		}
	}
	for corner, index := range indices {
		values[corner] = held[index]
	}
	return values, nil
}
