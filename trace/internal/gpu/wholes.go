package gpu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// ending has a twin in kernels/wholes.cu.
type ending struct {
	ends, rows uint64
	row        step.Row
}

// endsBytes is what the two ends of a seed take.
const endsBytes = 2 * int64(unsafe.Sizeof(step.End{}))

// deliverWholes follows the run of a batch that has a Row. Its lines stay on the device.
func (r *runner) deliverWholes(ctx context.Context, ends engine.EndsFunc) error {
	seeds, stride := r.batch.Seeds.Count, int64(r.batch.Row.Words)
	// Such a job records no points, so the tapes are free.
	made := ending{uint64(r.buffer("tape0", seeds*endsBytes)), uint64(r.buffer("tape1", seeds*4*stride)), *r.batch.Row}
	if err := r.putWholes(made); err != nil {
		return err
	}
	// A piece has as many bytes as one of lines would. With fewer seeds, the host spends its time waking threads.
	most := max(int64(r.pieceLines)*(lineBytes+PayloadBytes(r.job))/(endsBytes+4*stride), 1)
	piece := func(i int) piece {
		first, count := int64(i)*most, min(most, seeds-int64(i)*most)
		return piece{spanOf(made.ends, endsBytes, first, count), spanOf(made.rows, 4*stride, first, count)}
	}
	return r.download(ctx, int((seeds+most-1)/most), piece, func(i int, memory []byte) error {
		split := piece(i)[0].bytes
		return ends(engine.Piece{First: 2 * i * int(most), Wholes: step.Wholes{
			Ends: hostmem.View[step.End](memory[:split]),
			Rows: step.Tape{Words: hostmem.View[uint32](memory[split:]), Stride: stride},
		}})
	})
}

func (r *runner) putWholes(made ending) error {
	module, err := r.owner.WholesModule(r.job)
	if err = cmp.Or(err, r.err); err != nil {
		return err
	}
	defer r.meters.Trace.Since(time.Now())
	seeds, words := r.batch.Seeds.Count, hostmem.View[uint64](hostmem.Bytes([]ending{made}))
	r.clearCounters()
	r.work.Launch(module, "put_wholes", int(seeds), slices.Concat(r.passWords(), words, r.jobWords))
	report, err := r.readCounters()
	if err == nil && report.seeds != uint64(seeds) {
		return fmt.Errorf("the %s has made the values of %d seeds of %d", r.device.Name(), report.seeds, seeds)
	}
	return err
}
