package trace

import (
	"context"
	"math"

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

	lines flow.Lines
	// points is the buffer behind lines.Points, where they do not come straight from a tape.
	points flow.Floats
	// ends has those of every seed of the batch in hand, while whole lines are being made.
	ends           [][2]flow.End
	layout         engine.Layout
	warnedOfLength bool
}

func newAssembler(p *plan.Plan, seeds *seed.Set, attributes *attribute.Set, tally *tally, threads int) *assembler {
	return &assembler{
		plan: p, job: p.Job, schema: p.Schema, seeds: seeds, attributes: attributes, tally: tally, threads: threads,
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

// collectEnds returns the function that keeps the ends of a batch, from which its whole lines are laid out.
func (a *assembler) collectEnds(batch *seed.Batch) endsFunc {
	halves := a.job.Halves()
	a.ends = hostmem.Resized(a.ends, batch.Count)
	return func(first int, lines []step.Line, _ rowMaker) error {
		parallel.Each(a.threads, len(lines)/halves, seedsPerTask, func(from, to int) {
			a.setEnds(a.ends[first/halves:][from:to], lines[from*halves:])
		})
		return nil
	}
}

// assembleEnds builds the batch of the ends of some lines, of which the first has this number.
func (a *assembler) assembleEnds(
	ctx context.Context, batch *seed.Batch, first int, lines []step.Line, rows rowMaker,
) (*flow.Lines, error) {
	out, halves, bare := &a.lines, a.job.Halves(), a.attributes.Keeps() == step.KeepsPoints
	a.ends = hostmem.Resized(a.ends, len(lines)/halves)
	out.Ends = a.ends
	if bare {
		a.sizePoints(len(lines))
	} else if err := a.spreadRows(ctx, len(lines), rows); err != nil {
		return nil, err
	}
	// A GPU makes ends faster than the host can go over them twice, so all is done in one pass where it can be.
	return a.finish(batch, first/halves, int64(len(lines)), func(from, to int) {
		a.setEnds(out.Ends[from:to], lines[from*halves:])
		for seed := from; seed < to; seed++ {
			out.Offsets[seed] = int64(seed * halves)
		}
		if bare {
			a.job.EndPoints(lines[from*halves:to*halves], out.Points.F32[3*from*halves:])
		}
	}), nil
}

// assembleLines builds the batch of a delivery's whole lines.
// Their points are either bare float32 ones, or come from rows.
func (a *assembler) assembleLines(
	ctx context.Context, batch *seed.Batch, delivery engine.Delivery, bare []byte, rows rowMaker,
) (*flow.Lines, error) {
	out, halves := &a.lines, a.job.Halves()
	first := delivery.From / halves
	out.Ends = a.ends[first : delivery.To/halves]
	if a.attributes.Keeps() == step.KeepsPoints {
		out.Points = flow.Floats{F32: hostmem.View[float32](bare)}
	} else if err := a.spreadRows(ctx, int(delivery.Points()), rows); err != nil {
		return nil, err
	}
	return a.finish(batch, first, delivery.Points(), func(from, to int) {
		for seed := from; seed < to; seed++ {
			place := a.layout.Places[(first+seed)*halves]
			out.Offsets[seed] = place - a.job.Slot(out.Ends[seed][0].Steps) - delivery.First
		}
	}), nil
}

func sized(buffer flow.Floats, wide bool, n int) flow.Floats {
	if wide {
		return flow.Floats{F64: hostmem.Resized(buffer.F64, n)}
	}
	return flow.Floats{F32: hostmem.Resized(buffer.F32, n)}
}

func put(floats *flow.Floats, at int, values []float64) {
	if floats.F64 != nil {
		copy(floats.F64[at:], values)
		return
	}
	for i, value := range values {
		floats.F32[at+i] = float32(value)
	}
}

// sizePoints makes room for so many points and their attributes.
func (a *assembler) sizePoints(count int) {
	out, schema := &a.lines, a.schema
	a.points = sized(a.points, schema.Wide, 3*count)
	out.Points, out.Values = a.points, hostmem.Resized(out.Values, len(schema.Attributes))
	for i, described := range schema.Attributes {
		out.Values[i] = sized(out.Values[i], described.Wide, described.Components*count)
	}
	if schema.Timed {
		out.T = hostmem.Resized(out.T, count)
	}
}

// spreadRows fills the arrays of points and attributes from so many rows.
func (a *assembler) spreadRows(ctx context.Context, count int, rows rowMaker) error {
	out, schema := &a.lines, a.schema
	a.sizePoints(count)
	return parallel.For(ctx, a.threads, count, seedsPerTask, func(from, to int) error {
		fill, failure := rows()
		row := make([]float64, a.attributes.Width)
		for point := from; point < to; point++ {
			fill(point, row)
			put(&out.Points, 3*point, row[:3])
			if schema.Timed {
				out.T[point] = row[3]
			}
			values := row[attribute.RowHead:]
			for i, described := range schema.Attributes {
				put(&out.Values[i], described.Components*point, values[:described.Components])
				values = values[described.Components:]
			}
		}
		return failure()
	})
}

// finish fills in what each line has beside its ends, points and offset, and counts it. The first is this seed of
// the batch. For each range of lines it first calls place, which sees to those three.
func (a *assembler) finish(batch *seed.Batch, first int, points int64, place func(from, to int)) *flow.Lines {
	out := &a.lines
	count := len(out.Ends)
	out.IDs, out.Sources = hostmem.Resized(out.IDs, count), hostmem.Resized(out.Sources, count)
	out.Schema, out.Offsets = a.schema, hostmem.Resized(out.Offsets, count+1)
	out.Offsets[count] = points
	if a.schema.Weighted {
		out.Weights = batch.Weights[first:][:count]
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
	out := &a.lines
	ends, at := &out.Ends[i], int(out.Offsets[i])
	outside := max(ends[0].Stop, ends[1].Stop) == flow.StopOutside
	if outside {
		counted.addOutside(batch.Point(first + i))
	}
	if !a.schema.Last {
		a.restorePoint(at+int(a.job.Slot(ends[0].Steps)), batch.Point(first+i), outside)
		return
	}
	for half := range ends {
		if ends[half].Stop == flow.NotTraced {
			continue
		}
		if ends[half].Steps == 0 {
			a.restorePoint(at, batch.Point(first+i), outside)
		}
		at++
	}
}

func (a *assembler) restorePoint(point int, seed step.Point, outside bool) {
	points := &a.lines.Points
	for axis, width := range a.plan.Resolution {
		rounding := 0x1p-23 * width
		if !a.schema.Wide {
			rounding = float64(rounding) + float64(0x1p-24*math.Abs(seed[axis]))
		}
		if outside || math.Abs(points.At(3*point+axis)-seed[axis]) <= rounding && a.job.Axes[axis].Nodes > 1 {
			put(points, 3*point+axis, []float64{seed[axis] + 0})
		}
	}
}
