package netcdf

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// A dimension of length 0 is the unlimited one, with no records.
type dimension struct {
	name   string
	length int64
}

// An attribute is a text. An empty one is left out.
type attribute struct{ name, text string }

// A declaration is what the header says of a variable.
type declaration struct {
	name       string
	of         column.Type // whose bytes are characters
	dims       []string
	attributes []attribute
	// gaps says that values may be missing, and are then NaN.
	gaps bool
}

// A header describes a file whose variables follow each other, in this order, from the byte start on.
// Each takes a multiple of 4 bytes, so the format's padding never arises.
type header struct {
	dims       []dimension
	attributes []attribute
	variables  []declaration
	start      int64
}

// The format's tags of lists, and its codes of types.
const dimensionTag, variableTag, attributeTag = 10, 11, 12

var (
	chars     = column.TypeOf[int8]()
	typeCodes = map[column.Type]uint32{
		chars: 2, column.TypeOf[int32](): 4, column.TypeOf[float32](): 5, column.TypeOf[float64](): 6,
		column.TypeOf[int64](): 10,
	}
)

func (h *header) dimID(name string) int {
	return slices.IndexFunc(h.dims, func(d dimension) bool { return d.name == name })
}

// size returns the bytes of a variable, or of one record if it has none.
func (h *header) size(v declaration) int64 {
	size := int64(v.of.Size)
	for _, dim := range v.dims {
		size *= max(h.dims[h.dimID(dim)].length, 1)
	}
	return size
}

// needsWide reports whether only CDF-5 can hold the variables. CDF-2 allows 4 GiB, but SciPy reads only 2.
func (h *header) needsWide() bool {
	return slices.ContainsFunc(h.variables, func(v declaration) bool {
		return v.of == column.TypeOf[int64]() || h.size(v) > math.MaxInt32
	})
}

// encode returns the header as CDF-5 if wide, and else as CDF-2. Its size does not depend on lengths or types.
func (h *header) encode(wide bool) []byte {
	e := encoder{bytes: []byte("CDF\x02"), wide: wide}
	if wide {
		e.bytes[3] = 5
	}
	e.count(0) // of records
	e.list(dimensionTag, len(h.dims))
	for _, dim := range h.dims {
		e.text(dim.name)
		e.count(dim.length)
	}
	e.attributes(declaration{attributes: h.attributes})
	e.list(variableTag, len(h.variables))
	begin := h.start
	for _, v := range h.variables {
		e.text(v.name)
		e.count(int64(len(v.dims)))
		for _, dim := range v.dims {
			e.count(int64(h.dimID(dim)))
		}
		e.attributes(v)
		e.word(typeCodes[v.of])
		e.count(h.size(v))
		e.long(uint64(begin))
		begin += h.size(v)
	}
	return e.bytes
}

type encoder struct {
	bytes []byte
	wide  bool
}

func (e *encoder) word(value uint32) { e.bytes = binary.BigEndian.AppendUint32(e.bytes, value) }
func (e *encoder) long(value uint64) { e.bytes = binary.BigEndian.AppendUint64(e.bytes, value) }

func (e *encoder) count(n int64) {
	if e.wide {
		e.long(uint64(n))
	} else {
		e.word(uint32(n))
	}
}

func (e *encoder) text(text string) {
	e.count(int64(len(text)))
	e.bytes = append(append(e.bytes, text...), make([]byte, -len(text)&3)...)
}

func (e *encoder) list(tag uint32, length int) {
	if length == 0 {
		tag = 0
	}
	e.word(tag)
	e.count(int64(length))
}

func (e *encoder) attributes(v declaration) {
	stated := slices.DeleteFunc(slices.Clone(v.attributes), func(a attribute) bool { return a.text == "" })
	if v.gaps {
		e.list(attributeTag, len(stated)+1)
		e.fillValue(v.of)
	} else {
		e.list(attributeTag, len(stated))
	}
	for _, a := range stated {
		e.text(a.name)
		e.word(typeCodes[chars])
		e.text(a.text)
	}
}

func (e *encoder) fillValue(of column.Type) {
	const nan32, nan64 = 0x7fc << 20, 0x7ff8 << 48
	e.text("_FillValue")
	e.word(typeCodes[of])
	if e.count(1); of.Size == 4 {
		e.word(nan32)
	} else {
		e.long(nan64)
	}
}
