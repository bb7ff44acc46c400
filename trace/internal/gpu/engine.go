package gpu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

const lineBytes = int64(unsafe.Sizeof(step.Line{}))

// BytesPerLine is what a line takes on the device: itself, its place, its ticket, and its entries in three queues.
const BytesPerLine = lineBytes + 8 + 8 + 3*4

// An Engine is an engine.Engine on a GPU.
type Engine struct {
	*workspace
	owner   *Device
	meters  *engine.Meters
	threads int
	// tapeBytes bounds each of the two tapes on the device, unless one delivery is larger.
	tapeBytes int64
	// pieceLines is the number of lines that are copied to the host at once.
	pieceLines int
	// uploaded has the host memory that each buffer mirrors.
	uploaded map[string]*byte
}

// NewEngine returns an engine for one call. Its buffers for copies take about deliveryBytes each.
func (d *Device) NewEngine(tapeBytes, deliveryBytes int64, threads int, meters *engine.Meters) (*Engine, error) {
	w, err := d.takeWorkspace()
	if err != nil {
		return nil, err
	}
	pieceLines := int(min(max(deliveryBytes/lineBytes, 2), 1<<17)) &^ 1
	return &Engine{
		workspace: w, owner: d, meters: meters, threads: threads,
		tapeBytes: tapeBytes, pieceLines: pieceLines, uploaded: map[string]*byte{},
	}, nil
}

// Close implements engine.Engine.
func (e *Engine) Close() { e.owner.giveBack(e.workspace) }

// Trace implements engine.Engine.
func (e *Engine) Trace(ctx context.Context, job *step.Job, batch engine.Batch, ends engine.EndsFunc) error {
	// Ends are delivered while later parts are traced.
	count := batch.Len(job)
	partLines := max((count+mostParts-1)/mostParts, int(e.wave()))
	traced := make([]func() error, (count+partLines-1)/partLines)
	runners, err := e.prepare(job, batch, min(max(len(traced), 1), len(e.tracks)), min(partLines, count))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	start := time.Now()
	for part := range traced {
		earlier := traced[max(part-len(runners), 0):max(part-len(runners)+1, 0)]
		traced[part] = parallel.Go(func() (err error) {
			if err = waitFor(earlier); err == nil {
				_, err = runners[part%len(runners)].run(ctx, part*partLines, min((part+1)*partLines, count))
			}
			return err
		})
	}
	timed := parallel.Go(func() error { defer e.meters.Trace.Since(start); return waitFor(traced) })
	defer func() { cancel(); _ = timed() }() // a piece has met any error
	piece := func(i int) (cuda.Pointer, int64, error) {
		from, to := i*e.pieceLines, min((i+1)*e.pieceLines, count)
		return runners[0].lineAt(from), int64(to-from) * lineBytes, waitFor(traced[:(to-1)/partLines+1])
	}
	largest := int64(min(e.pieceLines, count)) * lineBytes
	return e.download(ctx, (count+e.pieceLines-1)/e.pieceLines, largest, piece, func(i int, memory []byte) error {
		return ends(i*e.pieceLines, hostmem.View[step.Line](memory))
	})
}

// mostParts bounds the parts of a batch. More would leave lines too far apart to share the caches.
const mostParts = 4

// waitFor waits for all the work, and returns its first error.
func waitFor(work []func() error) (err error) {
	for _, wait := range work {
		err = cmp.Or(err, wait())
	}
	return err
}

// wave returns about the number of threads that the card runs at once.
func (e *Engine) wave() int64 { return 1024 * int64(e.device.Processors()) }

// download copies pieces through the ring of pinned buffers, while earlier ones are being used.
// piece waits until one is ready.
func (e *Engine) download(
	ctx context.Context, count int, largest int64,
	piece func(i int) (cuda.Pointer, int64, error), use func(i int, memory []byte) error,
) error {
	var arrived [len(e.ring)][]byte
	fetch := func(_ context.Context, i int) error {
		src, bytes, err := piece(i)
		if err != nil {
			return err
		}
		defer e.meters.Download.Since(time.Now())
		memory, err := e.ring[i%len(e.ring)].grow(e.device, largest)
		if err != nil {
			return err
		}
		arrived[i%len(e.ring)] = memory[:bytes]
		e.copies.Down(memory[:bytes], src)
		e.meters.BytesDown.Add(bytes)
		return e.copies.Wait()
	}
	return engine.Ahead(ctx, count, len(e.ring), fetch, func(i int) error { return use(i, arrived[i%len(e.ring)]) })
}

// Record implements engine.Engine. Kernels fill one tape while the deliveries of the other are copied and delivered.
func (e *Engine) Record(
	ctx context.Context, job *step.Job, batch engine.Batch, layout *engine.Layout, deliver engine.PointsFunc,
) error {
	runners, err := e.prepare(job, batch, 1, batch.Len(job))
	if err != nil {
		return err
	}
	r, size := runners[0], 4*layout.Stride
	groups, largest := groupDeliveries(layout.Deliveries, e.tapeBytes/size)
	var tapes [2]cuda.Pointer
	for i := range min(len(groups), len(tapes)) {
		tapes[i] = e.buffer(fmt.Sprint("tape", i), largest*size)
	}
	places := e.upload("places", hostmem.Bytes(layout.Places))
	if e.err != nil {
		return e.err
	}
	r.pass.stride = layout.Stride
	// pointAt returns where a point of the batch lies, or would lie, on the tape of a group.
	pointAt := func(group int, point int64) cuda.Pointer {
		return tapes[group%len(tapes)] + cuda.Pointer((point-groups[group][0].First)*size)
	}
	fill := func(ctx context.Context, group int) error {
		defer e.meters.Trace.Since(time.Now())
		from, to := groups[group][0].From, groups[group][len(groups[group])-1].To
		r.pass.places, r.pass.tape = places+8*uint64(from), uint64(pointAt(group, 0))
		made, err := r.run(ctx, from, to)
		var counted uint64
		for _, slots := range layout.Slots[from:to] {
			counted += uint64(slots)
		}
		if err == nil && made != counted {
			return fmt.Errorf("the %s made %d points past the seeds, and the host counted %d",
				e.device.Name(), made, counted)
		}
		return err
	}
	return engine.Ahead(ctx, len(groups), len(tapes), fill, func(group int) error {
		deliveries := groups[group]
		piece := func(i int) (cuda.Pointer, int64, error) {
			return pointAt(group, deliveries[i].First), deliveries[i].Points() * size, nil
		}
		longest := slices.MaxFunc(deliveries, func(a, b engine.Delivery) int { return cmp.Compare(a.Points(), b.Points()) })
		return e.download(ctx, len(deliveries), longest.Points()*size, piece, func(i int, memory []byte) error {
			return deliver(deliveries[i], hostmem.View[uint32](memory))
		})
	})
}

// groupDeliveries joins deliveries into groups of at most so many points, and returns the points of the largest.
// One delivery alone has too few lines to fill a GPU.
func groupDeliveries(deliveries []engine.Delivery, points int64) (groups [][]engine.Delivery, largest int64) {
	for len(deliveries) > 0 {
		count := 1
		for count < len(deliveries) && deliveries[count].End-deliveries[0].First <= points {
			count++
		}
		largest = max(largest, deliveries[count-1].End-deliveries[0].First)
		groups, deliveries = append(groups, deliveries[:count]), deliveries[count:]
	}
	return groups, largest
}
