package vector

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A relation is the predicate of a comparison. None of these holds for NaN.
type relation = operand.U8

const (
	equal   relation = 0x00
	below   relation = 0x11
	atMost  relation = 0x12
	atLeast relation = 0x1D
	above   relation = 0x1E
)

func (g *generator) freshMask() mask {
	if g.masked() {
		return g.K()
	}
	return g.YMM()
}

func (g *generator) everyLane() mask {
	m := g.freshMask()
	g.fill(m)
	return m
}

// setMask stores a mask into a row, in the form in which generated passes load it.
func (g *generator) setMask(row value, m mask) { g.emit(g.named("VMOVUPS", "KMOVW"), m, row) }

func (g *generator) compare(a value, is relation, b value) mask {
	return g.emit("VCMPPS", is, b, g.load(a), g.freshMask()).(mask)
}

func (g *generator) equalInt(a, b value) mask {
	return g.emit("VPCMPEQD", b, g.load(a), g.freshMask()).(mask)
}

func (g *generator) aboveInt(a, b value) mask {
	return g.emit("VPCMPGTD", b, g.load(a), g.freshMask()).(mask)
}

func (g *generator) atMostUnsigned(a, b value) mask {
	if g.masked() {
		return g.emit("VPCMPUD", operand.U8(2), b, a, g.K()).(mask)
	}
	return g.equalInt(g.minUnsigned(a, b), a)
}

func (g *generator) logic(onMasks, onVectors string, a, b, into mask) mask {
	return g.emit(g.named(onVectors, onMasks), b, a, into).(mask)
}

func (g *generator) both(a, b mask) mask  { return g.logic("KANDW", "VANDPS", a, b, g.freshMask()) }
func (g *generator) oneOf(a, b mask) mask { return g.logic("KORW", "VORPS", a, b, g.freshMask()) }

// restrict changes m so that it holds only where by does too.
func (g *generator) restrict(m, by mask) { g.logic("KANDW", "VANDPS", m, by, m) }

// choose returns yes where the mask holds, and no elsewhere.
func (g *generator) choose(m mask, yes, no value) value {
	return g.chooseInto(g.fresh(), m, yes, no)
}

// replace changes a variable where the mask holds.
func (g *generator) replace(variable value, m mask, with value) {
	g.chooseInto(variable, m, with, variable)
}

func (g *generator) chooseInto(into value, m mask, yes, no value) value {
	if g.masked() {
		return g.emit("VBLENDMPS", yes, g.load(no), m, into)
	}
	return g.emit("VBLENDVPS", m, yes, g.load(no), into)
}

// bits returns a mask as one bit for each lane.
func (g *generator) bits(m mask) reg.GPVirtual {
	bits := g.GP64()
	g.emit(g.named("VMOVMSKPS", "KMOVW"), m, bits.As32())
	return bits
}

// members returns the mask of the present lanes that are in a set.
func (g *generator) members(set reg.Register) mask {
	bits := g.GP64()
	g.SHRXQ(g.lane, set, bits)
	if g.masked() {
		m := g.K()
		g.KMOVW(bits.As32(), m)
		return m
	}
	spread, each := g.YMM(), g.load(g.laneBits())
	g.VMOVD(bits.As32(), spread.AsX())
	g.VPBROADCASTD(spread.AsX(), spread)
	return g.equalInt(g.and(spread, each), each)
}

// laneBits returns a register's worth of memory in which each lane has its own bit of a set.
func (g *generator) laneBits() operand.Mem {
	name := "laneBits"
	if _, known := g.literals[name]; !known {
		g.literals[name] = splat{g.StaticGlobal(name)}
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for word := range 8 {
			g.AppendDatum(operand.U32(1 << word))
		}
	}
	return g.literals[name].Mem
}
