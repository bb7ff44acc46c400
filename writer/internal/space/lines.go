package space

import (
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Vector returns the Cartesian components of a vector at a point.
func Vector(c flow.Coordinates, point, v r3.Vector) r3.Vector {
	basis := c.Basis(point)
	return exact.Scale(basis[0], v.X).Add(exact.Scale(basis[1], v.Y)).Add(exact.Scale(basis[2], v.Z))
}

// IsNative reports whether an attribute has components along curved axes of the grid.
func IsNative(grid flow.Grid, attribute flow.Attribute) bool {
	return grid.Coordinates != flow.Cartesian && attribute.Components == 3 && attribute.Name != "cartesian"
}

// A Converter takes the batches of one trace into space. Its zero value is ready.
type Converter struct {
	points flow.Floats
	values []flow.Floats
}

// Convert returns lines whose points and vectors are Cartesian. They are valid until the next call,
// and share all else with the batch, even its Schema.
func (c *Converter) Convert(lines *flow.Lines, threads int) *flow.Lines {
	grid := lines.Schema.Grid
	if grid.Coordinates == flow.Cartesian {
		return lines
	}
	if c.values == nil {
		c.values = make([]flow.Floats, len(lines.Values))
	}
	converted := *lines
	converted.Points, converted.Values = resize(&c.points, lines.Points), slices.Clone(lines.Values)
	var native []int
	for a, attribute := range lines.Schema.Attributes {
		if IsNative(grid, attribute) {
			native, converted.Values[a] = append(native, a), resize(&c.values[a], lines.Values[a])
		}
	}
	parallel.Each(threads, lines.Points.Len()/3, 1<<13, func(from, to int) {
		for i := from; i < to; i++ {
			point := Row(lines.Points, i)
			setRow(converted.Points, i, grid.Coordinates.ToCartesian(point))
			for _, a := range native {
				setRow(converted.Values[a], i, Vector(grid.Coordinates, point, Row(lines.Values[a], i)))
			}
		}
	})
	return &converted
}

// resize gives a buffer the type and the length of like.
func resize(buffer *flow.Floats, like flow.Floats) flow.Floats {
	buffer.F32 = slices.Grow(buffer.F32[:0], len(like.F32))[:len(like.F32)]
	buffer.F64 = slices.Grow(buffer.F64[:0], len(like.F64))[:len(like.F64)]
	return *buffer
}

// Row returns vector i of an array that has three values for each.
func Row(values flow.Floats, i int) r3.Vector {
	return r3.Vector{X: values.At(3 * i), Y: values.At(3*i + 1), Z: values.At(3*i + 2)}
}

func setRow(values flow.Floats, i int, v r3.Vector) {
	if values.F64 != nil {
		values.F64[3*i], values.F64[3*i+1], values.F64[3*i+2] = v.X, v.Y, v.Z
	} else {
		values.F32[3*i], values.F32[3*i+1], values.F32[3*i+2] = float32(v.X), float32(v.Y), float32(v.Z)
	}
}
