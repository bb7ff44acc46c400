package vector

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// A compiler turns one program into passes for one target.
type compiler struct {
	*generator
	*schedule
	program *program
	tables  *tables

	// quantities has those of each node. A float64 has two, for the lower and the upper lanes.
	quantities map[*node][]*quantity
	// rare has each Any so far.
	rare []rareCase
	// tenants has, for each temporary row, the last pass in which it is used.
	tenants []int
	pass    int

	// code is the present pass, and guard that of the node in hand.
	code  []*instruction
	guard guard
	// overwrites finish the latest Switches, and stores follow them. They wait so that they can share their tests.
	overwrites, stores []*instruction
	// widened has the masks that have been widened for float64 in this pass.
	widened map[widening][]*quantity
}

// compile emits a program's passes, and returns the calls that run it.
func (g *generator) compile(p *program, t *tables) (calls []call) {
	c := &compiler{generator: g, schedule: p.schedule, program: p, tables: t, quantities: map[*node][]*quantity{}}
	for _, n := range c.nodes {
		if n.Op != dataflow.Call {
			c.lower(n)
			continue
		}
		c.rescueResults(n)
		calls = append(c.endPass(calls), call{n.Need, fmt.Sprintf("t.%s(%s)", n.Text, c.arguments[n])})
	}
	return c.endPass(calls)
}

// mostWaiting bounds the Switches that are begun and not finished, since each pins a register.
const mostWaiting = 4

func (c *compiler) lower(n *node) {
	waits := func(arg *node) bool {
		return slices.ContainsFunc(c.overwrites, func(in *instruction) bool { return in.inputs[0] == c.of(arg)[0] })
	}
	if n.Op != dataflow.Store &&
		(n.Op != dataflow.Switch || len(c.overwrites) >= mostWaiting || slices.ContainsFunc(n.Args, waits)) {
		c.flush()
	}
	switch c.guard = c.guardFor(n.Need); n.Op {
	case dataflow.Store:
		c.store(n)
		return
	case dataflow.Any:
		c.anyLane(n)
		return
	case dataflow.Switch:
		c.quantities[n] = c.switchOn(n)
	default:
		c.quantities[n] = c.operation(n)
	}
	if c.lastPass[n] > c.pass && !c.housed(n) {
		c.keep(n)
	}
}

func (c *compiler) flush() {
	c.code = slices.Concat(c.code, c.overwrites, c.stores)
	c.overwrites, c.stores = nil, nil
}

// of returns the quantities of a node.
func (c *compiler) of(n *node) []*quantity {
	if c.quantities[n] != nil {
		return c.quantities[n]
	}
	for _, home := range c.homesOf(n) {
		c.quantities[n] = append(c.quantities[n], &quantity{isMask: n.Kind == types.Bool, home: &home})
	}
	return c.quantities[n]
}

func (c *compiler) homesOf(n *node) []place {
	var first, second place
	if n.Uniform {
		first = c.splatPlace(splatOf(n))
		second = first
	} else {
		first = place{c.field(n.Path...).Disp, 4}
		if n.Kind == types.Float64 {
			first.laneBytes = 8
		}
		second = place{first.offset + c.bytes, first.laneBytes}
	}
	if n.Kind == types.Float64 {
		return []place{first, second}
	}
	return []place{first}
}

func (c *compiler) splatPlace(expression string) place {
	return place{offset: c.field("splats", c.tables.splats.index(expression)).Disp}
}

// houses reports whether later passes can find a node where a store puts it.
func (c *compiler) houses(store, n *node) bool {
	return store.Op == dataflow.Store && store.Args[0] == n && n.Need.Implies(store.Need) &&
		slices.Contains(c.program.Cleared, store.Path[0].(string))
}

func (c *compiler) housed(n *node) bool {
	return slices.ContainsFunc(c.nodes, func(store *node) bool { return c.houses(store, n) })
}

// changes reports whether a node lies nowhere, or where the next call may overwrite it.
func changes(n *node) bool { return computed(n) || n.Op == dataflow.Load && len(n.Args) > 0 }

func (c *compiler) store(n *node) {
	source := c.of(n.Args[0])
	if n.Kind == types.Bool && len(n.Path) == 1 {
		c.stores = append(c.stores, c.noteLanes(source[0], n.Path[0].(string)))
		return
	}
	for i, home := range c.homesOf(n) {
		c.stores = append(c.stores, c.storeInto(source[i], home, changes(n.Args[0]) && c.houses(n, n.Args[0])))
	}
}

// keep stores a node for later passes.
func (c *compiler) keep(n *node) {
	for _, q := range c.of(n) {
		c.stores = append(c.stores, c.storeInto(q, c.temporary(c.lastPass[n]), true))
	}
}

// rescueResults keeps what a call would overwrite, if it is still to be used.
func (c *compiler) rescueResults(call *node) {
	for _, n := range c.program.Nodes {
		if n.Op != dataflow.Load || len(n.Args) == 0 || c.lastPass[n] <= c.pass {
			continue
		}
		if made := n.Args[0]; made.Text == call.Text && made.Precedes(call) && !c.housed(n) {
			c.guard = c.guardFor(n.Need)
			c.keep(n)
		}
	}
}

// temporary returns a row that is free from now until the end of a pass.
func (c *compiler) temporary(until int) place {
	i := slices.IndexFunc(c.tenants, func(last int) bool { return last < c.pass })
	if i < 0 {
		i, c.tenants = len(c.tenants), append(c.tenants, 0)
	}
	c.tenants[i] = until
	return place{c.field("temporaries", i).Disp, 4}
}

// switchOn begins with one side, and has the other overwrite it. That is the later one, so that it shares its test.
func (c *compiler) switchOn(n *node) (results []*quantity) {
	when, then, otherwise := n.Condition, n.Args[0], n.Args[1]
	if when.OfJob() == when && computed(otherwise) && (!computed(then) || then.Precedes(otherwise)) {
		when, then, otherwise = when.Not(), otherwise, then
	}
	guard := c.guardFor(n.Need.And(when))
	if !guard.condition.Implies(when) {
		dataflow.Refuse("%v: no guard can test this condition", n.Position)
	}
	for i, q := range c.of(otherwise) {
		result := c.copyOf(q)
		if q.home != nil {
			c.hoistLast(when)
		}
		results, result.pinned = append(results, result), true
		c.overwrites = append(c.overwrites, c.overwriting(result, c.of(then)[i], guard))
	}
	return results
}

// hoistLast moves the last instruction, which is a load, before those that only run under a condition.
func (c *compiler) hoistLast(over *dataflow.Condition) {
	passed := 0
	for i := len(c.code) - 1; i > 0 && c.code[i-1].guard.condition.Implies(over) && passed < mostWaiting; i-- {
		if c.code[i-1].finishes != nil {
			passed++
		}
		c.code[i-1], c.code[i] = c.code[i], c.code[i-1]
	}
}

// endPass emits the present pass, unless it is empty, and adds its call.
func (c *compiler) endPass(calls []call) []call {
	c.flush()
	instructions := c.code
	c.code, c.widened = nil, nil
	c.pass++
	if len(instructions) == 0 {
		return calls
	}
	name := fmt.Sprintf("%s%d", c.program.name, c.pass)
	c.begin(name, "", fmt.Sprintf("is a pass of step.%s.", c.program.Function))
	var whole *region
	c.overRegisters(func() {
		// Go tests the job for the pass as a whole.
		code := nest(c.allocate(instructions))
		whole = &region{guard: newGuard(code.guard.job, nil), parts: []*region{code}}
		c.emitRegion(whole)
	})
	c.end()
	return append(calls, call{whole.guard.job, fmt.Sprintf("t.add(%sPass)", name)})
}
