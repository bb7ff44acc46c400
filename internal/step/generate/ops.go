package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	// A value is a number for each lane: a register, a row in memory, or a splat. Operations return a new register.
	value = operand.Op
	// A splat is one number in memory that stands for all lanes.
	splat struct{ operand.Mem }
	// A mask is a truth for each lane.
	mask = reg.Register
)

func (g *generator) fresh() reg.VecVirtual {
	if g.masked() {
		return g.ZMM()
	}
	return g.YMM()
}

// half returns a register for the float32 or int32 form of a register of float64.
func (g *generator) half() reg.VecVirtual {
	if g.masked() {
		return g.YMM()
	}
	return g.XMM()
}

// typed completes the name of a floating-point instruction.
func (g *generator) typed(stem string) string {
	if g.double {
		return stem + "D"
	}
	return stem + "S"
}

// emit appends an instruction that writes its last operand and reads the others. Only the first may be a splat, or follow an immediate.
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
		g.emit(g.typed("VBROADCASTS"), s.Mem, to)
	default:
		g.VMOVUPS(from, to)
	}
}

func (g *generator) literal(name string, bits operand.Constant) value {
	if _, known := g.literals[name]; !known {
		g.literals[name] = splat{g.ConstData(name, bits)}
	}
	return g.literals[name]
}

func (g *generator) integer(bits uint32) value {
	return g.literal(fmt.Sprintf("x%08x", bits), operand.U32(bits))
}

func (g *generator) float(x float64) value {
	if bits := math.Float64bits(x); g.double {
		return g.literal(fmt.Sprintf("x%016x", bits), operand.U64(bits))
	}
	return g.integer(math.Float32bits(float32(x)))
}

func (g *generator) add(a, b value) value { return g.binary(g.typed("VADDP"), a, b) }
func (g *generator) sub(a, b value) value { return g.binary(g.typed("VSUBP"), a, b) }
func (g *generator) mul(a, b value) value { return g.binary(g.typed("VMULP"), a, b) }
func (g *generator) div(a, b value) value { return g.binary(g.typed("VDIVP"), a, b) }
func (g *generator) sqrt(a value) value   { return g.emit(g.typed("VSQRTP"), a, g.fresh()) }

// lesser and greater return b when either is NaN, as those of package step do.
func (g *generator) lesser(a, b value) value  { return g.binary(g.typed("VMINP"), a, b) }
func (g *generator) greater(a, b value) value { return g.binary(g.typed("VMAXP"), a, b) }

func (g *generator) clamp(x, low, high value) value { return g.lesser(g.greater(x, low), high) }
func (g *generator) saturate(x value) value         { return g.clamp(x, g.float(0), g.float(1)) }

func (g *generator) lerp(a, b, t value) value {
	a = g.load(a)
	return g.add(a, g.mul(g.sub(b, a), t))
}

func (g *generator) and(a, b value) value { return g.binary(g.typed("VANDP"), a, b) }
func (g *generator) xor(a, b value) value { return g.binary(g.typed("VXORP"), a, b) }

func (g *generator) signBit(x value) value { return g.and(x, g.float(math.Copysign(0, -1))) }

func (g *generator) abs(x value) value {
	if g.double {
		return g.and(x, g.float(math.Float64frombits(math.MaxInt64)))
	}
	return g.and(x, g.integer(math.MaxInt32))
}

func (g *generator) floor(x value) value {
	const down = operand.U8(9)
	if g.masked() {
		return g.emit("VRNDSCALEPS", down, x, g.fresh())
	}
	return g.emit("VROUNDPS", down, x, g.fresh())
}

func (g *generator) toInt(x value) value   { return g.emit("VCVTTPS2DQ", x, g.fresh()) }
func (g *generator) toFloat(x value) value { return g.emit("VCVTDQ2PS", x, g.fresh()) }
func (g *generator) widen(x value) value   { return g.emit("VCVTPS2PD", x, g.fresh()) }

func (g *generator) narrow(x value) value {
	if g.masked() {
		return g.emit("VCVTPD2PS", g.load(x), g.half())
	}
	return g.emit("VCVTPD2PSY", g.load(x), g.half())
}

func (g *generator) setNarrow(row, x value) { g.VMOVUPS(g.narrow(x), row) }

func (g *generator) addInt(a, b value) value      { return g.binary("VPADDD", a, b) }
func (g *generator) subInt(a, b value) value      { return g.binary("VPSUBD", a, b) }
func (g *generator) mulInt(a, b value) value      { return g.binary("VPMULLD", a, b) }
func (g *generator) minUnsigned(a, b value) value { return g.binary("VPMINUD", a, b) }
func (g *generator) shiftRight(a, by value) value { return g.binary("VPSRAVD", a, by) }
func (g *generator) shiftLeft(a, by value) value  { return g.binary("VPSLLVD", a, by) }

// gather returns the elements of a table. Every lane's index must lie within it.
func (g *generator) gather(table reg.Register, first int, index value) value {
	result, size := g.variable(g.float(0)), 4
	if g.double {
		size = 8
	}
	from := operand.Mem{Base: table, Index: index.(reg.Register), Scale: uint8(size), Disp: first * size}
	all := g.compare(result, equal, result)
	operands := []value{all, from, result}
	if g.masked() {
		operands = []value{from, all, result}
	}
	g.Instruction(&ir.Instruction{Opcode: g.typed("VGATHERDP"), Operands: operands, Inputs: []value{all, from, result}, Outputs: []value{all, result}})
	return result
}
