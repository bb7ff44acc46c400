package vector

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The passes that are written by hand use these operations, and leave their registers to avo.

type (
	// A value is a number for each lane: a register, a row in memory, or a splat. Operations return a new register.
	value = operand.Op
	// A splat is one number in memory that stands for all lanes.
	splat struct{ operand.Mem }
	// A mask is a truth for each lane.
	mask = reg.Register
	// A triple is a step.Vector for each lane.
	triple [3]value
)

func (g *generator) fresh() reg.VecVirtual {
	if g.masked() {
		return g.ZMM()
	}
	return g.YMM()
}

// emit appends an instruction that writes its last operand and reads the others.
// Only the first, or one that follows an immediate, may be a splat.
func (g *generator) emit(opcode string, operands ...value) value {
	instruction := &ir.Instruction{Opcode: opcode, Operands: operands}
	for i, op := range operands {
		if s, isSplat := op.(splat); isSplat && g.masked() {
			operands[i], instruction.Suffixes = s.Mem, []string{"BCST"}
		} else if isSplat {
			operands[i] = g.load(s)
		}
	}
	last := len(operands) - 1
	instruction.Inputs, instruction.Outputs = append([]value{}, operands[:last]...), []value{operands[last]}
	g.Instruction(instruction)
	return operands[last]
}

func (g *generator) binary(opcode string, a, b value) value {
	return g.emit(opcode, b, g.load(a), g.fresh())
}

// load returns a register with the value, which may be the value itself.
func (g *generator) load(v value) value {
	if operand.IsRegister(v) {
		return v
	}
	return g.variable(v)
}

// variable returns a register of its own, which set may change.
func (g *generator) variable(v value) value {
	register := g.fresh()
	g.set(register, v)
	return register
}

// set copies a value into a variable or a row.
func (g *generator) set(to, from value) {
	switch s, isSplat := from.(splat); {
	case !operand.IsRegister(to):
		g.VMOVUPS(g.load(from), to)
	case isSplat:
		g.emit("VBROADCASTSS", s.Mem, to)
	default:
		g.VMOVUPS(from, to)
	}
}

func (g *generator) integer(bits uint32) value {
	name := fmt.Sprintf("x%08x", bits)
	if _, known := g.literals[name]; !known {
		g.literals[name] = splat{g.ConstData(name, operand.U32(bits))}
	}
	return g.literals[name]
}

func (g *generator) float(x float32) value { return g.integer(math.Float32bits(x)) }

func (g *generator) add(a, b value) value { return g.binary("VADDPS", a, b) }
func (g *generator) sub(a, b value) value { return g.binary("VSUBPS", a, b) }
func (g *generator) div(a, b value) value { return g.binary("VDIVPS", a, b) }

// lesser and greater return b when either is NaN, as those of package step do.
func (g *generator) lesser(a, b value) value  { return g.binary("VMINPS", a, b) }
func (g *generator) greater(a, b value) value { return g.binary("VMAXPS", a, b) }

func (g *generator) clamp(x, low, high value) value { return g.lesser(g.greater(x, low), high) }

// addProduct adds a × b to a register, with one rounding, and returns it. b may be a row or a splat.
func (g *generator) addProduct(sum, a, b value) value {
	if s, isSplat := b.(splat); isSplat {
		b = g.load(s)
	}
	g.VFMADD231PS(b, g.load(a), sum)
	return sum
}

func (g *generator) and(a, b value) value { return g.binary("VANDPS", a, b) }

func (g *generator) abs(x value) value { return g.and(x, g.integer(math.MaxInt32)) }

func (g *generator) floor(x value) value {
	return g.emit(g.named("VROUNDPS", "VRNDSCALEPS"), roundDown, x, g.fresh())
}

func (g *generator) toInt(x value) value { return g.emit("VCVTTPS2DQ", x, g.fresh()) }

func (g *generator) addInt(a, b value) value      { return g.binary("VPADDD", a, b) }
func (g *generator) subInt(a, b value) value      { return g.binary("VPSUBD", a, b) }
func (g *generator) mulInt(a, b value) value      { return g.binary("VPMULLD", a, b) }
func (g *generator) minUnsigned(a, b value) value { return g.binary("VPMINUD", a, b) }
func (g *generator) shiftRight(a, by value) value { return g.binary("VPSRAVD", a, by) }
func (g *generator) shiftLeft(a, by value) value  { return g.binary("VPSLLVD", a, by) }

// gather returns the elements of a table of 32 bits. Every lane's index must lie within it.
func (g *generator) gather(table reg.Register, first int, index value) value {
	result := g.fresh()
	from := operand.Mem{Base: table, Index: index.(reg.Register), Scale: 4, Disp: 4 * first}
	g.gatherInto(result, g.freshMask(), "S", from)
	return result
}

func each(component func(a int) value) triple {
	return triple{component(0), component(1), component(2)}
}

func (g *generator) loadAll(v triple) triple { return each(func(a int) value { return g.load(v[a]) }) }

func (g *generator) setAll(to, from triple) {
	for a := range 3 {
		g.set(to[a], from[a])
	}
}
