package trace

import (
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// An assembler builds the batches that the caller gets. It keeps its buffers from one to the next.
type assembler struct {
	lines flow.Lines
	// points is the buffer behind lines.Points, where they do not come straight from a tape.
	points flow.Floats
	// ends has those of every seed of the batch in hand, while whole lines are being made.
	ends           [][2]flow.End
	layout         engine.Layout
	warnedOfLength bool
}

// A rowMaker returns, for one goroutine, a function that fills the row of a point, and one that reports any failure.
type rowMaker func() (fill func(point int, row []float64), err func() error)

// storedRows is the rowMaker for rows that lie ready.
func storedRows(rows []float64) rowMaker {
	return func() (func(int, []float64), func() error) {
		return func(point int, row []float64) { copy(row, rows[point*len(row):]) }, func() error { return nil }
	}
}

// seedsPerTask is the share of a batch that one goroutine assembles at a time.
const seedsPerTask = 2048

func (c *call) setEnd(end *flow.End, line *step.Line) {
	end.T, end.Steps, end.Stop, end.Face = c.reportedT(line.State.T), line.Steps, line.State.Stop, line.State.Face
	switch end.Stop {
	case step.InsideSolid:
		end.Stop = flow.StopMasked
	case flow.StopSurface:
		end.Surface = line.State.Surface - 1
	}
}

// setEnds fills ends, which has an entry for each seed, from the seeds' lines.
func (c *call) setEnds(ends [][2]flow.End, lines []step.Line) {
	halves := c.job.Halves()
	for seed := range ends {
		ends[seed] = [2]flow.End{}
		for i := seed * halves; i < (seed+1)*halves; i++ {
			c.setEnd(&ends[seed][(1+int(lines[i].Sign()))/2], &lines[i])
		}
	}
}

// assembleEnds builds the batch of the ends of some lines, of which the first has this number.
func (c *call) assembleEnds(ctx context.Context, batch *seedBatch, first int, lines []step.Line, rows rowMaker) (*flow.Lines, error) {
	out, halves, bare := &c.out.lines, c.job.Halves(), c.keeps() == step.KeepsPoints
	c.out.ends = resized(c.out.ends, len(lines)/halves)
	out.Ends = c.out.ends
	if bare {
		c.sizePoints(len(lines))
	} else if err := c.spreadRows(ctx, len(lines), rows); err != nil {
		return nil, err
	}
	// A GPU makes ends faster than the host can go over them twice, so all is done in one pass where it can be.
	return c.finish(batch, first/halves, int64(len(lines)), func(from, to int) {
		c.setEnds(out.Ends[from:to], lines[from*halves:])
		for seed := from; seed < to; seed++ {
			out.Offsets[seed] = int64(seed * halves)
		}
		if bare {
			c.job.EndPoints(lines[from*halves:to*halves], out.Points.F32[3*from*halves:])
		}
	}), nil
}

// assembleDelivery builds the batch of a delivery's whole lines. Their points are either bare float32 ones, or come from rows.
func (c *call) assembleDelivery(ctx context.Context, batch *seedBatch, delivery engine.Delivery, bare []byte, rows rowMaker) (*flow.Lines, error) {
	out, halves := &c.out.lines, c.job.Halves()
	first := delivery.From / halves
	out.Ends = c.out.ends[first : delivery.To/halves]
	if c.keeps() == step.KeepsPoints {
		out.Points = flow.Floats{F32: hostmem.View[float32](bare)}
	} else if err := c.spreadRows(ctx, int(delivery.End-delivery.First), rows); err != nil {
		return nil, err
	}
	return c.finish(batch, first, delivery.End-delivery.First, func(from, to int) {
		for seed := from; seed < to; seed++ {
			out.Offsets[seed] = c.out.layout.Places[(first+seed)*halves] - c.job.Slot(out.Ends[seed][0].Steps) - delivery.First
		}
	}), nil
}

func sized(buffer flow.Floats, wide bool, n int) flow.Floats {
	if wide {
		return flow.Floats{F64: resized(buffer.F64, n)}
	}
	return flow.Floats{F32: resized(buffer.F32, n)}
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
func (c *call) sizePoints(count int) {
	out, schema := &c.out.lines, c.schema
	c.out.points = sized(c.out.points, schema.Wide, 3*count)
	out.Points, out.Values = c.out.points, resized(out.Values, len(schema.Attributes))
	for i, attribute := range schema.Attributes {
		out.Values[i] = sized(out.Values[i], attribute.Wide, attribute.Components*count)
	}
	if schema.Timed {
		out.T = resized(out.T, count)
	}
}

// spreadRows fills the arrays of points and attributes from so many rows.
func (c *call) spreadRows(ctx context.Context, count int, rows rowMaker) error {
	out, schema := &c.out.lines, c.schema
	c.sizePoints(count)
	return parallel.For(ctx, c.tracer.config.Threads, count, seedsPerTask, func(from, to int) error {
		fill, failure := rows()
		row := make([]float64, c.attributes.width)
		for point := from; point < to; point++ {
			fill(point, row)
			put(&out.Points, 3*point, row[:3])
			if schema.Timed {
				out.T[point] = row[3]
			}
			values := row[rowHead:]
			for i, attribute := range schema.Attributes {
				put(&out.Values[i], attribute.Components*point, values[:attribute.Components])
				values = values[attribute.Components:]
			}
		}
		return failure()
	})
}

// finish fills in what each line has beside its ends, points and offset, and counts it. The first is this seed of the batch.
// For each range of lines it first calls place, which sees to those three.
func (c *call) finish(batch *seedBatch, first int, points int64, place func(from, to int)) *flow.Lines {
	out := &c.out.lines
	count := len(out.Ends)
	out.Schema, out.IDs, out.Sources, out.Offsets = c.schema, resized(out.IDs, count), resized(out.Sources, count), resized(out.Offsets, count+1)
	out.Offsets[count] = points
	if c.schema.Weighted {
		out.Weights = batch.weights[first:][:count]
	}
	parallel.Each(c.tracer.config.Threads, count, seedsPerTask, func(from, to int) {
		place(from, to)
		var counted tally
		for i := from; i < to; i++ {
			index := batch.Index(first + i)
			source := batch.SourceOf(index)
			out.IDs[i], out.Sources[i] = c.seeds.id(source, index), int32(source)
			c.restoreSeed(batch, first, i, &counted)
			counted.addEnds(source, &out.Ends[i])
		}
		c.tally.merge(&counted)
	})
	c.tally.addBatch(out)
	return out
}

// restoreSeed gives the points of line i that are its seed the seed's own coordinates: always for a seed
// outside, and otherwise where they differ only by the rounding of an offset.
func (c *call) restoreSeed(batch *seedBatch, first, i int, counted *tally) {
	out := &c.out.lines
	ends, at := &out.Ends[i], int(out.Offsets[i])
	outside := max(ends[0].Stop, ends[1].Stop) == flow.StopOutside
	if outside {
		counted.addOutside(batch.Point(first + i))
	}
	if !c.schema.Last {
		c.restorePoint(at+int(c.job.Slot(ends[0].Steps)), batch.Point(first+i), outside)
		return
	}
	for half := range ends {
		if ends[half].Stop == flow.NotTraced {
			continue
		}
		if ends[half].Steps == 0 {
			c.restorePoint(at, batch.Point(first+i), outside)
		}
		at++
	}
}

func (c *call) restorePoint(point int, seed step.Point, outside bool) {
	points := &c.out.lines.Points
	for a, width := range cellWidths(c.job) {
		rounding := 0x1p-23 * width
		if !c.schema.Wide {
			rounding = float64(rounding) + float64(0x1p-24*math.Abs(seed[a]))
		}
		if outside || math.Abs(points.At(3*point+a)-seed[a]) <= rounding && c.job.Axes[a].Nodes > 1 {
			put(points, 3*point+a, []float64{seed[a] + 0})
		}
	}
}

// mostDeliveryLines bounds the arrays that a batch of short lines needs beside its points.
const mostDeliveryLines = 1 << 16

// deliveryPoints returns the points that a delivery may have, by what each takes on its way to the caller.
func (c *call) deliveryPoints() int64 {
	if c.keeps() == step.KeepsPoints {
		return c.budget.deliveryBytes / 12
	}
	return c.budget.deliveryBytes / (64 + 8*int64(c.attributes.width))
}

// addToDeliveries puts lines with so many points on the last delivery, or on a new one if it is full. It returns their first point.
func addToDeliveries(layout *engine.Layout, lines int, points, mostPoints int64) int64 {
	if len(layout.Deliveries) == 0 {
		layout.Deliveries = append(layout.Deliveries, engine.Delivery{})
	}
	delivery := &layout.Deliveries[len(layout.Deliveries)-1]
	if delivery.To > delivery.From && (delivery.End-delivery.First+points > mostPoints || delivery.To-delivery.From >= mostDeliveryLines) {
		layout.Deliveries = append(layout.Deliveries, engine.Delivery{From: delivery.To, To: delivery.To, First: delivery.End, End: delivery.End})
		delivery = &layout.Deliveries[len(layout.Deliveries)-1]
	}
	delivery.To, delivery.End = delivery.To+lines, delivery.End+points
	return delivery.End - points
}

// layOut gives every point of the batch in hand its place, from the ends.
func (c *call) layOut() *engine.Layout {
	layout, halves, most := &c.out.layout, c.job.Halves(), c.deliveryPoints()
	lines := len(c.out.ends) * halves
	layout.Places, layout.Slots, layout.Deliveries = resized(layout.Places, lines), resized(layout.Slots, lines), layout.Deliveries[:0]
	for seed := range c.out.ends {
		before, after := c.job.Slot(c.out.ends[seed][0].Steps), c.job.Slot(c.out.ends[seed][1].Steps)
		if before+after > 4*most && c.tracer.config.Memory > 0 && !c.out.warnedOfLength {
			c.out.warnedOfLength = true
			c.warn("a line of %d points is held whole, which takes memory beyond the cap; -every thins it", before+1+after)
		}
		place := addToDeliveries(layout, halves, before+1+after, most) + before
		if halves == 2 {
			layout.Places[2*seed], layout.Places[2*seed+1], layout.Slots[2*seed], layout.Slots[2*seed+1] = place, place, int32(before), int32(after)
		} else {
			layout.Places[seed], layout.Slots[seed] = place, int32(before+after)
		}
	}
	return layout
}
