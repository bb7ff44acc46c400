package flow

import (
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Floats is an array of float32 or of float64. At most one of its slices is set.
type Floats struct {
	F32 []float32
	F64 []float64
}

// Len returns the number of values.
func (f Floats) Len() int { return len(f.F32) + len(f.F64) }

// At returns value i.
func (f Floats) At(i int) float64 {
	if f.F64 != nil {
		return f.F64[i]
	}
	return float64(f.F32[i])
}

func (f Floats) clone() Floats { return Floats{hostmem.Clone(f.F32), hostmem.Clone(f.F64)} }

// An End says how a line ended in one direction. The zero End was not traced.
type End struct {
	// T is the value of t at the end.
	T float64
	// Steps is the number of steps taken from the seed. It is never negative.
	Steps int32
	// Stop is the reason.
	Stop Stop
	// Face is the face through which the line left, for StopBoundary.
	Face Face
	// Surface indexes Schema.Meshes, for StopSurface.
	Surface uint16
}

// Lines is a batch of lines in seed order, one for each seed. A line is never split between batches,
// and has at least one point. As with a slice, an index given to a method must be in range; a nil batch has no lines.
type Lines struct {
	// Schema is shared by all batches of a trace.
	Schema *Schema

	// Offsets has one entry more than there are lines, and starts at 0.
	// Line i has the points from Offsets[i] up to Offsets[i+1], from its backward end to its forward end.
	Offsets []int64
	// IDs holds each line's id.
	IDs []int64
	// Ends holds each line's backward end, then its forward end.
	Ends [][2]End
	// Sources holds, for each line, an index into Schema.Sources.
	Sources []int32
	// Weights holds the flux that each line stands for, if Schema.Weighted. It is NaN for a seed that has none.
	Weights []float64
	// Times holds the true travel time from each line's seed to its backward and its forward end, where a tracer gives
	// Weights. Of all files only shards keep it, and it is nil for lines that come from one which does not.
	Times [][2]float64

	// Points holds x, y and z for each point.
	Points Floats
	// T holds t for each point, if Schema.Timed. TAt works with or without it.
	T []float64
	// Steps holds the step of each point, if Schema.HasSteps. StepAt works with or without it.
	Steps []int32
	// Values holds an array for each of Schema.Attributes, with the components of a point together.
	// A value that cannot be had, as outside the domain, is NaN.
	Values []Floats
}

// Len returns the number of lines.
func (l *Lines) Len() int {
	if l == nil {
		return 0
	}
	return len(l.IDs)
}

// Count returns the number of points in a line.
func (l *Lines) Count(line int) int { return int(l.Offsets[line+1] - l.Offsets[line]) }

// Point returns point i of a line.
func (l *Lines) Point(line, i int) r3.Vector {
	at := 3 * (int(l.Offsets[line]) + i)
	return r3.Vector{X: l.Points.At(at), Y: l.Points.At(at + 1), Z: l.Points.At(at + 2)}
}

// SeedPoint returns the place of the seed among a line's points, or -1 if only ends and crossings were kept, and
// the seed may not be among them.
func (l *Lines) SeedPoint(line int) int {
	switch schema := l.Schema; {
	case schema.Last || schema.Section != nil && schema.Direction == Both:
		return -1
	case schema.Section != nil && schema.Direction == Backward:
		return l.Count(line) - 1
	case schema.Interval != 0:
		seed, _ := slices.BinarySearch(l.Steps[l.Offsets[line]:l.Offsets[line+1]], 0)
		return seed
	}
	every := max(l.Schema.Every, 1)
	return (int(l.Ends[line][0].Steps) + every - 1) / every
}

// StepAt returns the step at which a line reached its point i: 0 for the seed, negative before it.
func (l *Lines) StepAt(line, i int) int {
	first, last := -int(l.Ends[line][0].Steps), int(l.Ends[line][1].Steps)
	switch {
	case l.Schema.HasSteps():
		return int(l.Steps[int(l.Offsets[line])+i])
	case !l.Schema.Last:
		return min(max((i-l.SeedPoint(line))*max(l.Schema.Every, 1), first), last)
	case i == 0 && l.Schema.Direction != Forward:
		return first
	}
	return last
}

// EndAt returns the end that point i of a line is, or the zero End for a point that is none.
// A point that is both ends gives the forward one.
func (l *Lines) EndAt(line, i int) End {
	switch {
	case i == l.Count(line)-1 && l.Schema.Direction != Backward:
		return l.Ends[line][1]
	case i == 0:
		return l.Ends[line][0]
	}
	return End{}
}

// TAt returns t at point i of a line.
func (l *Lines) TAt(line, i int) float64 {
	if l.Schema.Timed {
		return l.T[int(l.Offsets[line])+i]
	}
	if end := l.EndAt(line, i); end.Stop != NotTraced {
		return end.T
	}
	return float64(l.StepAt(line, i)) * l.Schema.Step
}

// Clone returns a copy that stays valid after the next batch has been made. It shares only the Schema.
func (l *Lines) Clone() *Lines {
	if l == nil {
		return nil
	}
	clone := &Lines{
		Schema: l.Schema, Offsets: slices.Clone(l.Offsets), IDs: slices.Clone(l.IDs), Ends: slices.Clone(l.Ends),
		Sources: slices.Clone(l.Sources), Weights: slices.Clone(l.Weights), Times: slices.Clone(l.Times),
		Points: l.Points.clone(), T: slices.Clone(l.T), Steps: slices.Clone(l.Steps),
	}
	for _, values := range l.Values {
		clone.Values = append(clone.Values, values.clone())
	}
	return clone
}
