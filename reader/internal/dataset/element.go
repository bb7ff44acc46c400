package dataset

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A Kind is a type of stored number.
type Kind uint8

// The kinds of number.
const (
	Float32 Kind = iota
	Float64
	Float16
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
)

// Size returns the number of bytes in one value.
func (k Kind) Size() int { return [...]int{4, 8, 2, 1, 1, 2, 2, 4, 4, 8, 8}[k] }

// String returns NumPy's name for the kind.
func (k Kind) String() string {
	return [...]string{
		"float32", "float64", "float16", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
	}[k]
}

// An Element says how one number is stored. The zero value is little-endian float32.
type Element struct {
	Kind      Kind
	BigEndian bool
}

var numpyKinds = map[string]Kind{
	"f2": Float16, "f4": Float32, "f8": Float64, "b1": Uint8, "i1": Int8, "i2": Int16, "i4": Int32, "i8": Int64,
	"u1": Uint8, "u2": Uint16, "u4": Uint32, "u8": Uint64,
}

// ParseElement reads a type as NumPy spells it, such as "<f4". It reports false for all but real numbers.
func ParseElement(descr string) (Element, bool) {
	kind, ok := numpyKinds[strings.TrimLeft(descr, "<>|=")]
	return Element{kind, strings.HasPrefix(descr, ">")}, ok
}

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// Native returns the element of this kind as it lies in memory.
func Native(kind Kind) Element { return Element{kind, hostIsBigEndian} }

// Value returns the number that data starts with. It suits coordinates; a Layout is faster for bulk data.
func (e Element) Value(data []byte) float64 {
	size := e.Kind.Size()
	var word uint64
	for i, b := range data[:size] {
		if e.BigEndian {
			i = size - 1 - i
		}
		word |= uint64(b) << (8 * i)
	}
	switch e.Kind {
	case Float16:
		return float64(widenHalf(uint16(word)))
	case Float32:
		return float64(math.Float32frombits(uint32(word)))
	case Float64:
		return math.Float64frombits(word)
	case Int8, Int16, Int32, Int64:
		return float64(int64(word<<(64-8*size)) >> (64 - 8*size))
	default:
		return float64(word)
	}
}

// Values returns all the whole numbers that data holds.
func (e Element) Values(data []byte) []float64 {
	values := make([]float64, len(data)/e.Kind.Size())
	for i := range values {
		values[i] = e.Value(data[i*e.Kind.Size():])
	}
	return values
}

// Decode is Values for bulk data, which must be aligned, and which it may change.
func (e Element) Decode(values []float64, data []byte) {
	e.ToNative(data)
	switch e.Kind {
	case Float64:
		copy(values, hostmem.View[float64](data))
	case Float32:
		for i, value := range hostmem.View[float32](data) {
			values[i] = float64(value)
		}
	default:
		copy(values, Native(e.Kind).Values(data))
	}
}

// ToNative puts aligned data into the host's byte order, in place.
func (e Element) ToNative(data []byte) {
	if e.BigEndian == hostIsBigEndian {
		return
	}
	switch e.Kind.Size() {
	case 2:
		words := hostmem.View[uint16](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes16(word)
		}
	case 4:
		words := hostmem.View[uint32](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
	case 8:
		words := hostmem.View[uint64](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes64(word)
		}
	}
}

// widenHalf converts an IEEE 754 binary16.
func widenHalf(half uint16) float32 {
	sign, rest := uint32(half&0x8000)<<16, uint32(half&0x7fff)
	switch {
	case rest >= 0x7c00:
		return math.Float32frombits(sign | 0x7f800000 | rest<<13)
	case rest < 0x400:
		return math.Float32frombits(sign | math.Float32bits(float32(rest)*0x1p-24))
	}
	return math.Float32frombits(sign | (rest<<13 + (127-15)<<23))
}
