package volume

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
)

// A Cache holds some of the field's bricks, the same on the host and on the GPU. The oldest makes room for the next.
type Cache struct {
	Bricking
	needs    *Needs
	view     *HostView
	nodes    [][]flow.Node
	textures []*gpu.Texture
	unpins   []func()
	pages    []int32
	// slotBricks has the brick in each slot, or -1, and next the slot to fill next.
	slotBricks []int32
	next       int
}

// NewCache makes an empty cache the job's volume.
func NewCache(ctx context.Context, needs *Needs, job *step.Job, bricking Bricking) (_ *Cache, err error) {
	c := &Cache{Bricking: bricking, needs: needs, view: needs.hostView()}
	c.slotBricks = slices.Repeat([]int32{-1}, c.slots)
	if c.count() > math.MaxInt32-1 {
		return nil, errors.New("the field has too many bricks for so little memory")
	}
	if c.pages, err = hostmem.Make[int32](int64(c.count())); err != nil {
		return nil, err
	}
	for brick := range c.pages {
		c.pages[brick] = -1
	}
	job.Features |= step.Paged
	job.Volume = step.Volume{
		Pages: c.pages, Dims: narrow(c.dims), Shift: narrow(c.shift), Bricks: narrow(c.bricks), Halo: narrow(c.halo),
		Tiles: [2]int32{int32(c.tiles[0]), int32(c.tiles[1])},
	}
	for layer := 0; layer == 0 || layer == 1 && job.Uses(step.TwoLayers); layer++ {
		if err := c.addLayer(ctx, job, layer); err != nil {
			c.Close()
			return nil, fmt.Errorf("the cache of bricks does not fit: %w", err)
		}
	}
	return c, nil
}

// Pinning takes about half a second for each GB, which a job that touches little of a larger cache would not win back.
const leastPinned, mostPinned = 16 << 20, 2 << 30

func (c *Cache) addLayer(ctx context.Context, job *step.Job, layer int) error {
	size := int64(c.slots) * int64(c.slotNodes())
	nodes, err := hostmem.Make[flow.Node](size)
	if err != nil {
		return err
	}
	c.nodes, job.Volume.Layers[layer] = append(c.nodes, nodes), nodes
	for range c.needs.ofLayer(layer).Scalars {
		values, err := hostmem.Make[float32](size)
		if err != nil {
			return err
		}
		c.view.Scalars[layer] = append(c.view.Scalars[layer], values)
	}
	if device := c.needs.Device; device != nil {
		texture, err := device.NewTexture(ctx, c.inTexture(c.slots-1).Max)
		if err != nil {
			return err
		}
		c.textures = append(c.textures, texture)
		texture.Bind(job, layer)
		// Every slot is uploaded many times, and far faster if pinned.
		if bytes := size * NodeBytes; bytes >= leastPinned && bytes <= mostPinned {
			if unpin, err := device.Pin(hostmem.Bytes(nodes)); err == nil {
				c.unpins = append(c.unpins, unpin)
			}
		}
	}
	return nil
}

// Close implements Pager.
func (c *Cache) Close() {
	for _, texture := range c.textures {
		texture.Close()
	}
	for _, unpin := range c.unpins {
		unpin()
	}
	c.textures, c.unpins = nil, nil
}

func (c *Cache) evict(slot int) {
	if brick := c.slotBricks[slot]; brick >= 0 {
		c.pages[brick], c.slotBricks[slot] = -1, -1
	}
}

// load starts to read bricks into the oldest slots. The function that it returns waits for them, and enters them.
func (c *Cache) load(ctx context.Context, job *step.Job, bricks []int32) (finish func() error) {
	slots := make([]int, len(bricks))
	for i := range slots {
		slots[i], c.next = c.next, (c.next+1)%c.slots
		c.evict(slots[i])
	}
	store := c.needs.Store
	wait := parallel.Go(func() error {
		defer store.Meters.Load.Since(time.Now())
		return parallel.For(ctx, store.Threads, len(bricks), 1, func(i, _ int) error {
			return c.fill(ctx, job, bricks[i], slots[i])
		})
	})
	return func() error {
		if err := wait(); err != nil {
			return err
		}
		for i, brick := range bricks {
			c.pages[brick], c.slotBricks[slots[i]] = int32(slots[i]), brick
		}
		store.Meters.Bricks.Add(int64(len(bricks)))
		return nil
	}
}

func (c *Cache) fill(ctx context.Context, job *step.Job, brick int32, slot int) error {
	window, size := c.window(brick), c.slotNodes()
	for layer, pool := range c.nodes {
		needs := c.needs.ofLayer(layer)
		store, at, nodes := needs.Store, c.view.Times[layer], pool[slot*size:][:size]
		err := readWindow(job, window, nodes, func(box flow.Box, dst []flow.Node) error {
			return store.Read(ctx, at, box, dst)
		})
		for i, name := range needs.Scalars {
			values := c.view.Scalars[layer][i][slot*size:][:size]
			err = cmp.Or(err, readWindow(job, window, values, func(box flow.Box, dst []float32) error {
				return store.ReadScalar(ctx, name, at, box, dst)
			}))
		}
		if err == nil && c.textures != nil {
			err = c.textures[layer].Upload(ctx, c.inTexture(slot), nodes, store.Meters)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mostIdleRounds is the number of rounds without a step after which bricks are loaded for one line alone.
// Only steps longer than the halo, which need several bricks at once, can take turns at evicting each other's.
const mostIdleRounds = 8

// Visit implements Pager. Each round traces the lines whose bricks are there, and loads others meanwhile.
func (c *Cache) Visit(
	ctx context.Context, job *step.Job, interval Interval, lines []step.Line, ready []int32, advance Advance,
) error {
	if interval.Times != c.view.Times {
		for slot := range c.slotBricks {
			c.evict(slot)
		}
		c.view.Times = interval.Times
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	waiting, tour, marks := queue{}, tour{bricks: c.bricks}, make([]uint64, len(lines)/64+1)
	var wants []int32
	for idleRounds := 0; len(ready)+len(waiting) > 0; ready = waiting.takeReady(c.pages, marks) {
		wanted := tour.next(waiting, max(c.slots/8, 1))
		switch {
		case idleRounds > mostIdleRounds+4*c.slots:
			return errors.New(
				"one step needs more bricks than the memory holds; shorten the step, or allow more memory")
		case idleRounds > mostIdleRounds && len(ready) > 0:
			wanted = nil
		case idleRounds > mostIdleRounds:
			wanted = waiting.firstLine()
		}
		wants = hostmem.Resized(wants, len(ready))
		finish, before := c.load(ctx, job, wanted), c.review(lines, ready, wants)
		if err := advance(ctx, c.view, ready); err != nil {
			cancel()
			_ = finish() // the first error is the one to report
			return err
		}
		if idleRounds++; c.review(lines, ready, wants) != before {
			idleRounds = 0
		}
		for i, brick := range wants {
			if brick >= 0 {
				waiting[brick] = append(waiting[brick], ready[i])
			}
		}
		if err := finish(); err != nil {
			return err
		}
	}
	return nil
}

// review sets the brick that each of some lines wants, or -1. It returns a sum that changes whenever one of them
// takes a step, shortens its next try, or ends. The lines lie far apart, so one thread would keep a GPU waiting.
func (c *Cache) review(lines []step.Line, numbers, wants []int32) uint64 {
	var total atomic.Uint64
	parallel.Each(c.needs.Store.Threads, len(numbers), 2048, func(from, to int) {
		var sum uint64
		for i := from; i < to; i++ {
			line := &lines[numbers[i]]
			sum += uint64(line.Steps)<<32 + uint64(math.Float32bits(line.Size)) + uint64(line.State.Stop)<<56
			wants[i] = line.Brick - 1
		}
		total.Add(sum)
	})
	return total.Load()
}
