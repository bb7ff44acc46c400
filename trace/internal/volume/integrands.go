package volume

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// The scalars that a map integrates are the components of a second layer, which is sampled as any other.

// ofLayer returns what a call wants of one layer of a job's volume.
func (n *Needs) ofLayer(layer int) *Needs {
	if layer == 0 || n.Integrands == nil {
		return n
	}
	from := n.Store
	return &Needs{Device: n.Device, Store: &Store{
		Source: from.Source, integrands: n.Integrands, Threads: from.Threads, Meters: from.Meters,
	}}
}

// BindIntegrands gives a steady job that is held whole its second layer, if it has one.
func (l *Layer) BindIntegrands(ctx context.Context, needs *Needs, job *step.Job) error {
	if needs.Integrands == nil {
		return nil
	}
	filled, err := l.fill(ctx, needs.ofLayer(1))
	filled.bind(job, &HostView{}, 1, l.Time)
	return err
}

func (s *Store) readIntegrands(ctx context.Context, at float64, box flow.Box, dst []flow.Node) error {
	clear(dst)
	slabs := Slabs(box)
	if s.Source.Header().Sequential {
		slabs = []flow.Box{box}
	}
	var values []float32
	for i, name := range s.integrands {
		for _, slab := range slabs {
			values = hostmem.Resized(values, slab.Len())
			if err := s.ReadScalar(ctx, name, at, slab, values); err != nil {
				return err
			}
			nodes := dst[box.Index(slab.Min[0], slab.Min[1], slab.Min[2]):]
			for n, value := range values {
				nodes[n][i] = value
			}
		}
	}
	return nil
}
