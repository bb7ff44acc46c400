package vector

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// This file puts tests round the code that only some jobs need. A pass has up to a hundred stretches of that,
// and a jump over each would take as long as the step. So tests are nested, and unlikely code lies aside.

// A guard is a test that code is worth running.
type guard struct {
	// condition is all of it: that on the job, and that each of the rare cases holds.
	condition, job *dataflow.Condition
	rare           []rareCase
}

// A rareCase is an Any, and the row in which it has left its answer.
type rareCase struct {
	condition *dataflow.Condition
	row       place
}

func newGuard(job *dataflow.Condition, rare []rareCase) guard {
	g := guard{job, job, rare}
	for _, r := range rare {
		g.condition = g.condition.And(r.condition)
	}
	return g
}

// guardFor returns the narrowest guard that lets all of a need through, and that can be tested by now.
func (c *compiler) guardFor(need *dataflow.Condition) guard {
	implied := slices.DeleteFunc(slices.Clone(c.rare), func(r rareCase) bool { return !need.Implies(r.condition) })
	return newGuard(need.OfJob(), implied)
}

// or returns the narrowest guard that lets through what either does.
func (g guard) or(other guard) guard {
	common := slices.DeleteFunc(slices.Clone(g.rare), func(r rareCase) bool { return !slices.Contains(other.rare, r) })
	return newGuard(g.job.Or(other.job), common)
}

// A region is consecutive code behind one guard.
type region struct {
	guard guard
	// chance is that of the guard, and cost what the tests within take on average.
	chance, cost float64
	// It has either code, or two or more parts.
	code  []piece
	parts []*region
}

const (
	// jumpCost is that of a jump that is taken, in tests that fall through.
	jumpCost = 4
	// mostNested bounds the stretches that are nested at once, which takes time as their fourth power.
	mostNested = 100
)

// costs returns what the test of a part takes on average, if its code lies in line and if it lies aside.
func (r *region) costs(part *region) (inLine, aside float64) {
	if part.guard.condition == r.guard.condition {
		return 0, math.Inf(1)
	}
	return r.chance + jumpCost*(r.chance-part.chance), r.chance + 2*jumpCost*part.chance
}

// nest returns cheap regions for some code.
func nest(code []piece) *region {
	var stretches, groups []*region
	for i, p := range code {
		if i == 0 || p.guard.condition != code[i-1].guard.condition {
			stretches = append(stretches, &region{guard: p.guard, chance: p.guard.condition.Chance()})
		}
		stretch := stretches[len(stretches)-1]
		stretch.code = append(stretch.code, p)
	}
	for group := range slices.Chunk(stretches, mostNested) {
		groups = append(groups, cheapest(group))
	}
	return cheapest(groups)
}

// cheapest nests some regions, by dynamic programming.
func cheapest(stretches []*region) *region {
	// spans[i][n] is the region of the n+1 stretches from number i on.
	var spans [][]*region
	for _, stretch := range stretches {
		spans = append(spans, []*region{stretch})
	}
	for n := 1; n < len(spans); n++ {
		for i := range len(spans) - n {
			whole := &region{guard: spans[i][n-1].guard.or(spans[i+n][0].guard)}
			whole.chance = whole.guard.condition.Chance()
			whole.divide(spans[i:][:n+1])
			spans[i] = append(spans[i], whole)
		}
	}
	return spans[0][len(spans)-1]
}

// divide picks the region's parts, given the shorter spans that begin at each of its stretches.
func (r *region) divide(spans [][]*region) {
	// costs[i] is the least for the stretches from i on, and lengths[i] that of its first part.
	costs, lengths := make([]float64, len(spans)+1), make([]int, len(spans))
	for i := len(spans) - 1; i >= 0; i-- {
		costs[i] = math.Inf(1)
		for n, part := range spans[i][:min(len(spans[i]), len(spans)-i)] {
			inLine, aside := r.costs(part)
			// The margin keeps rounding, which differs between processors, from breaking ties.
			if cost := min(inLine, aside) + part.cost + costs[i+n+1]; cost < costs[i]-1e-9 {
				costs[i], lengths[i] = cost, n+1
			}
		}
	}
	for i := 0; i < len(spans); i += lengths[i] {
		r.parts = append(r.parts, spans[i][lengths[i]-1])
	}
	r.cost = costs[0]
}

// emitRegion emits a region whose guard holds.
func (c *compiler) emitRegion(r *region) {
	for _, p := range r.code {
		p.emit()
	}
	for _, part := range r.parts {
		tests, done := c.testsOf(part.guard, r.guard), c.newLabel("done")
		body := func(tests []*ir.Instruction) {
			for _, test := range tests {
				c.Instruction(test)
				c.JE(operand.LabelRef(done))
			}
			c.emitRegion(part)
		}
		if inLine, aside := r.costs(part); aside < inLine-1e-9 {
			start := c.newLabel("aside")
			c.Instruction(tests[0])
			c.JNE(operand.LabelRef(start))
			c.aside(start, done, func() { body(tests[1:]) })
		} else {
			body(tests)
		}
		c.Label(done)
	}
}

// testsOf returns the comparisons with zero that a guard adds to one that holds.
func (c *compiler) testsOf(g, given guard) (tests []*ir.Instruction) {
	add := func(opcode string, flag operand.Mem) {
		operands := []operand.Op{flag, operand.U8(0)}
		tests = append(tests, &ir.Instruction{Opcode: opcode, Operands: operands, Inputs: operands[:1]})
	}
	if g.job != given.job {
		add("CMPB", c.field("guards", c.tables.guard(g.job)))
	}
	for _, r := range g.rare {
		if !slices.Contains(given.rare, r) {
			add("CMPL", c.memory(r.row))
		}
	}
	return tests
}
