package trace

import (
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A budget shares a call's memory out between the field and the buffers.
type budget struct {
	// host and device are the bytes not yet given away.
	host, device int64
	// bricks says that the field is not held whole. snapshots is the number that are, for pathlines.
	bricks    bool
	snapshots int

	batchSeeds int64
	// chunkLines is the number of waiting lines that go to the engine at once.
	chunkLines int
	// deliveryBytes bounds the points that are delivered at once, and tapeBytes those that a GPU makes at once.
	deliveryBytes, tapeBytes int64
	spillBytes               int64
}

const (
	megabyte = 1 << 20
	// mostBuffers keeps the host's buffers under 1 GB, however much is free.
	mostBuffers  = 640 * megabyte
	leastBuffers = 2 * megabyte
	// leastOnGPU is the least free memory with which a GPU is used.
	leastOnGPU = 16 * megabyte
	// ampleOnGPU is the room beside the snapshots from which buffers get no larger.
	ampleOnGPU = 4096 * megabyte
)

// nodeBytes returns what one node of one snapshot takes on the host.
func (c *call) nodeBytes() int64 { return volume.NodeBytes + 4*int64(len(c.attributes.scalars)) }

func (c *call) nodes() int64 { return int64(c.schema.Grid.Box().Len()) }

// layerBytes returns what one snapshot takes on the GPU.
func (c *call) layerBytes() int64 { return volume.NodeBytes * c.nodes() }

// layers returns the number of snapshots that a line needs at once.
func (c *call) layers() int64 {
	if c.job.Uses(step.Unsteady) {
		return 2
	}
	return 1
}

// capped returns the bytes to plan with, out of so many that are free.
func (c *call) capped(free int64) int64 {
	if limit := c.tracer.config.Memory; limit > 0 {
		return min(limit, free)
	}
	return free - free/8
}

// leaveRoom returns what is left of the host's bytes beside what a call cannot cut up: lists of seeds, meshes and an FTLE.
func (c *call) leaveRoom(host int64) int64 {
	const (
		unnoticed = 16 * megabyte
		// A triangle takes its corners in the mesh, twice while it is sorted, and a share of the tree.
		triangleBytes = 84 + 2*80 + 48
	)
	var fixed int64
	for _, source := range c.seeds.sources {
		if c.options.Shard.Count <= 1 {
			fixed += source.resultBytes
		}
		if list := source.list; list != nil {
			fixed += int64(24*len(list.Points) + 8*len(list.IDs) + 4*len(list.Steps) + 8*len(list.Release))
		}
	}
	for _, mesh := range c.schema.Meshes {
		fixed += triangleBytes * int64(len(mesh.Triangles))
	}
	left := host - max(fixed-unnoticed, 0)
	if left < host/4 && c.tracer.config.Memory > 0 {
		c.warn("the seeds, the meshes and the result take %s by themselves, so the run may need more than its %s of memory", hostmem.Size(float64(fixed)), hostmem.Size(float64(host)))
	}
	return max(left, host/4)
}

// wholeCopies returns how many fields of a size fit beside the least buffers.
func wholeCopies(total, size int64) int64 {
	return (total - min(total/8, 64*megabyte)) / max(size, 1)
}

// budgetHost decides whether the host holds the field whole, and takes hold of it if it is steady.
func (c *call) budgetHost(choice tuning.Choice) error {
	b, t := &c.budget, c.tracer
	size, loaded := c.nodeBytes()*c.nodes(), int64(0)
	if _, borrowed := t.source.(*flow.Field); borrowed && c.needs.Store.Field() != nil {
		size -= c.layerBytes()
	}
	if c.job.Uses(step.Unsteady) {
		t.release(nil)
	} else {
		c.resident = t.hold(c.start)
		loaded, _ = c.resident.Bytes()
	}
	b.host = c.leaveRoom(c.capped(hostmem.Available() + loaded))
	copies := wholeCopies(b.host, size)
	b.snapshots = int(min(copies, 3))
	b.bricks = copies < c.layers() || c.nodes() > volume.MaxHeldNodes || choice.BrickCells > 0
	switch {
	case t.header.Sequential && copies < c.layers():
		return fmt.Errorf("the field needs %s of memory, and has %s; its format can only be read whole, so convert it to raw, .npy or NetCDF, which are read in bricks",
			hostmem.Size(float64(size*c.layers())), hostmem.Size(float64(b.host)))
	case b.bricks && !t.header.Sequential && c.resident != nil:
		t.release(c.resident)
		c.resident = nil
	case c.resident != nil:
		b.host -= size
	}
	return nil
}

// budgetGPU decides whether the GPU holds the field whole too.
func (c *call) budgetGPU(device *gpu.Device) error {
	room, err := device.Room(4*c.layerBytes() + ampleOnGPU)
	if err != nil {
		return err
	}
	if c.resident != nil {
		_, uploaded := c.resident.Bytes()
		room += uploaded
	}
	if room < leastOnGPU {
		return fmt.Errorf("the %s has only %s of memory free; see what holds it with nvidia-smi, or use the CPU back end", device.Name(), hostmem.Size(float64(room)))
	}
	b := &c.budget
	b.device = c.capped(room - room/16)
	copies := wholeCopies(b.device, c.layerBytes())
	b.snapshots = int(min(copies, int64(b.snapshots)))
	b.bricks = b.bricks || copies < c.layers() || !c.schema.Grid.Box().In(flow.Box{Max: device.TextureLimit()})
	return nil
}

// budgetBuffers sizes batches and deliveries. Where there are bricks, their cache gets what is left.
func (c *call) budgetBuffers(choice tuning.Choice) {
	b, onGPU := &c.budget, c.needs.Device != nil
	if !onGPU {
		b.device = math.MaxInt64 / 2
	}
	swept := b.bricks || c.job.Uses(step.Unsteady)
	host, device := b.host, b.device
	switch {
	case b.bricks:
		host, device = host/2, device/4
	case swept:
		host, device = host-int64(b.snapshots)*c.nodeBytes()*c.nodes(), device-int64(b.snapshots)*c.layerBytes()
	default:
		device -= c.layerBytes()
	}
	host, device = min(max(host, leastBuffers), mostBuffers), max(device, leastBuffers)

	halves, lines := int64(c.job.Halves()), max(c.seeds.count, 1)*int64(c.job.Halves())
	engineLines := int64(1 << 18) // beyond this, sorting more lines together gains the CPU nothing
	b.deliveryBytes, b.tapeBytes = min(host/8, 128*megabyte), min(device/4, 512*megabyte)
	if onGPU {
		engineLines = min(1<<20, max(device/2/gpu.BytesPerLine, 64))
		b.deliveryBytes = min(b.deliveryBytes, 32*megabyte, b.tapeBytes)
	}
	// A line takes its state, its ends and place, its share of the seeds, and its entries in a few queues.
	lineBytes := 200 + 8*int64(c.attributes.width)
	batchLines := min(host/2/lineBytes, engineLines)
	used := host
	if swept {
		// Every batch reads the field again, so batches are as large as can be.
		lineBytes -= 72
		batchLines = min(host*3/4/lineBytes, lines)
		b.deliveryBytes = min(b.deliveryBytes, host/32)
		b.chunkLines = int(min(engineLines, host/16/lineBytes))
		if !c.options.Last {
			b.spillBytes = host / 16
		}
		used = batchLines*lineBytes + host/4
	}
	b.batchSeeds = max(batchLines/halves, 1)
	if choice.BatchSeeds > 0 {
		b.batchSeeds, b.chunkLines, b.deliveryBytes, b.tapeBytes, b.spillBytes = int64(choice.BatchSeeds), choice.BatchSeeds, 1<<10, 1<<12, 1<<10
	}
	b.host, b.device = b.host-used, b.device-min(device, 2*b.tapeBytes+engineLines*gpu.BytesPerLine)
}

// cacheNodes returns the nodes that each layer of the cache of bricks can have.
func (c *call) cacheNodes() int64 {
	return min(c.budget.host/c.nodeBytes(), c.budget.device/volume.NodeBytes) / c.layers()
}
