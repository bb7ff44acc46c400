package strided

import "slices"

// A Type is a kind of number, little-endian. It has a twin in kernels/gather.cu.
type Type int64

// The types. None is that of values which are not there.
const (
	None Type = iota
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float16
	BFloat16
	Float32
	Float64
)

var names = []string{"", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "bfloat16", "<f4", "<f8"}

// TypeOf returns the type that NumPy spells so, or "bfloat16", or else None. Booleans are Uint8.
func TypeOf(name string) Type {
	if name == "|b1" {
		return Uint8
	}
	return Type(max(slices.Index(names, name), 0))
}

// String is the inverse of TypeOf.
func (t Type) String() string { return names[t] }

// Size returns the bytes of one number.
func (t Type) Size() int { return [...]int{0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8}[t] }

// OnHost returns the type in which the host gets such numbers. It has no bfloat16.
func (t Type) OnHost() Type {
	if t == BFloat16 {
		return Float32
	}
	return t
}

// An Array has the number with the indices i, j, … at Address + i×Strides[0] + j×Strides[1] + ….
type Array struct {
	Address        uint64
	Type           Type
	Shape, Strides []int
}

// Values has a number for each node of a grid, with strides along x, y and z. It has a twin in kernels/gather.cu.
type Values struct {
	Address uint64
	Type    Type
	Strides [3]int
	// Fill, unless it is zero, is the number that stands for a missing one.
	Fill float64
}

// From returns the values of the part of the grid that starts at a node.
func (v Values) From(corner [3]int) Values {
	for a, stride := range v.Strides {
		v.Address += uint64(corner[a] * stride)
	}
	return v
}

// Vectors is one snapshot of a field, as package reader would deliver it. It has a twin in kernels/gather.cu.
type Vectors struct {
	// Components are narrowed to float32, and then multiplied by Scales. One that is not there is zero.
	Components [3]Values
	Scales     [3]float64
	// A node is missing where Mask, if it is there, is zero or NaN, and where it is slower than Slow.
	Mask Values
	Slow float64
}
