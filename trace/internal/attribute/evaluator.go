package attribute

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// An Evaluator makes on the host what no back end does: the records of ends, and the source's scalars.
// It serves one goroutine.
type Evaluator struct {
	ctx  context.Context
	set  *Set
	view *volume.HostView
	// job keeps the set's columns, and sampling has true vectors in any case.
	job, sampling *step.Job
	sampler       step.Sampler
	err           error
}

// NewEvaluator returns an evaluator for the part of the field that is in view.
// That may be nil for lines that are not in the field.
func (s *Set) NewEvaluator(ctx context.Context, view *volume.HostView) *Evaluator {
	e := &Evaluator{ctx: ctx, set: s, view: view, job: s.Recording(), sampling: s.Recording()}
	e.sampling.Features |= step.KeepsVelocity
	return e
}

// Err returns the first failure to read a cell that was not in memory.
func (e *Evaluator) Err() error { return e.err }

// SamplerAt returns a sampler that stands at a position. It is valid until the evaluator's next call.
func (e *Evaluator) SamplerAt(at *step.Position) *step.Sampler {
	if !e.sampler.Stand(e.sampling, at) {
		var layers [2]step.Corners
		for layer := range e.set.plan.Layers() {
			corners, err := e.view.Vectors(e.ctx, e.job, layer, at.Cell)
			layers[layer], e.err = corners, cmp.Or(e.err, err)
		}
		e.sampler.Supply(e.sampling, &layers)
	}
	return &e.sampler
}

// Record fills in the whole record of a line's point.
func (e *Evaluator) Record(line *step.Line, words []uint32) {
	if e.job.Uses(step.SampledColumns) && line.InField() {
		e.SamplerAt(&line.State.At)
	}
	var record step.Record
	e.job.MakeRecord(line, &e.sampler, &record)
	(&step.Tape{Words: words}).Put(e.job, 0, &record)
	e.addScalars(words[:e.set.Stride])
}

// addScalars fills the last words of some records.
func (e *Evaluator) addScalars(records []uint32) {
	s := e.set
	if s.Scalars == nil {
		return
	}
	place, t := s.column(step.KeepsPosition).OnTape, 0.0
	for ; len(records) > 0; records = records[s.Stride:] {
		at := &hostmem.View[step.Position](hostmem.Bytes(records[place:]))[0]
		if e.job.Uses(step.Unsteady) {
			words := records[s.column(step.KeepsT).OnTape:]
			t = math.Float64frombits(uint64(words[1])<<32 | uint64(words[0]))
		}
		for number := range s.Scalars {
			records[s.Stride-len(s.Scalars)+number] = math.Float32bits(e.scalar(number, at, t))
		}
	}
}

func (e *Evaluator) scalar(number int, at *step.Position, t float64) float32 {
	if !(at.Cell[0] >= 0) {
		return at.Cell[0]
	}
	var corners [2]step.Corners
	for layer := range e.set.plan.Layers() {
		values, err := e.view.Scalar(e.ctx, e.job, layer, number, at.Cell)
		e.err = cmp.Or(e.err, err)
		for corner, value := range values {
			corners[layer][corner][0] = value
		}
	}
	return e.job.Scalar(&corners, at, t)
}

// Each calls work for ranges of so many points or lines on several goroutines, each with an evaluator.
func (s *Set) Each(
	ctx context.Context, view *volume.HostView, threads, count int, work func(e *Evaluator, from, to int),
) error {
	defer s.Timer.Since(time.Now())
	return parallel.For(ctx, threads, count, 2048, func(from, to int) error {
		e := s.NewEvaluator(ctx, view)
		work(e, from, to)
		return e.Err()
	})
}

// AddScalars completes the records that a back end has made, while their part of the field is in view.
func (s *Set) AddScalars(ctx context.Context, view *volume.HostView, threads int, records []uint32) error {
	if s.Scalars == nil {
		return nil
	}
	return s.Each(ctx, view, threads, len(records)/s.Stride, func(e *Evaluator, from, to int) {
		e.addScalars(records[from*s.Stride : to*s.Stride])
	})
}
