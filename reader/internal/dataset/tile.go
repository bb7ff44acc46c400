package dataset

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

const (
	// tileBytes is small enough for a tile to stay in a core's own cache between reading and scattering.
	tileBytes = 256 << 10
	// A stream cannot be read out of order, so where x is stored slowest only a large tile has several x.
	transposedStreamBytes = 4 << 20
	// minRow is the fewest nodes along x worth writing together: four cache lines.
	minRow = 16
	// maxGap is the most unwanted bytes that are read to save a system call.
	maxGap = 4 << 10
	// A thread takes up to so many tiles in a row, lest several fault the same fresh huge page in at once.
	maxTilesPerTask = 16
	// runPadding keeps runs whose length is a power of two out of each other's cache sets.
	runPadding = 64
)

// A span is a range in each dimension, counted from the block's first node.
type span struct{ from, to [4]int }

// A tiling cuts the wanted part of a block into tiles, in the order of storage.
// Its arrays are indexed by dimension; sizes and strides count elements.
type tiling struct {
	Layout
	size, stride [4]int
	want, read   span   // read also covers gaps too small to skip
	shape        [4]int // of a whole tile
	runDims      int    // so many of the fastest dimensions of a tile are one run of bytes
	bufferStride [4]int
	bufferLen    int
	count        int
}

func (l Layout) tiling(box flow.Box, inOrder bool) *tiling {
	l.Order = l.order()
	t := &tiling{Layout: l}
	t.size[Component], t.want.to[Component] = l.Components, l.Components
	for a, n := range l.Box.Dims() {
		t.size[a] = n
		t.want.from[a], t.want.to[a] = max(box.Min[a]-l.Box.Min[a], 0), min(box.Max[a]-l.Box.Min[a], n)
		if t.want.from[a] >= t.want.to[a] {
			return t
		}
	}
	t.read = t.want
	stride, whole := 1, true
	for _, d := range l.Order {
		t.stride[d] = stride
		gap := (t.size[d] - t.want.to[d] + t.want.from[d]) * stride * l.Element.Kind.Size()
		if whole = whole && gap <= maxGap; whole {
			t.read.from[d], t.read.to[d] = 0, t.size[d]
		}
		stride *= t.size[d]
	}
	t.chooseShape(inOrder)
	t.placeRuns()
	return t
}

func (t *tiling) extent(d int) int { return t.read.to[d] - t.read.from[d] }

func (t *tiling) chooseShape(inOrder bool) {
	budget := tileBytes
	t.shape = [4]int{1, 1, 1, 1}
	if !inOrder {
		t.shape[Component], t.shape[X] = t.Components, min(t.extent(X), minRow)
	} else if t.stride[X] > t.Components {
		budget = transposedStreamBytes
	}
	for _, d := range t.Order {
		others := t.shape[0] * t.shape[1] * t.shape[2] * t.shape[3] / t.shape[d] * t.Element.Kind.Size()
		t.shape[d] = max(t.shape[d], min(t.extent(d), budget/others))
		if t.shape[d] < t.extent(d) {
			if across := (t.extent(d) + t.shape[d] - 1) / t.shape[d]; d != X { // tiles of one size share the work best
				t.shape[d] = (t.extent(d) + across - 1) / across
			}
			break
		}
	}
	t.count = 1
	for d, n := range t.shape {
		t.count *= (t.extent(d) + n - 1) / n
	}
}

func (t *tiling) placeRuns() {
	t.bufferLen = 1
	inRun := true
	for _, d := range t.Order {
		t.bufferStride[d] = t.bufferLen
		t.bufferLen *= t.shape[d]
		if inRun {
			t.runDims++
			if inRun = t.shape[d] == t.size[d]; !inRun && t.bufferLen >= 4*runPadding {
				t.bufferLen += runPadding / t.Element.Kind.Size()
			}
		}
	}
}

// buffer returns room for one tile, from the pool.
func (t *tiling) buffer() *[]byte {
	buffer, size := buffers.Get().(*[]byte), t.bufferLen*t.Element.Kind.Size()
	if cap(*buffer) < size {
		*buffer = hostmem.Bytes(make([]uint64, (size+7)/8))
	}
	*buffer = (*buffer)[:size]
	return buffer
}

type tile struct {
	*tiling
	span
}

func (t *tiling) tile(index int) tile {
	part := tile{tiling: t}
	for _, d := range t.Order {
		across := (t.extent(d) + t.shape[d] - 1) / t.shape[d]
		part.from[d] = t.read.from[d] + index%across*t.shape[d]
		part.to[d] = min(part.from[d]+t.shape[d], t.read.to[d])
		index /= across
	}
	return part
}

// fill reads the tile into buffer, run by run at ascending offsets in the block.
func (t tile) fill(buffer []byte, read func(run []byte, offset int64) error) error {
	size := t.Element.Kind.Size()
	length, runs, start := size, 1, 0
	for place, d := range t.Order {
		start += t.from[d] * t.stride[d]
		if place < t.runDims {
			length *= t.to[d] - t.from[d]
		} else {
			runs *= t.to[d] - t.from[d]
		}
	}
	for run := range runs {
		inBlock, inBuffer := start, 0
		for _, d := range t.Order[t.runDims:] {
			n := t.to[d] - t.from[d]
			inBlock += run % n * t.stride[d]
			inBuffer += run % n * t.bufferStride[d]
			run /= n
		}
		if err := read(buffer[inBuffer*size:][:length], int64(inBlock)*int64(size)); err != nil {
			return err
		}
	}
	return nil
}

// scatter moves the wanted part of the tile from buffer to dst, row by row along x.
func (t tile) scatter(buffer []byte, dst Target) {
	var part span
	first := 0
	for d := range part.from {
		part.from[d], part.to[d] = max(t.from[d], t.want.from[d]), min(t.to[d], t.want.to[d])
		if part.from[d] >= part.to[d] {
			return
		}
		first += (part.from[d] - t.from[d]) * t.bufferStride[d]
	}
	t.Element.ToNative(buffer)
	move := rowMover(t.Element.Kind, buffer, dst, row{
		nodes: part.to[X] - part.from[X], components: part.to[Component] - part.from[Component],
		nodeStep: t.bufferStride[X], componentStep: t.bufferStride[Component], stride: dst.Stride,
	})
	dims, corner := dst.Box.Dims(), t.Box.Min
	base := dst.Box.Index(corner[X]+part.from[X], corner[Y]+part.from[Y], corner[Z]+part.from[Z])
	for k := range part.to[Z] - part.from[Z] {
		for j := range part.to[Y] - part.from[Y] {
			node := base + (k*dims[Y]+j)*dims[X]
			move(node*dst.Stride+part.from[Component], first+j*t.bufferStride[Y]+k*t.bufferStride[Z])
		}
	}
}
