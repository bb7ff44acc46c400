package reader

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
)

// seedChunkBytes is a multiple of every element's size.
const seedChunkBytes = 1 << 20

// A seedArray has coordinate c of seed i at element i×seedStep + c×columnStep.
type seedArray struct {
	seeds, columns       int
	seedStep, columnStep int
}

func seedArrayOf(header npy.Header) (seedArray, error) {
	shape := header.Shape
	if len(shape) == 1 {
		shape = []int{1, shape[0]}
	}
	if len(shape) == 2 {
		steps := [2]int{shape[1], 1}
		if header.Fortran {
			steps = [2]int{1, shape[0]}
		}
		switch isPoint := func(n int) bool { return n == 2 || n == 3 }; {
		case isPoint(shape[1]) && shape[0] > 0:
			return seedArray{shape[0], shape[1], steps[0], steps[1]}, nil
		case isPoint(shape[0]) && shape[1] > 3:
			return seedArray{shape[1], shape[0], steps[1], steps[0]}, nil
		}
	}
	return seedArray{}, fmt.Errorf("the array has the shape %v; seeds need (N, 3) or (N, 2), with N at least 1",
		header.Shape)
}

// decodeArraySeeds reads a .npy file.
func decodeArraySeeds(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	header, err := npy.ReadHeader(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	array, err := seedArrayOf(header)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	chunks, err := readSeedChunks(ctx, name, r, header)
	if err != nil {
		return nil, err
	}
	points, err := hostmem.Make[r3.Vector](int64(array.seeds))
	if err != nil {
		return nil, fmt.Errorf("%s: the seeds do not fit: %w", name, err)
	}
	size := header.Element.Kind.Size()
	err = parallel.For(ctx, 0, len(points), 1<<14, func(from, to int) error {
		for i := from; i < to; i++ {
			var point [3]float64
			for c := range array.columns {
				at := (i*array.seedStep + c*array.columnStep) * size
				point[c] = header.Element.Value(chunks[at/seedChunkBytes][at%seedChunkBytes:])
				if math.IsNaN(point[c]) || math.IsInf(point[c], 0) {
					return dataset.At(name, header.Offset+int64(at),
						"seed %d has the coordinate %g, which is not finite", i, point[c])
				}
			}
			points[i] = exact.Vector(point)
		}
		return nil
	})
	return &flow.SeedList{Points: points, Planar: array.columns == 2}, err
}

// readSeedChunks takes memory only as the data arrives, whatever the header declares.
func readSeedChunks(ctx context.Context, name string, r io.Reader, header npy.Header) (chunks [][]byte, err error) {
	for done := int64(0); done < header.Bytes; done += seedChunkBytes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunk := make([]byte, min(seedChunkBytes, header.Bytes-done))
		if n, err := io.ReadFull(r, chunk); err != nil {
			return nil, dataset.At(name, header.Offset+done+int64(n),
				"the file is cut short of the %d bytes of data that its header declares: %w", header.Bytes, err)
		}
		chunks = append(chunks, chunk)
	}
	if err := dataset.ExpectEnd(r); err != nil {
		return nil, dataset.At(name, header.Offset+header.Bytes, "%w", err)
	}
	return chunks, nil
}
