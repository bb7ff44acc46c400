package linemap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

// linesPerTask is what a goroutine takes at a time. It goes over them once for each column, within its cache.
const linesPerTask = 1 << 12

// A Builder fills a map as lines arrive.
type Builder struct {
	plan   Plan
	result flow.Map
	// codes are those of the column of links, if there is one.
	codes []int32
	// causes returns one for each line. It is first called for a seed that is masked or outside.
	causes    func() []backdrop.Cause
	hasCauses atomic.Bool
	tally     tally
	added     int
	// spoiled is the error of a batch that has been taken in part.
	spoiled error
}

// NewBuilder returns a Builder that has all its memory.
func NewBuilder(p Plan) (*Builder, error) {
	if bytes := p.Bytes(); !hostmem.Fits(bytes) {
		return nil, fmt.Errorf("%s of memory are needed, and %s are free",
			hostmem.Size(float64(bytes)), hostmem.Size(float64(hostmem.Available())))
	}
	var err error
	b := &Builder{plan: p, result: flow.Map{Grid: p.Grid, Field: p.Field, Solids: p.Solids}}
	b.causes = sync.OnceValue(func() []backdrop.Cause {
		b.hasCauses.Store(true)
		return make([]backdrop.Cause, p.Lines)
	})
	m := &b.result
	for _, name := range mapvalue.Columns(p.Values) {
		value := flow.MapValue{Name: name}
		if name == mapvalue.Link {
			b.codes = made[int32](&err, p.Lines)
			value.Codes = b.codes
		} else {
			value.Numbers = made[float64](&err, p.Lines)
		}
		m.Values = append(m.Values, value)
	}
	if p.Grid == nil {
		m.IDs, m.Seeds = made[int64](&err, p.Lines), made[r3.Vector](&err, p.Lines)
	}
	if p.hasHeadings() {
		m.Headings = made[float32](&err, 3*p.Lines)
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

// made is hostmem.Make that keeps the first error.
func made[T any](first *error, n int64) []T {
	values, err := hostmem.Make[T](n)
	*first = cmp.Or(*first, err)
	return values
}

// A batch is lines, with the arrays that the map takes from them.
type batch struct {
	*flow.Lines
	columns         []flow.Floats
	seeds, headings flow.Floats
}

var errForeign = errors.New("these lines were not traced with the options of this map")

// open finds the arrays, and checks their sizes.
func (b *Builder) open(lines *flow.Lines) (_ *batch, err error) {
	if lines == nil || lines.Schema == nil || !lines.Schema.Last || lines.Schema.Direction != flow.Both ||
		len(lines.Ends) != lines.Len() || len(lines.Values) != len(lines.Schema.Attributes) {
		return nil, errForeign
	}
	find := func(name string, components int) flow.Floats {
		values := lines.Points
		a := slices.IndexFunc(lines.Schema.Attributes, func(a flow.Attribute) bool { return a.Name == name })
		if a >= 0 {
			values = lines.Values[a]
		}
		if a < 0 && name != "" || values.Len() != 2*components*lines.Len() {
			err = errForeign
		}
		return values
	}
	in := &batch{Lines: lines}
	for _, value := range b.result.Values {
		if name := sourceOf(value.Name).attribute; name != "" {
			in.columns = append(in.columns, find(name, 1))
		} else {
			in.columns = append(in.columns, find("", 3))
		}
	}
	if b.result.Seeds != nil {
		in.seeds = find(attribute.Seed, 3)
	}
	if b.result.Headings != nil {
		in.headings = find(attribute.Heading, 3)
	}
	return in, err
}

// Add takes the next lines, in seed order and with none left out.
func (b *Builder) Add(lines *flow.Lines) error {
	in, err := b.open(lines)
	if err = cmp.Or(b.spoiled, err); err != nil {
		return err
	}
	if total := int64(b.added + in.Len()); total > b.plan.Lines {
		return fmt.Errorf("the map has %d seeds, but got %d lines", b.plan.Lines, total)
	}
	b.spoiled = parallel.For(context.Background(), b.plan.Threads, in.Len(), linesPerTask, func(from, to int) error {
		b.storeNumbers(in, from, to)
		b.storeCauses(in, from, to)
		return cmp.Or(b.storeSeeds(in, from, to), b.storeLinks(in, from, to))
	})
	if b.spoiled != nil {
		return b.spoiled
	}
	if b.added += in.Len(); in.Len() > 0 && b.Added() == b.plan.Lines {
		b.finish(in.Schema.Meshes)
		b.explain(in.Schema)
	}
	return nil
}

func (b *Builder) storeSeeds(in *batch, from, to int) error {
	m := &b.result
	for line := from; line < to; line++ {
		at, first := b.added+line, 6*line
		if m.Grid == nil {
			m.IDs[at] = in.IDs[line]
			m.Seeds[at] = r3.Vector{X: in.seeds.At(first), Y: in.seeds.At(first + 1), Z: in.seeds.At(first + 2)}
		} else if in.IDs[line] != int64(at) {
			return fmt.Errorf("the map needs every seed's line in order, but got %d in place of %d", in.IDs[line], at)
		}
		for c := 0; c < 3 && m.Headings != nil; c++ {
			m.Headings[3*at+c] = float32(in.headings.At(first + c))
		}
	}
	return nil
}

func (b *Builder) storeNumbers(in *batch, from, to int) {
	for c, value := range b.result.Values {
		if value.Numbers == nil {
			continue
		}
		numbers, given, source := value.Numbers[b.added:], in.columns[c], sourceOf(value.Name)
		stride := given.Len() / in.Len()
		var missing stopCounts
		for line := from; line < to; line++ {
			x := given.At(stride*line + source.offset)
			if numbers[line] = x; math.IsNaN(x) {
				missing[blame(&in.Ends[line])]++
			}
		}
		b.tally.addMissing(c, &missing)
	}
}

// storeCauses keeps those of the seeds on a lattice that have no line at all.
func (b *Builder) storeCauses(in *batch, from, to int) {
	for line := from; line < to && b.plan.Grid != nil; line++ {
		if ends := &in.Ends[line]; ends[0].Steps == 0 && ends[1].Steps == 0 {
			if cause := backdrop.CauseOf(ends); cause == backdrop.Missing || cause == backdrop.Outside {
				b.causes()[b.added+line] = cause
			}
		}
	}
}

// explain gives a complete map its Backdrop.
func (b *Builder) explain(field *flow.Schema) {
	if b.plan.Grid == nil {
		return
	}
	var causes []backdrop.Cause
	if b.hasCauses.Load() {
		causes = b.causes()
	}
	b.result.Backdrop = backdrop.OfNodes(*b.plan.Grid, causes, field, 0)
}

// Added returns the number of lines that have been taken. A nil Builder has none.
func (b *Builder) Added() int64 {
	if b == nil {
		return 0
	}
	return int64(b.added)
}

// Result returns the map. It is complete once every seed is Added.
func (b *Builder) Result() *flow.Map { return &b.result }
