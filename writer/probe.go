package writer

import (
	"context"
	"fmt"
	"io"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
)

// A ProbeCSV writes a field's vectors at some points, batch by batch, as id,x,y,z,u,v,w.
type ProbeCSV struct {
	ctx     context.Context
	w       io.Writer
	threads int
	started bool
}

// NewProbeCSV returns a ProbeCSV that writes to w, and never closes it. Of the options, it uses Threads.
func NewProbeCSV(ctx context.Context, w io.Writer, opts Options) *ProbeCSV {
	return &ProbeCSV{ctx: ctx, w: w, threads: opts.Threads}
}

// Write adds a row for each id, after the header if it is the first call.
// Vectors are written in float32's precision, and a NaN is left empty.
func (p *ProbeCSV) Write(ids []int64, points, vectors []r3.Vector) error {
	if p == nil || p.ctx == nil {
		return errNotCreated
	}
	if len(ids) != len(points) || len(vectors) != len(points) {
		return fmt.Errorf("there are %d ids and %d vectors for %d points", len(ids), len(vectors), len(points))
	}
	header := !p.started
	p.started = true
	return csvfile.WriteProbes(p.ctx, p.w, p.threads, header, ids, points, vectors)
}
