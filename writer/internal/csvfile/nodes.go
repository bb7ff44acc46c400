package csvfile

import (
	"context"
	"io"
	"strconv"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// WriteProbes writes the vector at each point.
func WriteProbes(
	ctx context.Context, w io.Writer, threads int, header bool, ids []int64, points, vectors []r3.Vector,
) error {
	if header {
		if err := writeHeader(w, "id", "x", "y", "z", "u", "v", "w"); err != nil {
			return err
		}
	}
	return stream.Write(ctx, w, threads, len(points), rowsPerChunk, func(buf []byte, from, to int) []byte {
		for i := from; i < to; i++ {
			buf = appendPoint(strconv.AppendInt(buf, ids[i], 10), points[i], 64)
			buf = append(appendPoint(buf, vectors[i], 32), '\n')
		}
		return buf
	})
}

// WriteScalar writes the position and the value of each node, x fastest.
func WriteScalar(ctx context.Context, w io.Writer, threads int, grid flow.Grid, name string, values []float32) error {
	if err := writeHeader(w, "x", "y", "z", column.Reserve("x", "y", "z").Claim(name)); err != nil {
		return err
	}
	nx, ny := grid.Axes[0].N, grid.Axes[1].N
	return stream.Write(ctx, w, threads, len(values), rowsPerChunk, func(buf []byte, from, to int) []byte {
		for n := from; n < to; n++ {
			start := len(buf)
			buf = appendPoint(buf, grid.Position(n%nx, n/nx%ny, n/nx/ny), 64)
			buf = append(buf[:start], buf[start+1:]...) // a row starts with no comma
			buf = append(appendNumber(buf, float64(values[n]), 32), '\n')
		}
		return buf
	})
}

func appendPoint(buf []byte, p r3.Vector, bits int) []byte {
	return appendNumber(appendNumber(appendNumber(buf, p.X, bits), p.Y, bits), p.Z, bits)
}
