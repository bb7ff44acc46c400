package vector

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A target is an instruction set.
type target struct {
	name, file string
	// bytes is the size of a register, and registers their number.
	bytes, registers int
}

var targets = []target{{"AVX2", "avx2", 32, 16}, {"AVX512", "avx512", 64, 32}}

// roundDown is the mode of VROUNDPS and VRNDSCALEPS for floor.
const roundDown = operand.U8(9)

// masked reports whether the target has mask registers. Otherwise a mask is a vector of all ones or all zeros.
func (t target) masked() bool { return t.bytes == 64 }

// named picks the target's name for an instruction.
func (t target) named(avx2, avx512 string) string {
	if t.masked() {
		return avx512
	}
	return avx2
}

// lowerHalf returns the part of a register that has as many float32 as the whole has float64.
func (t target) lowerHalf(op operand.Op) operand.Op {
	whole, isRegister := op.(reg.Vec)
	switch {
	case !isRegister:
		return op
	case t.masked():
		return whole.AsY()
	}
	return whole.AsX()
}

// overwrite emits an instruction whose result does not depend on what its register held, though that is its operand.
func (g *generator) overwrite(opcode string, register operand.Op) {
	operands := []operand.Op{register, register, register}
	g.Instruction(&ir.Instruction{Opcode: opcode, Operands: operands, Outputs: operands[:1]})
}

// fill makes a mask hold for every lane.
func (g *generator) fill(m operand.Op) {
	if g.masked() {
		g.emit("KXNORW", reg.K0, reg.K0, m)
	} else {
		g.overwrite("VPCMPEQD", m)
	}
}

// gatherInto reads numbers of the size S or D, and spoils a mask.
func (g *generator) gatherInto(result, spoilt operand.Op, size string, from operand.Mem) {
	g.fill(spoilt)
	g.overwrite("VXORPS", result) // or the gather would wait for it
	operands := []operand.Op{spoilt, from, result}
	if g.masked() {
		operands = []operand.Op{from, spoilt, result}
	}
	outputs := []operand.Op{spoilt, result}
	g.Instruction(&ir.Instruction{Opcode: "VGATHERDP" + size, Operands: operands, Inputs: operands, Outputs: outputs})
}
