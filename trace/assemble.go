package trace

import (
	"sort"
	"sync"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// An assembler builds the batches that the caller gets, and counts them. It keeps its buffers from one to the next.
type assembler struct {
	plan       *plan.Plan
	job        *step.Job
	schema     *flow.Schema
	seeds      *seed.Set
	attributes *attribute.Set
	tally      *tally
	threads    int
	timer      *engine.Timer

	// lines is the batch in hand, and earlier the one that the caller may still be using.
	lines, earlier *buffered
	batches        int
	// ends and times have those of every seed of the batch in hand, while whole lines are being made.
	ends           [][2]flow.End
	times          [][2]float64
	layout         engine.Layout
	warnedOfLength bool
	// seedsOnly says that whole lines stay on the GPU, and that a batch has only the point of each one's seed.
	seedsOnly bool
	// restored says that the back end has given the points that are seeds their own coordinates.
	restored bool
}

// A buffered is a batch with its own points, which it does not show while it has borrowed a tape's.
type buffered struct {
	flow.Lines
	own flow.Floats
}

func newAssembler(p *plan.Plan, seeds *seed.Set, attributes *attribute.Set, tally *tally, threads int) *assembler {
	return &assembler{
		plan: p, job: p.Job, schema: p.Schema, seeds: seeds, attributes: attributes, tally: tally, threads: threads,
		lines: takeBuffered(), earlier: takeBuffered(),
	}
}

// spare has the buffers of calls that have ended. Fresh memory can take longer to touch than a GPU takes to trace.
var spare sync.Pool

func takeBuffered() *buffered {
	if old, ok := spare.Get().(*buffered); ok {
		return old
	}
	return &buffered{}
}

// close passes on the arrays that every batch has, and those of ends, which are small.
// A lone batch is left, since a careless caller may have kept it.
func (a *assembler) close() {
	if a.batches < 2 {
		return
	}
	for _, old := range []*buffered{a.lines, a.earlier} {
		arrays := flow.Lines{Ends: old.Ends, Offsets: old.Offsets, IDs: old.IDs, Sources: old.Sources}
		passed := &buffered{Lines: arrays}
		if a.schema.Last {
			passed.own, passed.Values = old.own, old.Values
		}
		spare.Put(passed)
	}
}

// seedsPerTask is the part of a batch that one goroutine assembles at a time.
const seedsPerTask = 2048

func (a *assembler) setEnd(end *flow.End, from step.End) {
	*end = flow.End{T: a.plan.ReportedT(from.T), Steps: from.Steps, Stop: from.Stop, Face: from.Face}
	switch end.Stop {
	case step.InsideSolid:
		end.Stop = flow.StopMasked
	case flow.StopSurface:
		end.Surface = from.Surface - 1
	}
}

// setEnds fills ends, which has an entry for each seed, from the seeds' lines.
func (a *assembler) setEnds(ends [][2]flow.End, lines []step.Line) {
	halves := a.job.Halves()
	for seed := range ends {
		ends[seed] = [2]flow.End{}
		for i := seed * halves; i < (seed+1)*halves; i++ {
			a.setEnd(&ends[seed][(1+int(lines[i].Sign()))/2], lines[i].End())
		}
	}
}

// setTimes is setEnds for the travel times of weighted lines. It starts at an entry of times, and fills so many.
func (a *assembler) setTimes(times [][2]float64, first, count int, lines []step.Line) {
	if !a.schema.Weighted {
		return
	}
	clear(times[first:][:count])
	halves := a.job.Halves()
	for i := range count * halves {
		state := &lines[i].State
		times[first+i/halves][(1+int(lines[i].Sign()))/2] = a.job.TravelTime(state, state.T)
	}
}

// copyEnds gives whole lines what collectEnds has kept, from a seed of the batch on.
func (a *assembler) copyEnds(out *flow.Lines, first int) {
	copy(out.Ends, a.ends[first:])
	if a.schema.Weighted {
		copy(out.Times, a.times[first:])
	}
}

// collectEnds returns the function that keeps the ends of a batch, from which its whole lines are laid out.
func (a *assembler) collectEnds(batch *seed.Batch) endsFunc {
	halves := a.job.Halves()
	a.ends = hostmem.Resized(a.ends, batch.Count)
	if a.schema.Weighted {
		a.times = hostmem.Resized(a.times, batch.Count)
	}
	a.layout.Slots = hostmem.Resized(a.layout.Slots, len(a.ends)*halves)
	return func(piece ended) error {
		defer a.timer.Since(time.Now())
		parallel.Each(a.threads, len(piece.Lines)/halves, seedsPerTask, func(from, to int) {
			a.setEnds(a.ends[piece.First/halves:][from:to], piece.Lines[from*halves:])
			a.setTimes(a.times, piece.First/halves+from, to-from, piece.Lines[from*halves:])
			for i := from * halves; i < to*halves; i++ {
				a.layout.Slots[piece.First+i] = int32(a.job.Slot(&piece.Lines[i]))
			}
		})
		return nil
	}
}

// begin starts a batch of so many lines, with room for so many points.
func (a *assembler) begin(lines, points int) *flow.Lines {
	a.lines, a.earlier, a.batches = a.earlier, a.lines, a.batches+1
	out := &a.lines.Lines
	out.Schema, out.Points = a.schema, a.lines.own
	out.Ends, out.Offsets = hostmem.Resized(out.Ends, lines), hostmem.Resized(out.Offsets, lines+1)
	out.IDs, out.Sources = hostmem.Resized(out.IDs, lines), hostmem.Resized(out.Sources, lines)
	if a.schema.Weighted {
		out.Times = hostmem.Resized(out.Times, lines)
	}
	a.attributes.Size(out, points)
	a.lines.own = out.Points
	return out
}

// assembleEnds builds the batch of the ends of some lines.
func (a *assembler) assembleEnds(batch *seed.Batch, piece ended) *flow.Lines {
	defer a.timer.Since(time.Now())
	halves, stride, points := a.job.Halves(), a.attributes.Stride, piece.Len()
	out := a.begin(points/halves, points)
	out.Offsets[len(out.Ends)], a.restored = int64(points), piece.Lines == nil
	// A GPU makes ends faster than the host can go over them twice, so all is done in one pass.
	return a.finish(batch, piece.First/halves, func(from, to int) {
		for seed := from; seed < to; seed++ {
			out.Offsets[seed] = int64(seed * halves)
		}
		if piece.Lines == nil || a.attributes.HasWholes() {
			a.placeWholes(batch, &piece.Piece, from, to)
		} else if a.setEnds(out.Ends[from:to], piece.Lines[from*halves:]); a.attributes.Bare() {
			a.job.EndPoints(piece.Lines[from*halves:to*halves], out.Points.F32[3*from*halves:])
		}
		if piece.Lines != nil {
			a.setTimes(out.Times, from, to-from, piece.Lines[from*halves:])
		}
		if len(piece.records) > 0 {
			a.attributes.Spread(out, from*halves, piece.records[from*halves*stride:to*halves*stride])
		}
	})
}

// placeWholes gives some lines of the batch in hand their ends, their points and the attributes of maps.
func (a *assembler) placeWholes(batch *seed.Batch, piece *engine.Piece, from, to int) {
	out, wholes := &a.lines.Lines, piece.WholesOf(a.job, &batch.Seeds, &a.attributes.Row, from, to)
	for i, end := range wholes.Ends {
		a.setEnd(&out.Ends[from+i/2][i%2], end)
	}
	a.attributes.SpreadRows(out, from, wholes.Rows.Words)
}

// assembleLines builds the batch of a delivery's whole lines, from what a pointsFunc takes.
// It reports whether the batch has borrowed the records.
func (a *assembler) assembleLines(
	batch *seed.Batch, delivery engine.Delivery, records []uint32, places []int64,
) (_ *flow.Lines, borrowed bool) {
	defer a.timer.Since(time.Now())
	halves, points := a.job.Halves(), int(delivery.Points())
	first, count := delivery.From/halves, (delivery.To-delivery.From)/halves
	if borrowed = a.attributes.Bare() && places == nil; borrowed {
		points = 0
	}
	out := a.begin(count, points)
	a.copyEnds(out, first)
	before := func(line int) int64 { return a.before(first + line) }
	for line := range count {
		out.Offsets[line] = a.layout.Places[(first+line)*halves] - before(line) - delivery.First
	}
	out.Offsets[count] = delivery.Points()
	switch {
	case borrowed:
		out.Points.F32 = hostmem.View[float32](hostmem.Bytes(records))
	case places == nil:
		a.spread(records, func(line int) int64 { return out.Offsets[line] })
	default:
		a.spread(records, func(line int) int64 { return places[(first+line)*halves] - before(line) })
	}
	return a.finish(batch, first, func(int, int) {}), borrowed
}

// pointsPerTask is the part of a batch's records that one goroutine spreads at a time, and piece the part that it
// goes over once for each column, which stays in its cache.
const pointsPerTask, piece = 1 << 15, 512

// spread fills the points and attributes of the batch in hand, given the record with which each line starts.
func (a *assembler) spread(records []uint32, start func(line int) int64) {
	out, stride := &a.lines.Lines, a.attributes.Stride
	parallel.Each(a.threads, int(out.Offsets[out.Len()]), pointsPerTask, func(from, to int) {
		line := sort.Search(out.Len(), func(line int) bool { return out.Offsets[line+1] > int64(from) })
		for from < to {
			count, record := min(int(out.Offsets[line+1])-from, to-from, piece), int(start(line)-out.Offsets[line])+from
			a.attributes.Spread(out, from, records[record*stride:][:count*stride])
			if from += count; int64(from) == out.Offsets[line+1] {
				line++
			}
		}
	})
}

// finish fills in what each line has beside its ends, points and offset, and counts it. The first is this seed of
// the batch. For each range of lines it first calls place, which may see to those three.
func (a *assembler) finish(batch *seed.Batch, first int, place func(from, to int)) *flow.Lines {
	out := &a.lines.Lines
	count := out.Len()
	if a.schema.Weighted {
		out.Weights = append(out.Weights[:0], batch.Weights[first:][:count]...)
	}
	parallel.Each(a.threads, count, seedsPerTask, func(from, to int) {
		place(from, to)
		var counted tally
		for i := from; i < to; i++ {
			index := batch.Index(first + i)
			source := batch.SourceOf(index)
			out.IDs[i], out.Sources[i] = a.seeds.ID(source, index), int32(source)
			outside := max(out.Ends[i][0].Stop, out.Ends[i][1].Stop) == flow.StopOutside
			if outside {
				counted.addOutside(batch.Point(first + i))
			}
			if !a.restored {
				a.restoreSeed(batch, first, i, outside)
			}
			a.seeds.MarkCrowded(index, &out.Ends[i])
			counted.addEnds(source, &out.Ends[i])
		}
		a.tally.merge(&counted)
	})
	a.tally.addBatch(out)
	return out
}

// restoreSeed gives the points of line i that are its seed the seed's own coordinates, as step.Restored does.
func (a *assembler) restoreSeed(batch *seed.Batch, first, i int, outside bool) {
	out := a.lines
	ends, at := &out.Ends[i], int(out.Offsets[i])
	if !a.schema.Last && (a.schema.Section == nil || a.schema.Direction != flow.Both) {
		if !a.seedsOnly {
			at += int(a.before(first + i))
		}
		a.restorePoint(at, batch.Point(first+i), outside)
		return
	}
	for half := range ends {
		if ends[half].Stop == flow.NotTraced {
			continue
		}
		if ends[half].Steps == 0 {
			a.restorePoint(at, batch.Point(first+i), outside)
		}
		at = int(out.Offsets[i]) + a.pointsOf(first+i) - 1
	}
}

// pointsOf returns the number of points of a seed's line, in the batch of seeds in hand.
func (a *assembler) pointsOf(seed int) int {
	if a.schema.Last {
		return a.job.Halves()
	}
	return int(a.before(seed) + 1 + a.after(seed))
}

func (a *assembler) restorePoint(point int, seed step.Point, outside bool) {
	points := &a.lines.Points
	for axis, rounding := range a.plan.Rounding {
		at := 3*point + axis
		if x := step.Restored(points.At(at), seed[axis], rounding, a.schema.Wide, outside); a.schema.Wide {
			points.F64[at] = x
		} else {
			points.F32[at] = float32(x)
		}
	}
}
