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
	// fetched has the corners of some cells, if only the GPU has the nodes. Otherwise it is nil.
	fetched map[step.Vector]*[2]step.Corners
	err     error
}

// NewEvaluator returns an evaluator for the part of the field that is in view.
// That may be nil for lines that are not in the field.
func (s *Set) NewEvaluator(ctx context.Context, view *volume.HostView) *Evaluator {
	e := &Evaluator{ctx: ctx, set: s, view: view, job: s.Recording(), sampling: s.Recording()}
	e.sampling.Features = e.sampling.Features&^step.Payloads | step.KeepsVelocity
	if layers := &e.job.Volume.Layers; layers[0] == nil || layers[s.plan.Layers()-1] == nil {
		// To the sampler, the field is then one brick that is absent.
		e.sampling.Features |= step.Paged
		e.sampling.Volume = step.Volume{Pages: []int32{-1}, Shift: [3]int32{30, 30, 30}}
		e.fetched = map[step.Vector]*[2]step.Corners{}
	}
	return e
}

// Err returns the first failure to read a cell that was not in memory.
func (e *Evaluator) Err() error { return e.err }

// Expect says where the next samples will be: at those of some lines that are wanted.
// Where their cells must come from the GPU, that is far faster for all at once.
func (e *Evaluator) Expect(lines []step.Line, wanted func(*step.Line) bool) {
	if e.fetched == nil {
		return
	}
	var cells []step.Vector
	for i := range lines {
		if wanted(&lines[i]) {
			cells = append(cells, lines[i].State.At.Cell)
		}
	}
	e.fetch(cells)
}

func (e *Evaluator) fetch(cells []step.Vector) {
	clear(e.fetched)
	corners := make([][2]step.Corners, len(cells))
	for i, cell := range cells {
		e.fetched[cell] = &corners[i]
	}
	for layer := range e.set.plan.Layers() {
		keep := func(i int, stored *step.Corners) { corners[i][layer] = *stored }
		e.err = cmp.Or(e.err, e.view.EachHeld(e.ctx, e.job, layer, cells, keep))
	}
}

// SamplerAt returns a sampler that stands at a position. It is valid until the evaluator's next call.
func (e *Evaluator) SamplerAt(at *step.Position) *step.Sampler {
	switch {
	case e.sampler.Stand(e.sampling, at):
	case e.fetched != nil:
		if e.fetched[at.Cell] == nil {
			e.fetch([]step.Vector{at.Cell})
		}
		e.sampler.Supply(e.sampling, e.fetched[at.Cell])
	default:
		var layers [2]step.Corners
		for layer := range e.set.plan.Layers() {
			corners, err := e.view.Vectors(e.ctx, e.job, layer, at.Cell)
			layers[layer], e.err = corners, cmp.Or(e.err, err)
		}
		e.sampler.Supply(e.sampling, &layers)
	}
	return &e.sampler
}

// Samples reports whether the record of a line that has ended needs the field.
func (e *Evaluator) Samples(line *step.Line) bool {
	return e.job.Uses(step.SampledColumns) && line.InField() && line.State.Stop != step.Waiting
}

// Record fills in the whole record of a line's point.
func (e *Evaluator) Record(line *step.Line, words []uint32) {
	if e.Samples(line) {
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
