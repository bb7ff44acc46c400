package seed

import (
	"math"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// locate finds the seeds of a batch among the points of a grid that has its own.
func (s *Set) locate(batch *Batch) {
	locate := s.plan.System.Locate
	if locate == nil {
		return
	}
	batch.Located = hostmem.Resized(batch.Located, batch.Count)
	parallel.Each(s.options.Threads, len(batch.Located), 1<<10, func(from, to int) {
		for i := from; i < to; i++ {
			coords, inside := locate(exact.Vector(batch.Point(i)))
			if batch.Located[i] = coords; !inside {
				batch.Located[i] = [3]float64{math.NaN(), math.NaN(), math.NaN()}
			}
		}
	})
}
