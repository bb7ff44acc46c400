package step

import (
	"math"
	"slices"
)

// CornerIndices returns where a layer stores the corners of a cell. It reports false if their brick is absent.
func (job *Job) CornerIndices(cell Vector) ([8]int, bool) {
	address := job.address(cell, cell)
	if address.Slot < 0 {
		return [8]int{}, false
	}
	return job.Volume.indices(address.Slot, address.Low, address.High), true
}

// Shares returns how far across its cell a position lies, and along which axes it is in a margin, where values hold still.
func (job *Job) Shares(at *Position) (shares Vector, inMargin [3]bool) {
	for a, share := range job.inCells(at, at.Offset) {
		shares[a] = saturate(share)
		inMargin[a] = shares[a] != share
	}
	return shares, inMargin
}

// Value blends one element of the corners, without those of weight zero.
func (c *Corners) Value(i int, share Vector) float32 {
	low := lerp(lerp(c[0][i], c[2][i], share[1]), lerp(c[4][i], c[6][i], share[1]), share[2])
	high := lerp(lerp(c[1][i], c[3][i], share[1]), lerp(c[5][i], c[7][i], share[1]), share[2])
	if value := lerp(low, high, share[0]); abs32(value) <= math.MaxFloat32 {
		return value
	}
	return c.blendChannel(i, share)
}

// Restore turns normalized corners back into the field's own.
func (c *Corners) Restore() { *c = c.restored() }

// CosLatitude returns the cosine of a latitude, as steps take it.
func CosLatitude(degrees float32) float32 { return cosLatitude(degrees) }

// Between blends two layers' values in time, without one of weight zero.
// At a snapshot it gives that snapshot's very value, from whichever side a line comes.
func Between(earlier, later, when float32) float32 {
	if value := lerp(earlier, later, when); when > 0 && when < 1 && abs32(value) <= math.MaxFloat32 {
		return value
	}
	return lerpCarefully(earlier, later, saturate(when))
}

// WidestCell returns the width of the widest cell, in grid units.
func (job *Job) WidestCell() float32 {
	width := float32(1)
	for _, axis := range job.Axes {
		if axis.Widths != nil {
			width = max(width, slices.Max(axis.Widths))
		}
	}
	return width
}

// The constants of Plan, for package simd.
const (
	Stretch   = stretch
	TimeSlack = timeSlack
)

// FarthestWrap bounds the offset along a periodic axis.
const FarthestWrap = farthestWrap

// Barriers returns the t at which a line runs out of time, and the t past which Plan lets no step go.
func (job *Job) Barriers(line *Line) (deadline, barrier float64) {
	deadline = job.deadline(line)
	if line.Share < 0 {
		return deadline, greater64(deadline, job.Window[0])
	}
	return deadline, lesser64(deadline, job.Window[1])
}
