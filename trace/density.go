package trace

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// A Density says where lines have spent their time.
type Density struct {
	// Grid is that of the field. For a Staggered one it has a node in each cell.
	Grid flow.Grid
	// Values has, for each node, x fastest, the time that lines spent nearest to it, each times its weight.
	Values []float32
	// Backdrop tells a picture which nodes are land. Tracing leaves it empty: see [Tracer.Backdrop].
	Backdrop flow.Backdrop
}

// A densitySum is a Density under way.
type densitySum struct {
	// weight is the one that counts as 1 in the sums, and tick the time that does.
	weight, tick float64
}

// ticksInStep makes the rounding of a step's time far less than that of a float32, with room for slow seeds.
const ticksInStep = 1 << 28

// densityNodeBytes is what a node takes: its sums, and its value.
const densityNodeBytes = 2*8 + 4

// planDensity refuses what cannot be summed, and returns the bytes that the sums take.
func (c *call) planDensity() (bytes int64, err error) {
	if !c.options.Density {
		return 0, nil
	}
	nodes, weighted := int64(c.plan.Header.Grid.Box().Len()), c.plan.Schema.Weighted
	for source, name := range c.plan.Schema.Sources {
		if c.seeds.Weighted(source) != weighted {
			return 0, badoption.Errorf("a density cannot mix seeds that are weighted by their flux with %s, "+
				"which are not", name)
		}
	}
	if nodes > math.MaxInt32 {
		return 0, badoption.Errorf("a density can have at most %d nodes, and the grid has %d; -crop takes a part",
			math.MaxInt32, nodes)
	}
	return densityNodeBytes * nodes, nil
}

// startDensity gives the job its sums, once it has its step.
func (c *call) startDensity() (err error) {
	if !c.options.Density {
		return nil
	}
	job, sum := c.plan.Job, &c.density
	for a, n := range c.plan.Header.Grid.Dims() {
		job.Density.Dims[a] = int32(n)
	}
	if job.Density.Sums, err = hostmem.Make[uint64](2 * int64(c.plan.Header.Grid.Box().Len())); err != nil {
		return fmt.Errorf("the density does not fit: %w", err)
	}
	c.touch(job.Density.Sums[:len(job.Density.Sums)/2])
	// Steps are no longer than the time limit, or than the time between points, and may be held to their cells.
	longest := min(job.Step, job.Limits.Time, c.plan.Crossing)
	if job.Interval > 0 {
		longest = min(longest, job.Interval)
	}
	job.Density.Ticks = float32(ticksInStep * job.Step / longest)
	sum.tick, sum.weight = job.Step/float64(job.Density.Ticks), 1
	job.Control.MaxSize = min(job.Control.MaxSize, float32(0x1p24*longest/job.Step)) // so that its ticks fit
	if c.plan.Schema.Weighted {
		sum.weight = c.typicalWeight()
	}
	return nil
}

// touch has the system give the sums their memory now. Threads that fault at random would wait for each other.
func (c *call) touch(sums []uint64) {
	if c.needs.Device == nil {
		defer c.meters.Prepare.Since(time.Now())
		parallel.Each(c.tracer.config.Threads, len(sums), 1<<18, func(from, to int) { clear(sums[from:to]) })
	}
}

// typicalWeight returns a power of two near the flux of a seed at which a line would cross a cell in a few steps.
// It must not depend on the weights themselves, which come batch by batch.
func (c *call) typicalWeight() float64 {
	var flux float64
	for source := range c.plan.Schema.Sources {
		for _, patch := range c.seeds.SomePatches(source) {
			flux = max(flux, c.plan.TypicalFlux(patch))
		}
	}
	_, exponent := math.Frexp(flux)
	return math.Ldexp(1, exponent)
}

// shareWeights gives the seeds of a batch what their lines deposit.
func (c *call) shareWeights(batch *seed.Batch) {
	batch.Shares = batch.Shares[:0]
	if c.options.Density && c.plan.Schema.Weighted {
		for _, weight := range batch.Weights {
			batch.Shares = append(batch.Shares, float32(weight/c.density.weight))
		}
	}
}

// finishDensity puts the sums into the summary.
func (c *call) finishDensity(ctx context.Context) error {
	if !c.options.Density {
		return nil
	}
	sums := c.plan.Job.Density.Sums
	if c.onGPU != nil {
		if err := c.onGPU.Fetch(ctx, hostmem.Bytes(sums)); err != nil {
			return err
		}
	}
	defer c.meters.Assemble.Since(time.Now())
	grid := cells.Centres(c.tracer.header.Grid)
	values, err := hostmem.Make[float32](int64(grid.Box().Len()))
	if err != nil {
		return fmt.Errorf("the density does not fit: %w", err)
	}
	c.spreadSums(sums, grid.Box(), values)
	c.summary.Density = &Density{Grid: grid, Values: values}
	return nil
}

// spreadSums adds the sum of each node or cell that was traced to the value of its node in a box.
func (c *call) spreadSums(sums []uint64, box flow.Box, values []float32) {
	traced, dims, threads := c.plan.Header.Grid.Box(), box.Dims(), c.tracer.config.Threads
	nodeOf := func(cell [3]int) [3]int { return cell }
	if view := c.reading.view; view != nil { // whose cells may share a node
		nodeOf, threads = view.NodeOf, 1
		for a, n := range traced.Dims() {
			dims[a] = max(n-1, 1)
		}
	}
	low, high, unit := sums[:len(sums)/2], sums[len(sums)/2:], c.density.tick*c.density.weight
	parallel.Each(threads, dims[1]*dims[2], 1<<16/dims[0]+1, func(from, to int) {
		for row := from; row < to; row++ {
			j, k := row%dims[1], row/dims[1]
			for i, at := 0, traced.Index(0, j, k); i < dims[0]; i, at = i+1, at+1 {
				// Back ends differ in what they have carried from the low bits.
				if carried, rest := high[at]+low[at]>>step.LowTicks, low[at]%(1<<step.LowTicks); carried|rest != 0 {
					node := nodeOf([3]int{i, j, k})
					ticks := float64(float64(carried)*(1<<step.LowTicks)) + float64(rest)
					values[box.Index(node[0], node[1], node[2])] += float32(ticks * unit)
				}
			}
		}
	})
}
