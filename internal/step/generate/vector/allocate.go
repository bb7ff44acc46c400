package vector

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// An allocator gives registers to the quantities of one pass. The code only ever jumps forward, over instructions
// whose results are not needed, so it can be treated as straight: where registers run out, the quantity that is next
// used last gives way. avo's own allocator cannot spill.
type allocator struct {
	*generator
	vectors, masks bank
	// steps has the code of each instruction so far, to which a spill may still be added.
	steps  [][]piece
	spills int
	// busy are the quantities of the instruction in hand.
	busy []*quantity
}

// A bank is the registers of one kind, and the quantity in each.
type bank struct {
	registers []operand.Op
	held      []*quantity
}

// A piece is code with registers.
type piece struct {
	guard guard
	emit  func()
}

// An origin is where a quantity was made, and so where it is stored if it has to be spilled.
type origin struct {
	step     int
	register operand.Op
	guard    guard
}

func (g *generator) allocate(code []*instruction) []piece {
	a := &allocator{generator: g}
	for i := range reg.Index(g.registers) {
		size := map[int]reg.Spec{32: reg.S256, 64: reg.S512}[g.bytes]
		a.vectors.registers = append(a.vectors.registers, reg.Vector.Lookup(i, size))
	}
	a.masks.registers = []operand.Op{reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}
	a.vectors.held, a.masks.held = make([]*quantity, g.registers), make([]*quantity, len(a.masks.registers))
	for i, in := range code {
		for _, q := range in.inputs {
			q.uses = append(q.uses, i)
		}
	}
	for _, in := range code {
		a.steps = append(a.steps, nil)
		a.place(in)
	}
	return slices.Concat(a.steps...)
}

func (a *allocator) add(step int, guard guard, emit func()) {
	a.steps[step] = append(a.steps[step], piece{guard, emit})
}

func (a *allocator) bankOf(q *quantity) *bank {
	if a.inMaskRegister(q) {
		return &a.masks
	}
	return &a.vectors
}

// registerOf returns the register that a quantity has, or nil.
func (a *allocator) registerOf(q *quantity) operand.Op {
	b := a.bankOf(q)
	if i := slices.Index(b.held, q); i >= 0 {
		return b.registers[i]
	}
	return nil
}

func (a *allocator) holds(q *quantity, under guard) bool {
	return a.registerOf(q) != nil && under.condition.Implies(q.valid)
}

func (a *allocator) place(in *instruction) {
	now := len(a.steps) - 1
	if in.commutes && a.holds(in.inputs[0], in.guard) && !a.holds(in.inputs[1], in.guard) {
		slices.Reverse(in.inputs[:2])
		in.inMemory = in.inputs[0]
	}
	a.busy = slices.Concat(in.inputs, in.outputs)
	inputs := a.fetchInputs(in)
	if source := in.inputs[0]; in.copies && len(source.uses) == 0 && a.holds(source, in.guard) {
		b := a.bankOf(source)
		b.held[slices.Index(b.held, source)] = in.outputs[0]
		in.emit = nil
	}
	if !in.apart {
		a.release(in.inputs)
	}
	if in.overwrites {
		a.inherit(in.outputs[0], inputs)
	}
	var outputs []operand.Op
	for _, q := range in.outputs {
		register := a.claim(q)
		outputs, q.valid, q.origin = append(outputs, register), dataflow.Always, &origin{now, register, in.guard}
	}
	if in.emit != nil {
		a.add(now, in.guard, func() { in.emit(inputs, outputs) })
	}
	if in.finishes != nil {
		in.inputs[0].pinned, in.inputs[0].origin = false, &origin{now, inputs[0], *in.finishes}
	}
	if in.home != nil {
		in.inputs[0].home = in.home
	}
	a.release(a.busy)
}

// fetchInputs returns an instruction's operands, and loads those that must be in registers and are not.
func (a *allocator) fetchInputs(in *instruction) (inputs []operand.Op) {
	for _, q := range in.inputs {
		q.uses = q.uses[1:]
		twice := len(in.inputs) > 1 && slices.Contains(in.inputs[slices.Index(in.inputs, q)+1:], q)
		switch {
		case a.holds(q, in.guard):
			inputs = append(inputs, a.registerOf(q))
		case q == in.inMemory && !twice:
			inputs = append(inputs, a.memory(*q.home))
		default:
			if a.registerOf(q) == nil {
				q.valid = dataflow.Never
			}
			home, register := *q.home, a.claim(q)
			a.add(len(a.steps)-1, in.guard, func() { a.move(q, a.memory(home), register) })
			inputs, q.valid = append(inputs, register), q.valid.Or(in.guard.condition)
		}
	}
	return inputs
}

// release frees the registers of those quantities that have no more uses.
func (a *allocator) release(quantities []*quantity) {
	for _, q := range quantities {
		b := a.bankOf(q)
		if i := slices.Index(b.held, q); i >= 0 && len(q.uses) == 0 {
			b.held[i] = nil
		}
	}
}

// inherit gives a quantity the first of some operands that is a free register, if there is one.
func (a *allocator) inherit(q *quantity, operands []operand.Op) {
	for _, op := range operands {
		if i := slices.Index(a.vectors.registers, op); i >= 0 && a.vectors.held[i] == nil {
			a.vectors.held[i] = q
			return
		}
	}
}

// claim returns a register for a quantity.
func (a *allocator) claim(q *quantity) operand.Op {
	if register := a.registerOf(q); register != nil {
		return register
	}
	b := a.bankOf(q)
	chosen := slices.Index(b.held, nil)
	if chosen < 0 {
		for i, other := range b.held {
			movable := !other.pinned && !slices.Contains(a.busy, other)
			if movable && (chosen < 0 || worth(other) < worth(b.held[chosen])) {
				chosen = i
			}
		}
		a.spill(b.held[chosen])
	}
	b.held[chosen] = q
	return b.registers[chosen]
}

// worth ranks quantities by how much they gain from a register.
func worth(q *quantity) int {
	const storeCost = 20 // instructions by which a use may come sooner, and still be worth a load with no store
	if q.home != nil {
		return -q.uses[0] - storeCost
	}
	return -q.uses[0]
}

// spill gives a home to a quantity that has none.
func (a *allocator) spill(q *quantity) {
	if q.home != nil {
		return
	}
	home, made := place{offset: a.field("spills", a.spills).Disp}, q.origin
	a.spills++
	a.add(made.step, made.guard, func() { a.move(q, made.register, a.memory(home)) })
	q.home = &home
}
