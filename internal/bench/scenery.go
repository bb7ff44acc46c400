package bench

import (
	"context"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// A recast is a field's vectors under another header. Every snapshot is the same.
type recast struct {
	*flow.Field
	header flow.Header
}

func (r *recast) Header() flow.Header { return r.header }

func (r *recast) ReadVectors(ctx context.Context, _ int, box flow.Box, dst []flow.Node) error {
	return r.Field.ReadVectors(ctx, 0, box, dst)
}

// lasting returns a field as two snapshots, so long apart.
func lasting(field *flow.Field, duration float64) flow.Source {
	header := field.Header()
	header.Times = []float64{0, duration}
	return &recast{field, header}
}

// unevenly moves the nodes of a uniform field within its box,
// so that cells are from half to one and a half times as wide.
func unevenly(field *flow.Field) flow.Source {
	header := field.Header()
	for a, axis := range header.Grid.Axes {
		coords, cells := make([]float64, axis.N), float64(axis.N-1)
		for i := range coords {
			coords[i] = axis.At(i) + axis.Spacing*cells/(4*math.Pi)*math.Sin(2*math.Pi*float64(i)/cells)
		}
		axis.Origin, axis.Spacing, axis.Coords = 0, 0, coords
		header.Grid.Axes[a] = axis
	}
	return &recast{field, header}
}

// Solids are cubes of solidNodes along each axis, which repeat after solidPitch.
const solidNodes, solidPitch = 8, 32

// A cluttered is a field with solids in it.
type cluttered struct{ *flow.Field }

func (c cluttered) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	err := c.Field.ReadVectors(ctx, snapshot, box, dst)
	dims := box.Dims()
	for n := range dst {
		i, j, k := box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1]
		if min(i%solidPitch, j%solidPitch, k%solidPitch) >= solidPitch-solidNodes {
			dst[n][0] = float32(math.NaN())
		}
	}
	return err
}

// sphereRings returns the number of circles of latitude, and of vertices on each, for about so many triangles.
func sphereRings(triangles int) int { return max(int(math.Sqrt(float64(triangles)/2)), 3) }

func sphereTriangles(about int) int { return 2 * sphereRings(about) * sphereRings(about) }

// sphereIn returns a closed sphere in the middle of a grid, half as wide as its shortest side.
func sphereIn(grid flow.Grid, triangles int) *flow.Mesh {
	box, n := grid.Bounds(), sphereRings(triangles)
	centre := r3.Vector{X: box[0].Center(), Y: box[1].Center(), Z: box[2].Center()}
	radius := min(box[0].Length(), box[1].Length(), box[2].Length()) / 4
	mesh := &flow.Mesh{Name: "sphere"}
	for ring := range n {
		across, z := math.Sincos(math.Pi * float64(ring+1) / float64(n+1))
		for i := range n {
			y, x := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			mesh.Vertices = append(mesh.Vertices, centre.Add(r3.Vector{X: across * x, Y: across * y, Z: z}.Mul(radius)))
		}
	}
	mesh.Vertices = append(mesh.Vertices, centre.Add(r3.Vector{Z: radius}), centre.Sub(r3.Vector{Z: radius}))
	north, south := int32(n*n), int32(n*n+1)
	at := func(ring, i int) int32 { return int32(ring*n + i%n) }
	for i := range n {
		mesh.Triangles = append(mesh.Triangles,
			[3]int32{north, at(0, i), at(0, i+1)},
			[3]int32{south, at(n-1, i+1), at(n-1, i)})
	}
	for ring := range n - 1 {
		for i := range n {
			mesh.Triangles = append(mesh.Triangles,
				[3]int32{at(ring, i), at(ring+1, i), at(ring+1, i+1)},
				[3]int32{at(ring, i), at(ring+1, i+1), at(ring, i+1)})
		}
	}
	return mesh
}
