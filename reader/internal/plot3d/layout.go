package plot3d

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A kind is what a file holds.
type kind string

const (
	grid     kind = "grid"
	solution kind = "solution"
	function kind = "function file"
)

// A layout is one way to understand a file. After the header come its arrays, each with the first index fastest:
// one after the other, or else so for each plane of constant k in turn.
type layout struct {
	*wrapping
	kind   kind
	blocks int
	// rank is the number of coordinates, and dims are those of the first block.
	rank int
	dims [3]int
	// arrays counts those of reals. One of integers follows them if blanked is set.
	arrays  int
	blanked bool
	real    dataset.Element
	// constants is where a solution has its Mach number, angle, Reynolds number and time, and start is after them.
	constants, start int64
	byPlanes         bool
	time             float64 // of a solution
}

func (l layout) String() string {
	return fmt.Sprintf("a %dD PLOT3D %s of %d×%d×%d nodes", l.rank, l.kind, l.dims[0], l.dims[1], l.dims[2])
}

// mayBeRaw reports whether the header is also that of a raw volume: three integers, and nothing else.
func (l layout) mayBeRaw() bool {
	return l.text == nil && l.records == nil && l.start == 12 && !l.blanked
}

// maxHeaderWords is enough to know thousands of blocks for what they are.
const maxHeaderWords = 1 << 14

// layouts lists those that fit the header and the size.
func (w *wrapping) layouts(r io.ReaderAt) (all []layout) {
	words := w.integers(r, 6)
	if len(words) < 3 {
		return nil
	}
	if count := words[0]; count > 1 && count < maxHeaderWords/5 {
		words = w.integers(r, 1+5*int(count))
	}
	for _, counted := range []bool{false, true} {
		for _, rank := range []int{3, 2} {
			for extra := range 3 {
				if h, ok := w.header(words, counted, rank, extra); ok {
					all = append(all, h.layouts()...)
				}
			}
		}
	}
	for i, l := range all {
		if constants := make([]float64, 4); l.kind == solution && l.decode(r, l.real, l.constants, constants) == nil {
			all[i].time = constants[3]
		}
	}
	return all
}

func (w *wrapping) integers(r io.ReaderAt, count int) []float64 {
	data := make([]byte, count*w.integer.Kind.Size())
	n, _ := r.ReadAt(data, 0)
	return w.integer.Values(data[:n])
}

// A header has a count of blocks or none, and then for each block its dimensions and some extra numbers: none for a
// grid or a solution, the number of arrays for a function file, and that and one more for a solution of OVERFLOW.
type header struct {
	layout
	extra int
	// nodes and values are sums over the blocks. Values counts by the first extra number.
	nodes, values float64
}

func (w *wrapping) header(words []float64, counted bool, rank, extra int) (h header, ok bool) {
	h = header{layout: layout{wrapping: w, blocks: 1, rank: rank, dims: [3]int{1, 1, 1}}, extra: extra}
	isCount := func(n float64) bool { return n >= 1 && n <= flow.MaxAxisNodes && n == math.Floor(n) }
	first, width := 0, int64(w.integer.Kind.Size())
	if counted {
		if !isCount(words[0]) || !w.endsAt(0, width) {
			return h, false
		}
		first, h.blocks = 1, int(words[0])
	}
	end := first + h.blocks*(rank+extra)
	if h.start = int64(end) * width; end > len(words) || !w.endsAt(int64(first)*width, h.start) {
		return h, false
	}
	for block := range slices.Chunk(words[first:end], rank+extra) {
		nodes, counts := 1.0, block[:rank+min(extra, 1)]
		if slices.ContainsFunc(counts, func(n float64) bool { return !isCount(n) }) {
			return h, false
		}
		for a, n := range block[:rank] {
			nodes, h.dims[a] = nodes*n, int(n)
		}
		if h.nodes += nodes; extra > 0 {
			h.arrays, h.values = int(block[rank]), h.values+float64(nodes*block[rank])
		}
	}
	return h, true
}

// layouts lists those with this header that have the size of the file.
func (h header) layouts() (all []layout) {
	reals := []dataset.Kind{dataset.Float32, dataset.Float64}
	if h.text != nil {
		reals = reals[1:]
	}
	for _, stored := range reals {
		width := float64(stored.Size())
		// try takes the bytes of each block's constants, and the number of all other reals.
		try := func(kind kind, arrays int, blanked bool, constants int64, values float64) {
			l := h.layout
			l.kind, l.arrays, l.blanked, l.constants, l.start = kind, arrays, blanked, h.start, h.start+constants
			l.real = dataset.Element{Kind: stored, BigEndian: h.integer.BigEndian}
			size := float64(h.start+int64(h.blocks)*constants) + float64(values*width)
			if blanked {
				size += float64(h.nodes * float64(h.integer.Kind.Size()))
			}
			if size == float64(h.size) && h.endsAt(l.start-1, l.start) {
				all = append(all, l)
			}
		}
		switch next := h.recordAt(h.start); {
		case h.extra == 0:
			try(grid, h.rank, false, 0, h.nodes*float64(h.rank))
			try(grid, h.rank, true, 0, h.nodes*float64(h.rank))
			try(solution, h.rank+2, false, 4*int64(width), h.nodes*float64(h.rank+2))
		case h.extra == 1:
			try(function, h.arrays, false, 0, h.values)
		case next < len(h.records) && h.arrays >= h.rank+2 && h.records[next].end-h.start >= 4*int64(width):
			try(solution, h.arrays, false, h.records[next].end-h.start, h.values) // OVERFLOW has more constants
		}
	}
	return all
}

// planesByRecords reports whether the arrays are stored by planes, if the records show that.
func (l layout) planesByRecords() (byPlanes, known bool) {
	arrays := l.arrays
	if l.blanked {
		arrays++
	}
	switch records := l.recordsFrom(l.start); {
	case l.dims[2] == 1 || arrays == 1 || records == 1:
		return false, true
	case l.dims[2] == arrays:
		return false, false
	default:
		return records == l.dims[2], records == l.dims[2] || records == arrays
	}
}

// element returns how an array is stored. The one after the last is that of the integers.
func (l layout) element(array int) dataset.Element {
	if array == l.arrays {
		return l.integer
	}
	return l.real
}

// offset returns where row j of plane k of an array starts.
func (l layout) offset(array, j, k int) int64 {
	row, width, own := int64(l.dims[0]), int64(l.real.Kind.Size()), int64(l.element(array).Kind.Size())
	plane := row * int64(l.dims[1])
	at := l.start + int64(j)*row*own
	if !l.byPlanes {
		return at + int64(array)*int64(l.dims[2])*plane*width + int64(k)*plane*own
	}
	return at + int64(k)*((l.size-l.start)/int64(l.dims[2])) + int64(array)*plane*width
}

// decode fills values from an offset on.
func (l layout) decode(r io.ReaderAt, as dataset.Element, offset int64, values []float64) error {
	data := make([]byte, len(values)*as.Kind.Size())
	if n, err := r.ReadAt(data, offset); n < len(data) {
		return fmt.Errorf("the data is cut short: %w", err)
	}
	as.Decode(values, data)
	return nil
}
