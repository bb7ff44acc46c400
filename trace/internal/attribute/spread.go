package attribute

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Size makes room in a batch for so many points and their attributes.
func (s *Set) Size(out *flow.Lines, points int) {
	size := func(floats *flow.Floats, column step.Column) {
		if column.Wide {
			*floats = flow.Floats{F64: hostmem.Resized(floats.F64, numbers(column)*points)}
		} else {
			*floats = flow.Floats{F32: hostmem.Resized(floats.F32, numbers(column)*points)}
		}
	}
	size(&out.Points, s.points())
	out.Values = hostmem.Resized(out.Values, len(s.values))
	for i, column := range s.values {
		size(&out.Values[i], column)
	}
	if s.plan.Schema.Timed {
		out.T = hostmem.Resized(out.T, points)
	}
	if s.plan.Schema.HasSteps() {
		out.Steps = hostmem.Resized(out.Steps, points)
	}
}

// Columns returns those of the points, of t if lines are timed, and of each further attribute.
func (s *Set) Columns() []step.Column {
	columns, timed := []step.Column{s.points()}, s.plan.Schema.Timed
	if timed {
		columns = append(columns, s.column(step.KeepsT))
	}
	for _, column := range s.values {
		if !timed || column.Feature != step.KeepsT {
			columns = append(columns, column)
		}
	}
	return columns
}

// Spread copies records into the arrays of a batch, from a point on.
func (s *Set) Spread(out *flow.Lines, first int, records []uint32) {
	s.spread(out.Points, s.points(), first, records)
	for i, column := range s.values {
		if column.Feature != 0 {
			s.spread(out.Values[i], column, first, records)
		}
	}
	if s.plan.Schema.HasSteps() {
		steps := flow.Floats{F32: hostmem.View[float32](hostmem.Bytes(out.Steps))}
		s.spread(steps, s.column(step.KeepsStep), first, records)
	}
	if s.plan.Schema.Timed {
		s.spread(flow.Floats{F64: out.T}, s.column(step.KeepsT), first, records)
	}
}

// wordsOf returns those of so many points in the array of a column, from the first on.
func wordsOf(floats flow.Floats, column step.Column, first, count int) []uint32 {
	memory := hostmem.Bytes(floats.F32)
	if column.Wide {
		memory = hostmem.Bytes(floats.F64)
	}
	return hostmem.View[uint32](memory)[first*column.Words:][:count*column.Words]
}

func (s *Set) spread(floats flow.Floats, column step.Column, first int, records []uint32) {
	count := len(records) / s.Stride
	words := wordsOf(floats, column, first, count)
	switch records = records[column.OnTape:]; column.Words {
	case s.Stride:
		copy(words, records)
	case 1:
		gather[[1]uint32](words, records, s.Stride)
	case 2:
		gather[[2]uint32](words, records, s.Stride)
	case 3:
		gather[[3]uint32](words, records, s.Stride)
	default:
		gather[[6]uint32](words, records, s.Stride)
	}
	if column.Feature == step.KeepsT {
		for i, t := range floats.F64[first:][:count] {
			floats.F64[first+i] = s.plan.ReportedT(t)
		}
	}
}

// gather moves each value whole, which takes half the time of a loop over its words.
func gather[V [1]uint32 | [2]uint32 | [3]uint32 | [6]uint32 | [12]uint32](words, records []uint32, stride int) {
	values := hostmem.View[V](hostmem.Bytes(words))
	for i := range values {
		values[i] = V(records[i*stride:])
	}
}
