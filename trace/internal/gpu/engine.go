package gpu

import (
	"cmp"
	"context"
	"fmt"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

const lineBytes = int64(unsafe.Sizeof(step.Line{}))

// BytesPerLine is what a line takes on the device: itself, its place, its ticket, and its entries in three queues.
const BytesPerLine = lineBytes + 8 + 8 + 3*4

// PayloadBytes returns what each of a job's lines takes beside that.
func PayloadBytes(job *step.Job) int64 {
	if !job.Uses(step.Payloads) {
		return 0
	}
	return int64(unsafe.Sizeof(step.Payload{}))
}

// An Engine is an engine.Engine on a GPU.
type Engine struct {
	*workspace
	owner   *Device
	meters  *engine.Meters
	threads int
	// recording says that the ring is busy with downloads, so that uploads cannot use it.
	recording bool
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
	r, err := e.prepare(job, batch)
	if err != nil {
		return err
	}
	count := batch.Len(job)
	if batch.Tape != nil {
		err = r.runOnTape(ctx)
	} else {
		_, err = r.run(ctx, 0, count)
	}
	if err != nil {
		return err
	}
	if batch.Row != nil {
		return r.deliverWholes(ctx, ends)
	}
	piece := func(i int) piece {
		first, lines := int64(i*e.pieceLines), int64(min(e.pieceLines, count-i*e.pieceLines))
		return piece{
			spanOf(r.pass.lines, lineBytes, first, lines), spanOf(r.pass.payloads, PayloadBytes(job), first, lines),
		}
	}
	return e.download(ctx, (count+e.pieceLines-1)/e.pieceLines, piece, func(i int, memory []byte) error {
		lines, payloads := memory[:piece(i)[0].bytes], memory[piece(i)[0].bytes:]
		return ends(engine.Piece{
			First: i * e.pieceLines, Lines: hostmem.View[step.Line](lines),
			Payloads: hostmem.View[step.Payload](payloads),
		})
	})
}

// runOnTape traces a batch that has a tape of its own, and fills that.
func (r *runner) runOnTape(ctx context.Context) error {
	tape := hostmem.Bytes(r.batch.Tape.Words)
	size := int64(len(tape))
	r.pass.tape, r.pass.stride = uint64(r.buffer("tape0", size)), r.batch.Tape.Stride
	r.pass.places = r.upload("places", hostmem.Bytes(r.batch.Places))
	if r.err != nil {
		return r.err
	}
	r.work.Zero(cuda.Pointer(r.pass.tape), size) // lines may leave some of their room unused
	if _, err := r.run(ctx, 0, r.batch.Len(r.job)); err != nil {
		return err
	}
	return r.downloadInto(ctx, tape, r.pass.tape)
}

// downloadInto fills memory of any size from an address on the device.
func (e *Engine) downloadInto(ctx context.Context, dst []byte, from uint64) error {
	size, most := int64(len(dst)), int64(e.pieceLines)*lineBytes
	piece := func(i int) piece { return piece{spanOf(from, 1, int64(i)*most, min(most, size-int64(i)*most))} }
	return e.download(ctx, int((size+most-1)/most), piece, func(i int, memory []byte) error {
		e.copyInParallel(dst[int64(i)*most:], memory)
		return nil
	})
}

// A span is memory on the device, and a piece is what arrives on the host as one.
type (
	span struct {
		from  cuda.Pointer
		bytes int64
	}
	piece [2]span
)

// spanOf returns so many elements of an array, whose elements have this size.
func spanOf(array uint64, size, first, count int64) span {
	return span{cuda.Pointer(array) + cuda.Pointer(first*size), count * size}
}

// download copies pieces through the ring of pinned buffers, while earlier ones are being used.
func (e *Engine) download(
	ctx context.Context, count int, pieceAt func(i int) piece, use func(i int, memory []byte) error,
) error {
	var largest int64
	for i := range count {
		largest = max(largest, pieceAt(i)[0].bytes+pieceAt(i)[1].bytes)
	}
	var arrived [len(e.ring)][]byte
	fetch := func(_ context.Context, i int) error {
		defer e.meters.Download.Since(time.Now())
		memory, err := e.ring[i%len(e.ring)].grow(e.device, largest)
		if err != nil {
			return err
		}
		var filled int64
		for _, part := range pieceAt(i) {
			if part.bytes > 0 {
				e.copies.Down(memory[filled:][:part.bytes], part.from)
			}
			filled += part.bytes
		}
		arrived[i%len(e.ring)] = memory[:filled]
		e.meters.BytesDown.Add(filled)
		return e.copies.Wait()
	}
	return engine.Ahead(ctx, count, len(e.ring), fetch, func(i int) error { return use(i, arrived[i%len(e.ring)]) })
}

// Record implements engine.Engine. Kernels fill one tape while the deliveries of the other are copied and delivered.
func (e *Engine) Record(
	ctx context.Context, job *step.Job, batch engine.Batch, layout *engine.Layout, deliver engine.PointsFunc,
) error {
	return e.record(ctx, job, batch, layout, func(deliveries []engine.Delivery, tape cuda.Pointer) error {
		piece := func(i int) piece {
			return piece{spanOf(uint64(tape), 4*layout.Stride, deliveries[i].First, deliveries[i].Points())}
		}
		return e.download(ctx, len(deliveries), piece, func(i int, memory []byte) error {
			return deliver(deliveries[i], hostmem.View[uint32](memory))
		})
	})
}

// RecordOnCard is Record with the records left on the device.
func (e *Engine) RecordOnCard(
	ctx context.Context, job *step.Job, batch engine.Batch, layout *engine.Layout,
	deliver func(delivery engine.Delivery, records cuda.Pointer) error,
) error {
	return e.record(ctx, job, batch, layout, func(deliveries []engine.Delivery, tape cuda.Pointer) (err error) {
		for i := 0; i < len(deliveries) && err == nil; i++ {
			err = deliver(deliveries[i], tape+cuda.Pointer(deliveries[i].First*4*layout.Stride))
		}
		return err
	})
}

// record calls use for each tape that is full, with the address at which the batch's first point would lie on it.
func (e *Engine) record(
	ctx context.Context, job *step.Job, batch engine.Batch, layout *engine.Layout,
	use func(deliveries []engine.Delivery, tape cuda.Pointer) error,
) error {
	r, err := e.prepare(job, batch)
	if err != nil {
		return err
	}
	size := 4 * layout.Stride
	groups, largest := groupDeliveries(layout.Deliveries, e.tapeBytes/size)
	var tapes [2]cuda.Pointer
	for i := range min(len(groups), len(tapes)) {
		tapes[i] = e.buffer(fmt.Sprint("tape", i), largest*size)
		if _, words := step.Columns(job.Features); int64(words) < layout.Stride && e.err == nil {
			e.work.Zero(tapes[i], largest*size) // the host fills in scalars, but their words come down too
		}
	}
	places := e.upload("places", hostmem.Bytes(layout.Places))
	if err := cmp.Or(e.err, e.work.Wait()); err != nil {
		return err
	}
	e.recording, r.pass.stride = true, layout.Stride
	defer func() { e.recording = false }()
	tapeOf := func(group int) cuda.Pointer {
		return tapes[group%len(tapes)] - cuda.Pointer(groups[group][0].First*size)
	}
	fill := func(ctx context.Context, group int) error {
		from, to := groups[group][0].From, groups[group][len(groups[group])-1].To
		r.pass.places, r.pass.tape = places+8*uint64(from), uint64(tapeOf(group))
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
	return engine.Ahead(ctx, len(groups), len(tapes), fill, func(i int) error { return use(groups[i], tapeOf(i)) })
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
