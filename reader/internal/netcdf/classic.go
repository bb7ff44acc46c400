package netcdf

import (
	"bufio"
	"cmp"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// classicVersion returns 1, 2 or 5 for the head of a classic file, and else 0.
func classicVersion(head []byte) byte {
	if len(head) >= 4 && string(head[:3]) == "CDF" && (head[3] == 1 || head[3] == 2 || head[3] == 5) {
		return head[3]
	}
	return 0
}

// The tags of a classic header's lists, and libnetcdf's limits.
const (
	dimensionTag = 10
	variableTag  = 11
	attributeTag = 12
	maxNameBytes = 256
	maxRank      = 1024
)

// A classicHeader reads a header from start to end. It keeps the first error, and reads zeros after it.
type classicHeader struct {
	path     string
	in       *bufio.Reader
	at, size int64
	// countBytes is the width of a count or a length, and offsetBytes that of a place in the file.
	countBytes, offsetBytes int
	err                     error
}

// An extent is where a variable's values lie; for a variable with records, those of the first.
type extent struct {
	name         string
	begin, bytes int64
	records      bool
}

// checkClassic returns an error unless a classic file has a sound header, and all the data that it declares.
// libnetcdf makes up zeros for whatever is cut off.
func checkClassic(path string, r io.Reader, size int64) error {
	h := classicHeader{path: path, in: bufio.NewReader(r), size: size, countBytes: 4, offsetBytes: 4}
	switch h.number(4) & 0xff {
	case 2:
		h.offsetBytes = 8
	case 5:
		h.countBytes, h.offsetBytes = 8, 8
	}
	records := h.number(h.countBytes)
	if records == math.MaxInt64 || h.countBytes == 4 && records == math.MaxUint32 {
		return dataset.Unsupported("%s: a streamed file, whose header does not count its records, is not supported",
			path)
	}
	var lengths []int64
	h.list(dimensionTag, func() {
		h.name()
		lengths = append(lengths, h.number(h.countBytes))
	})
	h.attributes()
	var extents []extent
	h.list(variableTag, func() { extents = append(extents, h.variable(lengths)) })
	return cmp.Or(h.err, h.checkExtents(extents, records))
}

func (h *classicHeader) checkExtents(extents []extent, records int64) error {
	var stride, last, withRecords int64
	for _, e := range extents {
		if e.records {
			stride, last, withRecords = saturatedSum(stride, padded(e.bytes)), e.bytes, withRecords+1
		}
	}
	if withRecords == 1 { // the format's one case with no padding
		stride = last
	}
	for _, e := range extents {
		if e.records && records == 0 {
			continue
		}
		end := saturatedSum(e.begin, e.bytes)
		if e.records {
			end = saturatedSum(end, saturatedProduct(stride, records-1))
		}
		if e.begin < h.at {
			return dataset.At(h.path, e.begin, "the header is damaged: it puts the values of %q inside itself", e.name)
		}
		if end > h.size {
			return dataset.At(h.path, h.size, "the file is cut short: by its header, the values of %q end at byte %d",
				e.name, end)
		}
	}
	return nil
}

func (h *classicHeader) variable(lengths []int64) extent {
	e := extent{name: h.name(), bytes: 1}
	rank := h.number(h.countBytes)
	h.require(rank <= maxRank, "a variable has too many dimensions")
	for d := int64(0); d < rank && h.err == nil; d++ {
		id := h.number(h.countBytes)
		if h.require(id < int64(len(lengths)), "a variable has a dimension that is not declared"); h.err != nil {
			break
		}
		h.require(lengths[id] > 0 || d == 0, "the record dimension is not a variable's first")
		e.records = e.records || lengths[id] == 0
		e.bytes = saturatedProduct(e.bytes, max(lengths[id], 1))
	}
	h.attributes()
	e.bytes = saturatedProduct(e.bytes, h.typeSize())
	h.number(h.countBytes) // the size once more, which overflows in large files
	e.begin = h.number(h.offsetBytes)
	return e
}

func (h *classicHeader) attributes() {
	h.list(attributeTag, func() {
		h.name()
		size := h.typeSize()
		h.skip(padded(saturatedProduct(size, h.number(h.countBytes))))
	})
}

func (h *classicHeader) list(tag int64, item func()) {
	found, count := h.number(4), h.number(h.countBytes)
	h.require(found == tag || found == 0 && count == 0, "a list has the wrong tag")
	for ; count > 0 && h.err == nil; count-- {
		item()
	}
}

func (h *classicHeader) typeSize() int64 {
	sizes := []int64{1: 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8}
	code := h.number(4)
	if h.require(code >= 1 && code < int64(len(sizes)), "a type is unknown"); h.err != nil {
		return 0
	}
	return sizes[code]
}

func (h *classicHeader) name() string {
	length := h.number(h.countBytes)
	if h.require(length >= 1 && length <= maxNameBytes, "a name has an impossible length"); h.err != nil {
		return ""
	}
	peeked, _ := h.in.Peek(int(length))
	name := string(peeked)
	h.skip(padded(length))
	return name
}

// number reads a big-endian integer with no sign. One that is too large for an int64 becomes the largest.
func (h *classicHeader) number(width int) int64 {
	var value uint64
	peeked, _ := h.in.Peek(width)
	for _, b := range peeked {
		value = value<<8 | uint64(b)
	}
	if h.skip(int64(width)); h.err != nil {
		return 0
	}
	return int64(min(value, math.MaxInt64))
}

func (h *classicHeader) skip(count int64) {
	if h.err != nil {
		return
	}
	if count > h.size-h.at {
		h.err = dataset.At(h.path, h.at, "the file is cut short within its header, or the header is damaged")
	} else if _, err := h.in.Discard(int(count)); err != nil {
		h.err = dataset.At(h.path, h.at, "%w", err)
	}
	h.at += count
}

func (h *classicHeader) require(sound bool, otherwise string) {
	if !sound && h.err == nil {
		h.err = dataset.At(h.path, h.at, "the header is damaged: %s", otherwise)
	}
}

func padded(bytes int64) int64 { return saturatedSum(bytes, -bytes&3) }

func saturatedSum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func saturatedProduct(a, b int64) int64 {
	if b != 0 && a > math.MaxInt64/b {
		return math.MaxInt64
	}
	return a * b
}
