package vector

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fillWalls is Job.withWalls for one lane.
func (g *generator) fillWalls(corners [8]value) {
	const ordered = operand.U8(0x07)
	filled, sum := g.newLabel("filled"), corners[0]
	for _, node := range corners[1:] {
		sum = g.emit("VADDPS", node, sum, g.XMM())
	}
	g.VUCOMISS(sum, sum)
	g.JPC(operand.LabelRef(filled))
	present := g.GP32()
	g.XORL(present, present)
	for corner, node := range corners {
		there, bit := g.emit("VCMPPS", ordered, node, node, g.XMM()), g.GP32()
		g.VANDPS(there, node, node)
		g.VMOVD(there, bit)
		g.ANDL(operand.U32(1<<corner), bit)
		g.ORL(bit, present)
	}
	g.when(g.switches("slips"), func() {
		for a := range 3 {
			g.slip(corners, present, a, 0)
			g.slip(corners, present, a, 1)
		}
	})
	g.Label(filled)
}

// slip lets the flow slide along one face of a cell, if none of its corners is present.
func (g *generator) slip(corners [8]value, present reg.Register, a, side int) {
	var face uint32
	for corner := range corners {
		if corner>>a&1 == side {
			face |= 1 << corner
		}
	}
	open := g.newLabel("open")
	g.TESTL(operand.U32(face), present)
	g.JNZ(operand.LabelRef(open))
	for corner, node := range corners {
		if corner>>a&1 == side {
			g.VBLENDPS(operand.U8(7&^(1<<a)), corners[corner^1<<a], node, node)
		}
	}
	g.Label(open)
}

func (g *generator) wall() {
	g.begin("wall", "to *row, node *vector, nodes uintptr, later uintptr",
		`gives 0 where a node is present in two layers, so that Sampler.wall would too, and else NaN.`)
	to, node := g.parameter("to"), g.parameter("node")
	layers := [2]reg.GPVirtual{g.parameter("nodes"), g.parameter("later")}
	g.overRegisters(func() {
		index, place := g.variable(g.at("slotStart")), g.vectorAt(node)
		for a := range 3 {
			// A lane that has gone astray may ask for any node.
			cell := g.clamp(place[a], g.float(0), g.at("axes", a, "lastNode"))
			add := func(turns value) {
				g.emit("VPADDD", g.distance(a, location{cell: cell, turns: turns}), index, index)
			}
			g.either(g.periodic(a), func() { add(cell) }, func() { add(nil) })
		}
		doubled, result := g.addInt(index, index).(reg.Register), g.variable(g.float(0))
		for _, layer := range layers {
			stored := g.fresh()
			g.gatherInto(stored, g.freshMask(), "S", operand.Mem{Base: layer, Index: doubled, Scale: 8})
			g.emit("VADDPS", g.sub(stored, stored), result, result)
		}
		g.set(g.rowAt(to), g.unlessLost(result))
	})
	g.end()
}

// unlessLost returns a value, or NaN in the lanes that are lost.
func (g *generator) unlessLost(v value) value {
	return g.choose(g.members(g.address("lost")), g.load(g.float(float32(math.NaN()))), v)
}

func (g *generator) rowAt(address reg.Register) value { return g.vectorAt(address)[0] }

func (g *generator) fetchFluxes() {
	g.begin("fetchFluxes", "to *fluxes, nodes uintptr, volumes *row",
		`is Sampler.fluxes. The rows keep them, so only the lanes that have entered a cell load any.
A lane that is lost gets no volume.`)
	row, volumes := g.layout.size("row"), g.parameter("volumes")
	g.eachEntered(func(to reg.Register, address func(corner int) operand.Mem) {
		move := func(from operand.Mem, into reg.Register, number int) {
			word := g.GP32()
			g.MOVL(from, word)
			g.MOVL(word, operand.Mem{Base: into, Index: g.lane, Scale: 4, Disp: number * row})
		}
		first := address(0)
		for a := range 3 {
			move(first.Offset(4*a), to, a)
			move(address(1<<a).Offset(4*a), to, 3+a)
		}
		move(first.Offset(12), volumes, 0)
	})
	volume := g.parameter("to")
	g.ADDQ(operand.U32(6*row), volume)
	g.overRegisters(func() { g.set(g.rowAt(volume), g.unlessLost(g.rowAt(volumes))) })
	g.end()
}
