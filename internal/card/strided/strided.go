package strided

import (
	"fmt"
	"slices"
)

// A Type is a kind of number, in the host's byte order. It has a twin in kernels/gather.cu.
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

var names = []string{
	"", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
	"float16", "bfloat16", "float32", "float64",
}

// TypeNamed returns the type that has this name in NumPy or PyTorch.
func TypeNamed(name string) (Type, error) {
	if i := slices.Index(names, name); i > 0 {
		return Type(i), nil
	}
	return None, fmt.Errorf("an array on a GPU cannot hold %q; the choices are %q", name, names[1:])
}

// String is the inverse of TypeNamed.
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
