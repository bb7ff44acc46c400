package writer

import (
	"context"
	"fmt"
	"io"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
)

// WriteProbes writes a field's vectors at some points as CSV: id,x,y,z,u,v,w. There are three values in vectors
// for each point, and a NaN is left empty. If ids is nil, the points are numbered from 0.
func WriteProbes(ctx context.Context, w io.Writer, ids []int64, points []r3.Vector, vectors flow.Floats, opts Options) error {
	if ids != nil && len(ids) != len(points) || vectors.Len() != 3*len(points) {
		return fmt.Errorf("there are %d ids and %d components for %d points", len(ids), vectors.Len(), len(points))
	}
	return csvfile.WriteProbes(ctx, w, opts.Threads, ids, points, vectors)
}
