package trace

import (
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// mostDeliveryLines bounds the arrays that a batch of short lines needs beside its points.
const mostDeliveryLines = 1 << 16

// addToDeliveries puts lines with so many points on the last delivery, or on a new one if it is full.
// It returns their first point.
func addToDeliveries(layout *engine.Layout, lines int, points, mostPoints int64) int64 {
	if len(layout.Deliveries) == 0 {
		layout.Deliveries = append(layout.Deliveries, engine.Delivery{})
	}
	last := &layout.Deliveries[len(layout.Deliveries)-1]
	if last.To > last.From && (last.Points()+points > mostPoints || last.To-last.From >= mostDeliveryLines) {
		next := engine.Delivery{From: last.To, To: last.To, First: last.End, End: last.End}
		layout.Deliveries = append(layout.Deliveries, next)
		last = &layout.Deliveries[len(layout.Deliveries)-1]
	}
	last.To, last.End = last.To+lines, last.End+points
	return last.End - points
}

// layOut gives every point of the batch in hand its place, from the ends. A delivery has at most
// so many points, unless one line has more. capped says that the caller has set a cap on memory.
func (a *assembler) layOut(most int64, capped bool) *engine.Layout {
	defer a.timer.Since(time.Now())
	layout, halves := &a.layout, a.job.Halves()
	layout.Places = hostmem.Resized(layout.Places, len(layout.Slots))
	layout.Deliveries, layout.Stride = layout.Deliveries[:0], int64(a.attributes.Stride)
	for seed := range a.ends {
		before, after := a.before(seed), a.after(seed)
		if before+after > 4*most && capped && !a.warnedOfLength {
			a.warnedOfLength = true
			a.plan.Warn("a line of %d points is held whole, which takes memory beyond the cap; -every thins it",
				before+1+after)
		}
		place := addToDeliveries(layout, halves, before+1+after, most) + before
		layout.Places[seed*halves], layout.Places[(seed+1)*halves-1] = place, place
	}
	return layout
}

// before and after return the points of a seed's line on each side of slot 0.
func (a *assembler) before(seed int) int64 {
	if a.job.Direction == flow.Forward {
		return 0
	}
	return int64(a.layout.Slots[seed*a.job.Halves()])
}

func (a *assembler) after(seed int) int64 {
	if a.job.Direction == flow.Backward {
		return 0
	}
	return int64(a.layout.Slots[(seed+1)*a.job.Halves()-1])
}
