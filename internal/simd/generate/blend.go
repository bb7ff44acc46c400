package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const nodeBytes = 16

// ofLane returns the address of one lane in a row, counted from the first of the present lanes.
func (g *generator) ofLane(lane int, path ...any) operand.Mem {
	return g.at(path...).(operand.Mem).Offset(4 * lane)
}

// nodeOffset returns half the distance in bytes to the node that a lane has in a row, since addresses scale by 8 at most.
func (g *generator) nodeOffset(lane int, row string) reg.GPVirtual {
	offset := g.GP64()
	g.MOVL(g.ofLane(lane, row), offset.As32())
	g.ADDQ(offset, offset)
	return offset
}

func (g *generator) blends() {
	g.begin("blend", "to *vector, nodes uintptr, scale *[3]float32, prefetch uintptr",
		`samples a layer where locate has found, which is right for all but the odd lanes:

	to = corners.blend(within) * scale

If prefetch is not 0, it asks for the pair of nodes that lies ahead from there.`)
	g.blend(false)
	g.begin("blendRestored", "to *vector, nodes uintptr", `is blend for the vectors from before normalizing:

	to = corners.restored().blend(within)`)
	g.blend(true)
}

// A blender loads each lane's corners as four pairs of nodes that are neighbours along x, which is far quicker than gathering.
type blender struct {
	*generator
	restores bool
	// pairs has the address of each pair for the cell at index 0. upperHalf masks the second lane of a 64-byte register.
	pairs     [4]reg.GPVirtual
	upperHalf mask
}

func (g *generator) blend(restores bool) {
	b := blender{generator: g, restores: restores}
	to := g.parameter("to")
	for i := range b.pairs {
		b.pairs[i] = g.parameter("nodes")
		g.ADDQ(g.field("rowHops", i), b.pairs[i])
	}
	if g.masked() {
		bits := g.GP32()
		b.upperHalf = g.K()
		g.MOVL(operand.U32(0xFF00), bits)
		g.KMOVW(bits, b.upperHalf)
	}
	g.eachRegister(func() {
		if !restores {
			b.prefetch()
		}
		var vectors [4]value
		for i := range vectors {
			vectors[i] = b.everyFourth(i)
		}
		for a, component := range b.transpose(vectors) {
			if !restores {
				component = g.mul(component, splat{operand.Mem{Base: g.parameter("scale"), Disp: 4 * a}})
			}
			g.set(g.rowAt(to, a), component)
		}
	})
}

func (b blender) prefetch() {
	from, skip := b.parameter("prefetch"), b.newLabel("skip")
	b.TESTQ(from, from)
	b.JZ(operand.LabelRef(skip))
	for lane := range b.width() {
		pair := operand.Mem{Base: from, Index: b.nodeOffset(lane, "ahead"), Scale: 8}
		b.PREFETCHT1(pair)
		b.PREFETCHT1(pair.Offset(nodeBytes))
	}
	b.Label(skip)
}

// everyFourth returns the blended nodes of the lanes first, first+4 and so on.
func (b blender) everyFourth(first int) value {
	var low, high value
	if b.masked() {
		one, other := b.alongYZ(first, first+4), b.alongYZ(first+8, first+12)
		low, high = b.emit("VSHUFF32X4", operand.U8(0x88), other, one, b.fresh()), b.emit("VSHUFF32X4", operand.U8(0xDD), other, one, b.fresh())
	} else {
		one, other := b.alongYZ(first), b.alongYZ(first+4)
		low = b.emit("VINSERTF128", operand.U8(1), other.(reg.VecVirtual).AsX(), one, b.fresh())
		high = b.emit("VPERM2F128", operand.U8(0x31), other, one, b.fresh())
	}
	return b.lerp(low, high, b.emit("VPERMILPS", operand.U8(0x55*first), b.at("within", 0), b.fresh()))
}

// alongYZ returns a pair of nodes, blended along y and z, for each of the lanes that fill one register.
func (b blender) alongYZ(lanes ...int) value {
	var offsets []reg.GPVirtual
	for _, lane := range lanes {
		offsets = append(offsets, b.nodeOffset(lane, "index"))
	}
	pair := func(i int) value {
		at := func(lane int) operand.Mem { return operand.Mem{Base: b.pairs[i], Index: offsets[lane], Scale: 8} }
		nodes := b.fresh()
		// The load sets the whole register, which avo has to be told.
		b.Instruction(&ir.Instruction{Opcode: "VMOVUPS", Operands: []value{at(0), nodes.AsY()}, Inputs: []value{at(0)}, Outputs: []value{nodes}})
		if b.masked() {
			b.VINSERTF64X4(operand.U8(1), at(1), nodes, nodes)
		}
		if b.restores {
			return b.mul(nodes, b.emit("VPERMILPS", operand.U8(0xFF), nodes, b.fresh()))
		}
		return nodes
	}
	share := func(a int) value {
		shares := b.load(splat{b.ofLane(lanes[0], "within", a)})
		if b.masked() {
			operands := []value{b.ofLane(lanes[1], "within", a), b.upperHalf, shares}
			b.Instruction(&ir.Instruction{Opcode: "VBROADCASTSS", Operands: operands, Inputs: []value{operands[0], operands[1], shares}, Outputs: []value{shares}})
		}
		return shares
	}
	y := share(1)
	return b.lerp(b.lerp(pair(0), pair(1), y), b.lerp(pair(2), pair(3), y), share(2))
}

// transpose turns the results of everyFourth into one register for each component.
func (b blender) transpose(vectors [4]value) triple {
	xy01, xy23 := b.binary("VUNPCKLPS", vectors[0], vectors[1]), b.binary("VUNPCKLPS", vectors[2], vectors[3])
	zw01, zw23 := b.binary("VUNPCKHPS", vectors[0], vectors[1]), b.binary("VUNPCKHPS", vectors[2], vectors[3])
	return triple{b.binary("VUNPCKLPD", xy01, xy23), b.binary("VUNPCKHPD", xy01, xy23), b.binary("VUNPCKLPD", zw01, zw23)}
}

func (g *generator) mend() {
	g.begin("mend", "to *vector, nodes uintptr, scale *[3]float32, lanes uint64, restores bool",
		`does what blend or blendRestored does for some odd lanes, at least one, and loads each corner by itself.`)
	to, nodes, scale, lanes := g.parameter("to"), g.parameter("nodes"), g.parameter("scale"), g.parameter("lanes")
	g.lane, g.rows = g.GP64(), g.GP64()
	g.Label("next")
	g.TZCNTQ(lanes, g.lane)
	g.LEAQ(operand.Mem{Base: g.block, Index: g.lane, Scale: 4}, g.rows)
	var corners [8]value
	for corner := range corners {
		index := g.GP64()
		g.MOVL(g.at("oddIndex"), index.As32())
		for a := range 3 {
			if corner>>a&1 == 1 {
				g.ADDL(g.at("hops", a), index.As32())
			}
		}
		g.ADDQ(index, index)
		corners[corner] = g.emit("VMOVUPS", operand.Mem{Base: nodes, Index: index, Scale: 8}, g.XMM())
	}
	restores := g.Load(g.Param("restores"), g.GP32())
	g.TESTL(restores, restores)
	g.JZ(operand.LabelRef("stored"))
	for _, corner := range corners {
		g.VMULPS(g.emit("VPERMILPS", operand.U8(0xFF), corner, g.XMM()), corner, corner)
	}
	g.Label("stored")
	lerp := func(low, high value, a int) value {
		share := g.emit("VBROADCASTSS", g.at("within", a), g.XMM())
		return g.emit("VADDPS", g.emit("VMULPS", g.emit("VSUBPS", low, high, g.XMM()), share, g.XMM()), low, g.XMM())
	}
	side := func(x int) value {
		return lerp(lerp(corners[x], corners[x+2], 1), lerp(corners[x+4], corners[x+6], 1), 2)
	}
	blended := lerp(side(0), side(1), 0)
	for a := range 3 {
		component := g.emit("VPERMILPS", operand.U8(a), blended, g.XMM())
		g.VMULSS(operand.Mem{Base: scale, Disp: 4 * a}, component, component)
		g.VMOVSS(component, g.rowAt(to, a))
	}
	g.BLSRQ(lanes, lanes)
	g.JNZ(operand.LabelRef("next"))
	g.end()
}
