package vector

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// A place is memory in the block: a row that has so many bytes for each lane, or with none, one register's worth.
type place struct{ offset, laneBytes int }

func (g *generator) memory(p place) operand.Mem {
	switch p.laneBytes {
	case 0:
		return operand.Mem{Base: g.block, Disp: p.offset}
	case 4:
		return operand.Mem{Base: g.rows, Disp: p.offset}
	}
	return operand.Mem{Base: g.block, Index: g.lane, Scale: 8, Disp: p.offset}
}

// A quantity is what fits into one register.
type quantity struct {
	isMask bool
	// home, if set, holds it too.
	home *place
	// pinned keeps it in its register until its next use.
	pinned bool

	// These belong to the allocator. uses has the instructions to come, and origin is the one that made it.
	uses   []int
	origin *origin
	// valid is the condition under which its register, if it has one, holds it.
	valid *dataflow.Condition
}

// An instruction is code that has no registers yet.
type instruction struct {
	guard           guard
	inputs, outputs []*quantity
	emit            func(inputs, outputs []operand.Op)
	// inMemory is the input that may stay there. commutes lets the first two inputs change places for that.
	inMemory *quantity
	commutes bool
	// apart keeps the outputs out of the inputs' registers.
	apart bool
	// overwrites says that the output is best put into the register of an input that is done with.
	overwrites bool
	// copies says that the output is the input, so that it can take over its register.
	copies bool
	// finishes, if set, is the guard of the first input, which has its value only now.
	finishes *guard
	// home, if set, is where the input lies from now on.
	home *place
}

// These wrap an operand.
type (
	inRegister struct{ *quantity }
	lowerHalf  struct{ *quantity }
)

// do appends an instruction with operands in the assembler's order, and returns its result.
// The first quantity may stay in memory, unless it is wrapped in inRegister.
func (c *compiler) do(opcode string, operands ...any) *quantity {
	return c.doInto(new(quantity), opcode, operands...)
}

func (c *compiler) doMask(opcode string, operands ...any) *quantity {
	return c.doInto(&quantity{isMask: true}, opcode, operands...)
}

// doHalf is do for a result that fills the lower half of its register.
func (c *compiler) doHalf(opcode string, operands ...any) *quantity {
	result := c.do(opcode, operands...)
	in := c.code[len(c.code)-1]
	emit := in.emit
	in.emit = func(inputs, outputs []operand.Op) { emit(inputs, []operand.Op{c.lowerHalf(outputs[0])}) }
	return result
}

func (c *compiler) commutative(opcode string, a, b *quantity) *quantity {
	result := c.do(opcode, b, a)
	c.code[len(c.code)-1].commutes = true
	return result
}

func (c *compiler) doInto(result *quantity, opcode string, operands ...any) *quantity {
	in := &instruction{guard: c.guard, outputs: []*quantity{result}}
	for _, op := range operands {
		var input *quantity
		switch op := op.(type) {
		case inRegister:
			in.inputs = append(in.inputs, op.quantity)
		case lowerHalf:
			input = op.quantity
		case *quantity:
			input = op
		}
		if input != nil {
			if in.inputs = append(in.inputs, input); in.inMemory == nil {
				in.inMemory = input
			}
		}
	}
	if c.inMaskRegister(in.inMemory) {
		in.inMemory = nil
	}
	in.emit = func(inputs, outputs []operand.Op) {
		var all []operand.Op
		for _, op := range operands {
			switch op := op.(type) {
			case operand.U8:
				all = append(all, op)
			case lowerHalf:
				all, inputs = append(all, c.lowerHalf(inputs[0])), inputs[1:]
			default:
				all, inputs = append(all, inputs[0]), inputs[1:]
			}
		}
		c.emit(opcode, append(all, outputs[0])...)
	}
	c.code = append(c.code, in)
	return result
}

func (t target) inMaskRegister(q *quantity) bool { return q != nil && q.isMask && t.masked() }

// move copies a quantity between registers and memory.
func (g *generator) move(q *quantity, from, to operand.Op) {
	if g.inMaskRegister(q) {
		g.emit("KMOVW", from, to)
	} else {
		g.emit("VMOVUPS", from, to)
	}
}

func (c *compiler) copyOf(q *quantity) *quantity {
	result := &quantity{isMask: q.isMask}
	c.code = append(c.code, &instruction{
		guard: c.guard, inputs: []*quantity{q}, outputs: []*quantity{result}, inMemory: q, copies: true,
		emit: func(inputs, outputs []operand.Op) { c.move(q, inputs[0], outputs[0]) },
	})
	return result
}

// overwriting returns the instruction that finishes a copy, by giving it another value under a narrower guard.
func (c *compiler) overwriting(result, with *quantity, narrower guard) *instruction {
	return &instruction{
		guard: narrower, inputs: []*quantity{result, with}, inMemory: with, finishes: new(c.guard),
		emit: func(inputs, _ []operand.Op) { c.move(with, inputs[1], inputs[0]) },
	}
}

func (c *compiler) storeInto(q *quantity, to place, becomesHome bool) *instruction {
	in := &instruction{guard: c.guard, inputs: []*quantity{q}}
	in.emit = func(inputs, _ []operand.Op) { c.move(q, inputs[0], c.memory(to)) }
	if becomesHome {
		in.home = &to
	}
	return in
}
