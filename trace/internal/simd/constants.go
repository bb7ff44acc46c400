package simd

import (
	"math"
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/step"
)

const nodeBytes = unsafe.Sizeof(step.Node{})

// cachedNodes is the size of a field that stays in a core's own cache, so that prefetching it is only work.
const cachedNodes = 1 << 16

// address returns where a slice begins. The slice must be on the heap, and be kept alive.
func address[T any](values []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(values))) }

// featureSwitches pairs features with the switches that they turn on.
var featureSwitches = [...]struct {
	feature step.Features
	on      uint32
}{
	{step.UnevenX, unevenX}, {step.UnevenY, unevenY}, {step.UnevenZ, unevenZ},
	{step.PeriodicX, periodicX}, {step.PeriodicY, periodicY}, {step.PeriodicZ, periodicZ},
	{step.Turned, turned}, {step.LonLat, lonLat}, {step.Paged, paged}, {step.Normalizes, normalizes},
	{step.Factored, factored}, {step.Unsteady, unsteady}, {step.Adaptive, adaptive}, {step.Measured, measured},
	{step.Clocked, clocked}, {step.MinSpeed, minSpeed}, {step.Closing, closing}, {step.Meshed, meshed}, {step.Keeps, keeps},
}

// heldNodes returns the number of nodes in the shortest layer that the job samples.
func heldNodes(job *step.Job) int64 {
	layers := &job.Volume.Layers
	if job.Uses(step.Unsteady) {
		return int64(min(len(layers[0]), len(layers[1])))
	}
	return int64(len(layers[0]))
}

// strides returns the distance between nodes along each axis, and that to a cell's upper node, which is 0 on a flat axis.
func strides(job *step.Job) (stride, hop [3]int64) {
	dims := job.Volume.Dims
	stride = [3]int64{1, int64(dims[0]), int64(dims[0]) * int64(dims[1])}
	for a, axis := range job.Axes {
		if axis.Nodes > 1 {
			hop[a] = stride[a]
		}
	}
	return stride, hop
}

// paddedWidths returns the widths of each uneven axis, with the last before the first and the first after the last.
func paddedWidths(job *step.Job) (padded [3][]float32) {
	for a, axis := range job.Axes {
		if widths := axis.Widths; job.Uses(step.UnevenX << a) {
			padded[a] = slices.Concat(widths[len(widths)-1:], widths, widths[:1])
		}
	}
	return padded
}

func switchesOf(job *step.Job) (switches uint32) {
	set := func(on uint32, wanted bool) {
		if wanted {
			switches |= on
		}
	}
	for _, pair := range featureSwitches {
		set(pair.on, job.Uses(pair.feature))
	}
	set(farWraps, max(job.Axes[0].Span, job.Axes[1].Span, job.Axes[2].Span) > step.FarthestWrap)
	set(wraps, job.Wraps)
	set(cellBound, job.CellBound)
	return switches
}

func constantsOf(job *step.Job, widths *[3][]float32) constants {
	volume, surfaces := &job.Volume, &job.Surfaces
	stride, hop := strides(job)
	c := constants{
		switches: switchesOf(job), creep: job.Creep,
		pages: address(volume.Pages), slotNodes: int32(stride[2] * int64(volume.Dims[2])),
		bins: address(surfaces.Bins), binShift: surfaces.BinShift, meshReach: surfaces.Reach,
		latitudes: address(job.Latitudes), degrees: job.Degrees,
		leastColatitude: step.LeastColatitude, radiansPerDegree: step.RadiansPerDegree, cosineTerms: step.CosineTerms(),
		leastHeading: step.LeastHeading, leastSpeed: job.LeastSpeed, mostSlowness: step.MostSlowness,
		tolerance: job.Tolerance, leastShare: job.LeastShare, nearLeast: job.LeastShare * 1.001, mostShare: job.MostShare,
		step: job.Step, stretch: step.Stretch, timeSlack: job.Step * step.TimeSlack,
		window: job.Window, windowSpan: job.Window[1] - job.Window[0], momentStep: job.MomentStep(),
		lengthScale: job.LengthScale, timeScale: job.TimeScale, longEnough: job.MaxLength * (1 - step.LengthSlack),
		offset: job.Offset,
	}
	if c.leads = [3]float32{0, 1.5, 2}; job.Uses(step.Adaptive) {
		c.leads = [3]float32{1.3, 1.7, 2}
	}
	for i, nodes := range [4]int64{0, hop[1], hop[2], hop[1] + hop[2]} {
		c.edgeHops[i] = uintptr(nodes) * nodeBytes
	}
	for a := range 3 {
		from := &job.Axes[a]
		c.scale[a], c.metric[a], c.directions[a] = job.Scale[a], job.Metric[a], job.Directions[a]
		c.axes[a] = axis{
			widths: address(widths[a]), coords: address(from.Coords),
			origin: from.Origin, unit: from.Unit, span: from.Span, seam: float64(from.Seam), wideLast: float64(from.Last),
			last: from.Last, low: from.Low, high: from.High, homing: from.Homing,
			weight: float32(from.Weight), rounding: float32(0x1p-12 + float64(from.Span*0x1p-20)),
			period: from.Last + 1, cells: int32(from.Last) + 1, reach: float32(math.Min(from.Span, step.FarthestWrap)), seamCell: from.Nodes - 1,
			// Indices wrap round at 32 bits, so these may too.
			stride: int32(stride[a]), hop: int32(hop[a]), seamHop: int32(-stride[a] * int64(from.Nodes-1)),
			shift: volume.Shift[a], halo: volume.Halo[a], bricks: volume.Bricks[a], lastInSlot: max(volume.Dims[a]-2, 0),
			nodes: volume.Dims[a], bins: surfaces.BinDims[a],
		}
		c.axes[a].lastInner = int32(from.Last)
		if job.Uses(step.Paged) {
			c.axes[a].seamCell = -1 // a slot has its own copy of the nodes across a seam
		} else if job.Uses(step.PeriodicX << a) {
			c.axes[a].lastInner = max(int32(from.Nodes)-2, 0)
		}
	}
	return c
}
