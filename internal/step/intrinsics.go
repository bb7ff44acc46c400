package step

import (
	"math"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Each function here has a twin in kernels/intrinsics.cuh.

// Uses reports whether the job has any of these features. On the GPU the answer is a constant.
func (job *Job) Uses(features Features) bool { return job.Features&features != 0 }

func floor32(x float32) float32 { return float32(math.Floor(float64(x))) }
func floor64(x float64) float64 { return math.Floor(x) }
func sqrt32(x float32) float32  { return float32(math.Sqrt(float64(x))) }
func sqrt64(x float64) float64  { return math.Sqrt(x) }
func abs32(x float32) float32   { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func abs64(x float64) float64   { return math.Abs(x) }

// fma32 returns a × b + c, rounded once.
func fma32(a, b, c float32) float32 { return exact.FMA32(a, b, c) }

func toBits64(x float64) uint64    { return math.Float64bits(x) }
func toBits(x float32) uint32      { return math.Float32bits(x) }
func fromBits(bits uint32) float32 { return math.Float32frombits(bits) }

// saturate clamps x to [0, 1], and turns NaN into 0.
func saturate(x float32) float32 { return lesser(greater(x, 0), 1) }

// both and either are && and || with no branch on the GPU.
func both(a, b bool) bool   { return a && b }
func either(a, b bool) bool { return a || b }

// setIf and countIf are assignments under a predicate. On the GPU they cost neither a branch nor a copy.
func setIf(on bool, to *float32, x float32) { *to = pick(on, x, *to) }

func countIf(on bool, count *int32) {
	if on {
		*count++
	}
}

func addAtomically(sum *uint64, amount uint64) { atomic.AddUint64(sum, amount) }

// rarely returns its condition. The vector paths jump over what depends on it, unless it holds in some lane.
func rarely(condition bool) bool { return condition }

// clampCell clamps a cell's number to [0, last], and turns NaN into 0.
func clampCell(cell, last float32) float32 { return clamp(cell, 0, last) }

// fetch reads the corners of a cell from one layer, x fastest.
func (job *Job) fetch(layer int32, address *Address, corners *Corners) {
	nodes := job.Volume.Layers[layer]
	for corner, index := range job.Volume.indices(address) {
		corners[corner] = nodes[index]
	}
}

// fetchPlaces reads the places of a cell's corners, x fastest.
func (job *Job) fetchPlaces(cell Vector, corners *Corners) {
	places := &job.Geometry.Places
	volume, address := Volume{Dims: places.Dims}, Address{Low: cell, High: cell.plus(Vector{1, 1, 1})}
	for corner, index := range volume.indices(&address) {
		corners[corner] = places.Nodes[index]
	}
}

// outlinedSlope is a careful slope.
// On the GPU it is out of line and has a sampler of its own, which then stays in registers.
func (s *Sampler) outlinedSlope(job *Job, cell Vector, stage Stage) Slope {
	var slope Slope
	s.slope(job, cell, &stage, true, &slope)
	return slope
}

// filtered lets the texture unit interpolate. The host has none.
func (s *Sampler) filtered(*Job) Vector { return s.layers[0].at(s.fraction) }
