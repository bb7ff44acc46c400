package meshfile

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A binary STL is 80 bytes of anything and a count. Then each triangle is a normal and three vertices
// of little-endian float32, and two spare bytes.
const (
	stlHeaderBytes   = 84
	stlTriangleBytes = 50
	stlVectorBytes   = 12
	trianglesPerTask = 4096
)

// binarySTLSize returns the size of file that a header declares.
func binarySTLSize(head []byte) int64 {
	return stlHeaderBytes + stlTriangleBytes*int64(binary.LittleEndian.Uint32(head[stlHeaderBytes-4:]))
}

func readBinarySTL(ctx context.Context, path string, r io.ReaderAt, head []byte, size int64) (*flow.Mesh, error) {
	if size < stlHeaderBytes {
		return nil, dataset.At(path, size, "the file is cut short in the header of a binary STL")
	}
	declared := binarySTLSize(head)
	count, present := (declared-stlHeaderBytes)/stlTriangleBytes, (size-stlHeaderBytes)/stlTriangleBytes
	if present < count {
		return nil, dataset.At(path, size,
			"the file is cut short after %d of the %d triangles that its header declares", present, count)
	} else if present > count {
		return nil, dataset.At(path, declared, "the header declares %d triangles, but the file has room for %d",
			count, present)
	}
	vertices, err := hostmem.Make[r3.Vector](3 * count)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	err = parallel.For(ctx, 0, int(count), trianglesPerTask, func(from, to int) error {
		data, offset := make([]byte, (to-from)*stlTriangleBytes), stlHeaderBytes+int64(from)*stlTriangleBytes
		if n, err := r.ReadAt(data, offset); n < len(data) {
			return dataset.At(path, offset+int64(n), "%w", err)
		}
		for i := range 3 * (to - from) {
			at := i/3*stlTriangleBytes + (1+i%3)*stlVectorBytes
			v := r3.Vector{X: float32At(data[at:]), Y: float32At(data[at+4:]), Z: float32At(data[at+8:])}
			if sum := v.X + v.Y + v.Z; math.IsNaN(sum) || math.IsInf(sum, 0) {
				return dataset.At(path, offset+int64(at), "triangle %d has a vertex that is not finite", from+i/3)
			}
			vertices[3*from+i] = v
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	mesh, err := separateTriangles(vertices)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return mesh, nil
}

func float32At(data []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

// separateTriangles returns the mesh in which each three vertices are a triangle.
func separateTriangles(vertices []r3.Vector) (*flow.Mesh, error) {
	if len(vertices) > math.MaxInt32 {
		return nil, errTooManyVertices
	}
	triangles, err := hostmem.Make[[3]int32](int64(len(vertices) / 3))
	for i := range triangles {
		first := int32(3 * i)
		triangles[i] = [3]int32{first, first + 1, first + 2}
	}
	return &flow.Mesh{Vertices: vertices, Triangles: triangles}, err
}

var errTooManyVertices = dataset.Unsupported("a mesh of more than %d vertices is not supported", math.MaxInt32)
