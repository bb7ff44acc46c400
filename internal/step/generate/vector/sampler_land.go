package vector

import "github.com/mmcloughlin/avo/operand"

func (g *generator) land() {
	g.begin("land", "move *vector", `finds where each trial ends. A lane that is lost does not end inside.

	landResult = job.land(at, move)`)
	move := g.parameter("move")
	g.overRegisters(func() {
		moves, inside := g.vectorAt(move), g.everyLane()
		offsets := each(func(a int) value { return g.add(moves[a], g.at("line", "State", "At", "Offset", a)) })
		anywhere, landed := g.newLabel("anywhere"), g.newLabel("landed")
		g.jumpIf(g.switches("unevenX", "unevenY", "unevenZ", "farWraps"), anywhere)
		g.landInInnerCell(offsets, anywhere)
		g.aside(anywhere, landed, func() { g.landInAnyCell(offsets, moves, inside) })
		g.Label(landed)

		someLost, done := g.newLabel("lost"), g.newLabel("done")
		g.CMPQ(g.field("lost"), operand.I8(0))
		g.JNE(operand.LabelRef(someLost))
		g.aside(someLost, done, func() { g.logic("KANDNW", "VANDNPS", g.members(g.address("lost")), inside, inside) })
		g.Label(done)
		g.setMask(g.at("landResult", "Inside"), inside)
	})
	g.end()
}

// landInInnerCell lands moves that meet no face and no seam. If any does, it jumps to otherwise.
func (g *generator) landInInnerCell(offsets triple, otherwise string) {
	var inner [3]mask
	g.unusually(g.switches("periodicX", "periodicY", "periodicZ"), func() {
		g.setAll(g.three("landResult", "Turns"), triple{g.float(0), g.float(0), g.float(0)})
	})
	for a := range 3 {
		moved := g.floor(offsets[a])
		cell := g.add(moved, g.lineCell(a))
		g.set(g.at("landResult", "At", "Cell", a), cell)
		g.set(g.at("landResult", "At", "Offset", a), g.sub(offsets[a], moved))
		inner[a] = g.atMostUnsigned(g.toInt(cell), g.at("axes", a, "lastInner"))
	}
	g.jumpIfAll(g.both(g.both(inner[0], inner[1]), inner[2]), false, otherwise)
}

func (g *generator) landInAnyCell(offsets, moves triple, inside mask) {
	for a := range 3 {
		g.find(a, offsets[a], func(s location) {
			g.set(g.at("landResult", "At", "Cell", a), s.cell)
			g.set(g.at("landResult", "At", "Offset", a), s.offset)
			g.restrict(inside, g.compare(s.fraction, atLeast, g.at("axes", a, "low")))
			g.restrict(inside, g.compare(s.fraction, atMost, g.at("axes", a, "high")))
			if s.turns != nil {
				g.restrict(inside, g.compare(g.abs(moves[a]), below, g.at("axes", a, "reach")))
				g.set(g.at("landResult", "Turns", a), s.turns)
			}
		})
	}
}

func (g *generator) foresee() {
	g.begin("foresee", "move *vector", `guesses cells of the step after the next. No result depends on it.

	ahead[i] = the index of the cell that lies leads[i] steps on
	expected[i] = it is not the one before`)
	move := g.parameter("move")
	for i := range 3 {
		g.empty("expected", i)
	}
	g.overRegisters(func() {
		cells, before := g.loadAll(g.vectorAt(move)), g.variable(g.at("ahead", 2))
		for a := range 3 {
			g.unusually(g.uneven(a), func() { g.set(cells[a], g.div(cells[a], g.at("widths", 1, a))) })
		}
		look := func(i int) {
			hops := each(func(a int) value {
				return g.floor(g.addProduct(g.variable(g.at("fraction", a)), cells[a], g.at("leads", i)))
			})
			across := g.addProduct(hops[0], hops[1], g.at("strides", 0))
			index := g.addInt(g.toInt(g.addProduct(across, hops[2], g.at("strides", 1))), g.at("index"))
			g.noteBits(g.field("expected", i), g.otherBits(g.equalInt(index, before)))
			g.set(g.at("ahead", i), index)
			g.set(before, index)
		}
		g.when(g.switches("adaptive"), func() { look(0); look(1) })
		look(2)
	})
	g.end()
}
