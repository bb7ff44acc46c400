package exact

import (
	"math"

	"github.com/golang/geo/r3"
)

// Array returns the components of v.
func Array(v r3.Vector) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// Vector is the inverse of Array.
func Vector(v [3]float64) r3.Vector { return r3.Vector{X: v[0], Y: v[1], Z: v[2]} }

// Basis returns the unit vector along an axis.
func Basis(a int) r3.Vector { return [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}[a] }

// Finite reports whether no component is infinite or NaN.
func Finite(vectors ...r3.Vector) bool {
	for _, v := range vectors {
		if (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) != 0 {
			return false
		}
	}
	return true
}

// Lerp returns the number that lies a part of the way from one to another.
func Lerp(from, to, part float64) float64 { return from + float64(part*(to-from)) }

// Scale returns s × v.
func Scale(v r3.Vector, s float64) r3.Vector {
	return r3.Vector{X: float64(v.X * s), Y: float64(v.Y * s), Z: float64(v.Z * s)}
}

// Dot returns a · b.
func Dot(a, b r3.Vector) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross returns a × b.
func Cross(a, b r3.Vector) r3.Vector {
	return r3.Vector{
		X: float64(a.Y*b.Z) - float64(a.Z*b.Y),
		Y: float64(a.Z*b.X) - float64(a.X*b.Z),
		Z: float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Norm returns the length of v.
func Norm(v r3.Vector) float64 { return math.Sqrt(Dot(v, v)) }

// Unit returns v scaled to length 1.
func Unit(v r3.Vector) r3.Vector { return Scale(v, 1/Norm(v)) }

// Inverse returns the rows of the inverse of the matrix with these columns.
func Inverse(columns [3]r3.Vector) (rows [3]r3.Vector) {
	determinant := Dot(columns[0], Cross(columns[1], columns[2]))
	for a := range rows {
		rows[a] = Scale(Cross(columns[(a+1)%3], columns[(a+2)%3]), 1/determinant)
	}
	return rows
}
