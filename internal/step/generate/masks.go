package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A relation is the predicate of a comparison. As in Go, only unequal holds for NaN.
type relation = operand.U8

const (
	equal   relation = 0x00
	unequal relation = 0x04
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
	if g.masked() {
		return g.emit("KXNORW", reg.K0, reg.K0, g.K()).(mask)
	}
	return g.variable(g.integer(math.MaxUint32)).(mask)
}

func (g *generator) compare(a value, is relation, b value) mask {
	return g.emit(g.typed("VCMPP"), is, b, g.load(a), g.freshMask()).(mask)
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
	if g.masked() {
		return g.emit(onMasks, b, a, into).(mask)
	}
	return g.emit(onVectors, b, a, into).(mask)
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
		return g.emit(g.typed("VBLENDMP"), yes, g.load(no), m, into)
	}
	return g.emit(g.typed("VBLENDVP"), m, yes, g.load(no), into)
}

// bits returns a mask as one bit for each lane.
func (g *generator) bits(m mask) reg.GPVirtual {
	bits := g.GP64()
	if g.masked() {
		g.KMOVW(m, bits.As32())
	} else {
		g.emit(g.typed("VMOVMSKP"), m, bits.As32())
	}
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
	name := g.typed("laneBits")
	if _, known := g.literals[name]; !known {
		g.literals[name] = splat{g.StaticGlobal(name)}
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for word := range 8 {
			g.AppendDatum(operand.U32(1 << (word * g.width() / 8)))
		}
	}
	return g.literals[name].Mem
}
