package budget

import (
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A Demand is what a call needs memory for.
type Demand struct {
	Plan *plan.Plan
	// Cap is Config.Memory.
	Cap int64
	// Seeds counts those to trace, and SeedBytes is what they hold by themselves.
	Seeds, SeedBytes int64
	// DensityBytes is what the sums of a density take, on the host and on a GPU.
	DensityBytes int64
	// Scalars counts those that are loaded beside the vectors, and RecordWords the words of a point.
	// WholeWords counts those of the attributes that belong to a whole line.
	Scalars, RecordWords, WholeWords int
	Choice                           tuning.Choice
}

// A Budget is how a demand is met.
type Budget struct {
	// Bricks says that the field is not traced whole. Snapshots is the number that are held, for pathlines.
	Bricks    bool
	Snapshots int
	// HoldsWhole says that the host holds a steady field whole, even if the GPU takes it in bricks.
	HoldsWhole bool

	// BatchSeeds is the number of seeds that are traced together.
	BatchSeeds int64
	// ChunkLines is the number of waiting lines that go to the engine at once.
	ChunkLines int
	// DeliveryBytes bounds the points that are delivered at once, TapeBytes those that a GPU makes at once,
	// and SpillBytes those that wait in memory.
	DeliveryBytes, TapeBytes, SpillBytes int64
	// ReservedBytes, if not 0, is the room for the longest that a batch's lines could be, so that they are traced once.
	ReservedBytes int64

	demand Demand
	// nodes counts those of a snapshot, and layers the snapshots that a line needs at once.
	nodes, layers int64
	// host and device are the bytes not yet given away.
	host, device int64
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

// New returns a budget in which nothing is decided yet.
func New(demand Demand) *Budget {
	nodes, layers := demand.Plan.Header.Grid.Box().Len(), demand.Plan.Layers()
	return &Budget{demand: demand, nodes: int64(nodes), layers: int64(layers)}
}

// nodeBytes returns what one node of one snapshot takes on the host.
func (b *Budget) nodeBytes() int64 { return b.deviceNodeBytes() + 4*int64(b.demand.Scalars) }

// deviceNodeBytes returns the same on the GPU.
func (b *Budget) deviceNodeBytes() int64 {
	if b.demand.Plan.Job.Uses(step.CarriesIntegrals) {
		return 2 * volume.NodeBytes
	}
	return volume.NodeBytes
}

// LayerBytes returns what one snapshot takes on the GPU.
func (b *Budget) LayerBytes() int64 { return b.deviceNodeBytes() * b.nodes }

// Sweeps reports whether the field passes through memory, as bricks or as snapshots.
func (b *Budget) Sweeps() bool { return b.Bricks || b.layers > 1 }

// capped returns the bytes to plan with, out of so many that are free.
func (b *Budget) capped(free int64) int64 {
	if limit := b.demand.Cap; limit > 0 {
		return min(limit, free)
	}
	return free - free/8
}

func sizeText(bytes int64) string { return hostmem.Size(float64(bytes)) }

// leaveRoom returns what is left of the host's bytes beside what a call cannot cut up:
// lists of seeds, meshes, an FTLE, a density, and the points of a curvilinear grid.
func (b *Budget) leaveRoom(host int64) int64 {
	const (
		unnoticed = 16 * megabyte
		// A triangle takes its corners in the mesh, twice while it is sorted, and its part of the tree.
		// Pieces can add a quarter to those two.
		triangleBytes = 84 + (2*88+48)*5/4
	)
	fixed := b.demand.SeedBytes + b.demand.DensityBytes + b.demand.Plan.System.Bytes()
	if plan := b.demand.Plan; plan.Given != plan.System {
		fixed += plan.Given.Bytes()
	}
	for _, mesh := range b.demand.Plan.Schema.Meshes {
		fixed += triangleBytes * int64(len(mesh.Triangles))
	}
	left := host - max(fixed-unnoticed, 0)
	if left < host/4 && b.demand.Cap > 0 {
		b.demand.Plan.Warn("the seeds, the meshes, the grid's points and the result take %s by themselves, "+
			"so the run may need more than its %s of memory", sizeText(fixed), sizeText(host))
	}
	return max(left, host/4)
}

// wholeCopies returns how many fields of a size fit beside the least buffers.
func wholeCopies(total, size int64) int64 {
	return (total - min(total/8, 64*megabyte)) / max(size, 1)
}

// FitHost decides whether the host holds the field whole. loaded is the bytes of it that an earlier call has left,
// and borrowed says that the caller's own nodes serve, on the host or on the GPU.
func (b *Budget) FitHost(loaded int64, borrowed bool) error {
	size, sequential := b.nodeBytes()*b.nodes, b.demand.Plan.Header.Sequential
	if borrowed {
		size -= volume.NodeBytes * b.nodes
	}
	b.host = b.leaveRoom(b.capped(hostmem.Spare(size-loaded+mostBuffers) + loaded))
	copies := wholeCopies(b.host, size)
	if sequential && copies < b.layers {
		return fmt.Errorf("the field needs %s of memory, and has %s; its format can only be read whole, "+
			"so convert it to raw, .npy or NetCDF, which are read in bricks", sizeText(size*b.layers), sizeText(b.host))
	}
	b.Snapshots = int(min(copies, 3))
	b.Bricks = copies < b.layers || b.nodes > volume.MaxHeldNodes || b.demand.Choice.BrickCells > 0
	if b.HoldsWhole = b.layers == 1 && (!b.Bricks || sequential); b.HoldsWhole {
		b.host -= size
	}
	return nil
}

// FitGPU decides whether the GPU holds the field whole too. uploaded is the bytes of it that are there already.
func (b *Budget) FitGPU(device *gpu.Device, uploaded int64) error {
	room, err := device.Room(4*b.LayerBytes() + b.demand.DensityBytes + ampleOnGPU)
	if err != nil {
		return err
	}
	if room += uploaded - b.demand.DensityBytes; room < leastOnGPU {
		return fmt.Errorf("the %s has only %s of memory free; "+
			"see what holds it with nvidia-smi, or use the CPU back end",
			device.Name(), sizeText(room+b.demand.DensityBytes))
	}
	b.device = b.capped(room - room/16)
	copies := wholeCopies(b.device, b.LayerBytes())
	b.Snapshots = int(min(copies, int64(b.Snapshots)))
	fitsTexture := b.demand.Plan.Header.Grid.Box().In(flow.Box{Max: device.TextureLimit()})
	b.Bricks = b.Bricks || copies < b.layers || !fitsTexture
	return nil
}

// SizeBuffers sizes batches and deliveries. Where there are bricks, their cache gets what is left.
func (b *Budget) SizeBuffers(onGPU bool, threads int) {
	if !onGPU {
		b.device = math.MaxInt64 / 2
	}
	host, device, snapshots := b.host, b.device, int64(b.Snapshots)
	switch {
	case b.Bricks:
		host, device = host/2, device/4
	case b.Sweeps():
		host, device = host-snapshots*b.nodeBytes()*b.nodes, device-snapshots*b.LayerBytes()
	default:
		device -= b.LayerBytes()
	}
	host, device = min(max(host, leastBuffers), mostBuffers), max(device, leastBuffers)

	job := b.demand.Plan.Job
	halves, payload := int64(job.Halves()), gpu.PayloadBytes(job)
	engineLines := int64(1 << 18) // beyond this, sorting more lines together gains the CPU nothing
	b.DeliveryBytes, b.TapeBytes = min(host/8, 128*megabyte), min(device/4, 512*megabyte)
	if onGPU {
		engineLines = min(1<<20, max(device/2/(gpu.BytesPerLine+payload), 64))
		b.DeliveryBytes = min(b.DeliveryBytes, 32*megabyte, b.TapeBytes)
	}
	// A line takes its state, its ends and place, its part of the seeds, and its entries in a few queues.
	lineBytes := 208 + payload + 4*int64(b.demand.RecordWords) + 32
	if b.demand.Plan.Options.Last && !b.Sweeps() {
		lineBytes += 2 * 4 * int64(b.demand.RecordWords+b.demand.WholeWords-3) // two batches hold the attributes again
	}
	if b.demand.Plan.Schema.Weighted {
		lineBytes += 3 * (8 + 16) // its weight and travel times, which two batches hold again
	}
	batchLines := min(host/2/lineBytes, engineLines)
	used := host
	if b.Sweeps() {
		// Every batch reads the field again, so batches are as large as can be.
		lineBytes -= 72
		forLines := host * 3 / 4
		if b.Bricks {
			forLines = host // a smaller cache costs fewer loads than a second batch
		}
		batchLines = min(forLines/lineBytes, max(b.demand.Seeds, 1)*halves)
		b.DeliveryBytes = min(b.DeliveryBytes, host/32)
		b.ChunkLines = int(min(engineLines, host/16/lineBytes))
		if !b.demand.Plan.Options.Last {
			b.SpillBytes = host / 16
		}
		used = batchLines*lineBytes + host/4
	}
	b.BatchSeeds = max(batchLines/halves, 1)
	// Scalars are added to whole tapes, which must have no gaps.
	switch o := &b.demand.Plan.Options; {
	case b.Sweeps() || o.Last || b.demand.Scalars > 0 || o.Section != nil && o.Crossings == 0:
	case !onGPU:
		b.reserve(host/4, 128*int64(threads))
	case o.Section != nil: // which has so few points that tracing, and not their way to the host, takes the time
		b.reserve(min(host/2, b.TapeBytes), 1<<17)
	}
	if seeds := b.demand.Choice.BatchSeeds; seeds > 0 {
		b.BatchSeeds, b.ChunkLines = int64(seeds), seeds
		b.DeliveryBytes, b.TapeBytes, b.SpillBytes, b.ReservedBytes = 1<<10, 1<<12, 1<<10, 0
	}
	b.host, b.device = b.host-used, b.device-min(device, 2*b.TapeBytes+engineLines*(gpu.BytesPerLine+payload))
}

// reserve cuts batches down to the seeds whose lines fit into some bytes at their longest, unless those are too few.
func (b *Budget) reserve(bytes, least int64) {
	job := b.demand.Plan.Job
	halves, longest := int64(job.Halves()), job.MostSlots(&step.Seeds{}, 0)
	seeds := bytes / (4 * int64(b.demand.RecordWords) * (halves*longest + 1))
	if seeds >= max(min(b.demand.Seeds, least), 1) {
		b.BatchSeeds, b.ReservedBytes = min(b.BatchSeeds, seeds), bytes
	}
}

// DeliveryPoints returns the points that a delivery may have. Attributes are copied once more on their way.
func (b *Budget) DeliveryPoints() int64 {
	if words := int64(b.demand.RecordWords); words > 3 && b.ReservedBytes == 0 {
		return b.DeliveryBytes / (6 * words)
	}
	return b.DeliveryBytes / (4 * int64(b.demand.RecordWords))
}

// CacheNodes returns the nodes that each layer of the cache of bricks can have.
func (b *Budget) CacheNodes() int64 {
	return min(b.host/b.nodeBytes(), b.device/b.deviceNodeBytes()) / b.layers
}
