package simd

import (
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/step"
)

const nodeBytes = unsafe.Sizeof(step.Node{})

// prefetches reports whether that is worth its work. It is not for a field that stays in a core's own cache,
// or for a flat one that stays in the shared cache.
func prefetches(job *step.Job) bool { return heldNodes(job) > pick[int64](flat(job), 1<<20, 1<<16) }

func flat(job *step.Job) bool { return job.Axes[2].Nodes == 1 }

// address returns where a slice begins. The slice must be on the heap, and be kept alive.
func address[T any](values []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(values))) }

// heldNodes returns the number of nodes in the shortest layer that the job samples.
func heldNodes(job *step.Job) int64 {
	layers := &job.Volume.Layers
	if job.Uses(step.TwoLayers) {
		return int64(min(len(layers[0]), len(layers[1])))
	}
	return int64(len(layers[0]))
}

// strides returns the distance between nodes along each axis, and that to a cell's upper node: 0 on a flat axis.
func strides(job *step.Job) (stride, hop [3]int64) {
	dims := job.Volume.Dims
	stride = [3]int64{1, int64(dims[0]), int64(dims[0]) * int64(dims[1])}
	for a, axis := range job.Axes {
		if axis.Nodes > 1 {
			hop[a] = stride[a]
		}
	}
	return stride, hop
}

// paddedWidths returns the widths of each uneven axis, with the last before the first and the first after the last.
func paddedWidths(job *step.Job) (padded [3][]float32) {
	for a, axis := range job.Axes {
		if widths := axis.Widths; job.Uses(step.UnevenX << a) {
			padded[a] = slices.Concat(widths[len(widths)-1:], widths, widths[:1])
		}
	}
	return padded
}

func switchesOf(job *step.Job) (switches uint32) {
	set := func(on uint32, wanted bool) { switches |= pick(wanted, on, 0) }
	for a, axis := range job.Axes {
		set(unevenX<<a, job.Uses(step.UnevenX<<a))
		set(periodicX<<a, job.Uses(step.PeriodicX<<a))
		set(farWraps, axis.Span > step.FarthestWrap)
	}
	set(slips, job.Uses(step.Slip))
	set(paged, job.Uses(step.Paged))
	set(adaptive, job.Uses(step.Adaptive))
	set(keepsPoints, job.Uses(step.KeepsPoints))
	set(keepsMore, job.Uses(step.Keeps&^step.KeepsPoints))
	return switches
}

// planMoves lists the numbers of a record that a tape takes. The rows of one lie in the order of its fields.
func (b *block) planMoves(job *step.Job, tape *step.Tape) {
	b.recordBytes = 4 * tape.Stride
	columns, _ := step.Columns(job.Features)
	for _, column := range columns {
		list := pick(column.Wide, 1, 0)
		for word := 0; word < column.Words && column.Feature != step.KeepsPoints; word += 1 + list {
			from := unsafe.Offsetof(b.record) + uintptr(column.InRecord+word)*unsafe.Sizeof(row{})
			b.moves[list][b.moveCounts[list]] = move{uint32(from), uint32(4 * (column.OnTape + word))}
			b.moveCounts[list]++
		}
	}
}

func constantsOf(job *step.Job, widths *[3][]float32) constants {
	volume := &job.Volume
	stride, hop := strides(job)
	c := constants{
		switches: switchesOf(job), pages: address(volume.Pages), slotNodes: int32(stride[2] * int64(volume.Dims[2])),
		strides: [2]float32{float32(stride[1]), float32(stride[2])},
		leads:   [3]float32{1.3, 1.7, 2},
	}
	for i, nodes := range [4]int64{0, hop[1], hop[2], hop[1] + hop[2]} {
		c.edgeHops[i] = uintptr(nodes) * nodeBytes
	}
	places := job.Geometry.Places.Dims
	row, plane := uintptr(places[0])*nodeBytes, uintptr(places[0])*uintptr(places[1])*nodeBytes
	c.placeHops = [4]uintptr{0, row, plane, row + plane}
	for a := range 3 {
		from := &job.Axes[a]
		c.axes[a] = axis{
			widths: address(widths[a]), last: from.Last, low: from.Low, high: from.High,
			least: 0 - from.Before, most: 1 + from.After,
			period: from.Last + 1, cells: int32(from.Last) + 1, reach: float32(min(from.Span, step.FarthestWrap)),
			seamCell: from.Nodes - 1, lastNode: from.Nodes - 1, lastInner: int32(from.Last),
			// Indices wrap round at 32 bits, so these may too.
			stride: int32(stride[a]), hop: int32(hop[a]), seamHop: int32(-stride[a] * int64(from.Nodes-1)),
			shift: volume.Shift[a], halo: volume.Halo[a], bricks: volume.Bricks[a],
			lastInSlot: max(volume.Dims[a]-2, 0), nodes: volume.Dims[a], places: places[a],
		}
		if job.Uses(step.Paged) {
			c.axes[a].seamCell = -1 // a slot has its own copy of the nodes across a seam
		} else if job.Uses(step.PeriodicX << a) {
			c.axes[a].lastInner = max(int32(from.Nodes)-2, 0)
		}
	}
	return c
}
