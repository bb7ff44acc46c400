package gpu

import (
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A workspace is the streams and buffers of one call. It is kept for the next, since pinning memory is slow.
type workspace struct {
	device cuda.Device
	// work runs kernels, side runs more of them in work's gaps, and copies brings results to the host meanwhile.
	work, side, copies cuda.Stream
	buffers            map[string]buffer
	ring               [3]pinned
	// report is where the counters arrive after each pass.
	report pinned
	// err is the first allocation that failed.
	err error
}

type buffer struct {
	pointer cuda.Pointer
	bytes   int64
}

type pinned struct {
	memory []byte
	unpin  func()
}

func (d *Device) takeWorkspace() (*workspace, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if last := len(d.idle) - 1; last >= 0 {
		w := d.idle[last]
		d.idle = d.idle[:last]
		return w, nil
	}
	w := &workspace{device: d.Device, buffers: map[string]buffer{}}
	for _, stream := range []*cuda.Stream{&w.work, &w.side, &w.copies} {
		made, err := d.NewStream()
		if err != nil {
			w.close()
			return nil, err
		}
		*stream = made
	}
	return w, nil
}

func (d *Device) giveBack(w *workspace) {
	if w.err != nil || w.work.Wait() != nil || w.side.Wait() != nil || w.copies.Wait() != nil {
		w.close()
		return
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.idle = append(d.idle, w)
}

// buffer returns device memory of at least this size and of any content. A failure is left in w.err.
func (w *workspace) buffer(name string, bytes int64) cuda.Pointer {
	if held, ok := w.buffers[name]; ok {
		if held.bytes >= bytes {
			return held.pointer
		}
		w.device.Release(held.pointer)
		delete(w.buffers, name)
	}
	if w.err != nil {
		return 0
	}
	var pointer cuda.Pointer
	if pointer, w.err = w.device.Allocate(bytes); w.err == nil {
		w.buffers[name] = buffer{pointer, bytes}
	}
	return pointer
}

// leastPinned is large enough for Go to give a buffer pages of its own: CUDA refuses to pin a page twice.
const leastPinned = 64 << 10

// grow returns memory of this size and of any content, pinned if it can be.
func (p *pinned) grow(device cuda.Device, bytes int64) ([]byte, error) {
	if int64(len(p.memory)) < bytes || p.memory == nil {
		p.close()
		size := max(bytes, leastPinned)
		if size > 1<<20 {
			// Deliveries differ a little in size, and this spares pinning again.
			size = (size + 1<<20 - 1) &^ (1<<20 - 1)
		}
		memory, err := hostmem.Make[byte](size)
		if err != nil {
			return nil, err
		}
		p.unpin, _ = device.Pin(memory) // copies work without
		p.memory = memory
	}
	return p.memory[:bytes], nil
}

func (p *pinned) close() {
	if p.unpin != nil {
		p.unpin()
	}
	*p = pinned{}
}

func (w *workspace) close() {
	for _, stream := range []cuda.Stream{w.work, w.side, w.copies} {
		if stream != nil {
			stream.Close()
		}
	}
	for _, held := range w.buffers {
		w.device.Release(held.pointer)
	}
	for i := range w.ring {
		w.ring[i].close()
	}
	w.report.close()
}
