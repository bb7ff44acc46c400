package trace

import (
	"math"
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

// close passes on the arrays that every batch has. A lone batch is left, since a careless caller may have kept it.
func (a *assembler) close() {
	if a.batches < 2 {
		return
	}
	for _, old := range []*buffered{a.lines, a.earlier} {
		arrays := flow.Lines{Ends: old.Ends, Offsets: old.Offsets, IDs: old.IDs, Sources: old.Sources}
		spare.Put(&buffered{Lines: arrays})
	}
}

// seedsPerTask is the part of a batch that one goroutine assembles at a time.
const seedsPerTask = 2048

func (a *assembler) setEnd(end *flow.End, line *step.Line) {
	end.T, end.Steps = a.plan.ReportedT(line.State.T), line.Steps
	end.Stop, end.Face = line.State.Stop, line.State.Face
	switch end.Stop {
	case step.InsideSolid:
		end.Stop = flow.StopMasked
	case flow.StopSurface:
		end.Surface = line.State.Surface - 1
	}
}

// setEnds fills ends, which has an entry for each seed, from the seeds' lines.
func (a *assembler) setEnds(ends [][2]flow.End, lines []step.Line) {
	halves := a.job.Halves()
	for seed := range ends {
		ends[seed] = [2]flow.End{}
		for i := seed * halves; i < (seed+1)*halves; i++ {
			a.setEnd(&ends[seed][(1+int(lines[i].Sign()))/2], &lines[i])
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

// collectEnds returns the function that keeps the ends of a batch, from which its whole lines are laid out.
func (a *assembler) collectEnds(batch *seed.Batch) endsFunc {
	halves := a.job.Halves()
	if a.ends = hostmem.Resized(a.ends, batch.Count); a.schema.Weighted {
		a.times = hostmem.Resized(a.times, batch.Count)
	}
	a.layout.Slots = hostmem.Resized(a.layout.Slots, len(a.ends)*halves)
	return func(piece ended) error {
		defer a.timer.Since(time.Now())
		parallel.Each(a.threads, len(piece.lines)/halves, seedsPerTask, func(from, to int) {
			a.setEnds(a.ends[piece.first/halves:][from:to], piece.lines[from*halves:])
			a.setTimes(a.times, piece.first/halves+from, to-from, piece.lines[from*halves:])
			for i := from * halves; i < to*halves; i++ {
				a.layout.Slots[piece.first+i] = int32(a.job.Slot(&piece.lines[i]))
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
	halves, stride, lines := a.job.Halves(), a.attributes.Stride, piece.lines
	out := a.begin(len(lines)/halves, len(lines))
	out.Offsets[len(out.Ends)] = int64(len(lines))
	// A GPU makes ends faster than the host can go over them twice, so all is done in one pass.
	return a.finish(batch, piece.first/halves, func(from, to int) {
		a.setEnds(out.Ends[from:to], lines[from*halves:])
		a.setTimes(out.Times, from, to-from, lines[from*halves:])
		for seed := from; seed < to; seed++ {
			out.Offsets[seed] = int64(seed * halves)
		}
		if a.attributes.HasWholes() {
			a.addWholes(batch, &piece, from, to)
		}
		if from, to = from*halves, to*halves; a.attributes.Bare() {
			a.job.EndPoints(lines[from:to], out.Points.F32[3*from:])
		} else {
			a.attributes.Spread(out, from, piece.records[from*stride:to*stride])
		}
	})
}

// addWholes gives some lines of the batch in hand the attributes of maps.
func (a *assembler) addWholes(batch *seed.Batch, piece *ended, from, to int) {
	line := attribute.Line{Job: a.job, Seeds: &batch.Seeds}
	for i := from; i < to; i++ {
		line.Number, line.Halves = piece.first/2+i, piece.lines[2*i:][:2]
		line.Payloads = piece.payloads[min(2*i, len(piece.payloads)):]
		a.attributes.AddWholes(&a.lines.Lines, i, &line)
	}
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
	if copy(out.Ends, a.ends[first:]); a.schema.Weighted {
		copy(out.Times, a.times[first:])
	}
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
			a.restoreSeed(batch, first, i, &counted)
			counted.addEnds(source, &out.Ends[i])
		}
		a.tally.merge(&counted)
	})
	a.tally.addBatch(out)
	return out
}

// restoreSeed gives the points of line i that are its seed the seed's own coordinates: always for a seed
// outside, and otherwise where they differ only by the rounding of an offset.
func (a *assembler) restoreSeed(batch *seed.Batch, first, i int, counted *tally) {
	out := a.lines
	ends, at := &out.Ends[i], int(out.Offsets[i])
	outside := max(ends[0].Stop, ends[1].Stop) == flow.StopOutside
	if outside {
		counted.addOutside(batch.Point(first + i))
	}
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
		if !a.schema.Wide && rounding >= 0 {
			rounding = float64(rounding) + float64(0x1p-24*math.Abs(seed[axis]))
		}
		if outside || math.Abs(points.At(3*point+axis)-seed[axis]) <= rounding {
			if a.schema.Wide {
				points.F64[3*point+axis] = seed[axis] + 0
			} else {
				points.F32[3*point+axis] = float32(seed[axis] + 0)
			}
		}
	}
}
