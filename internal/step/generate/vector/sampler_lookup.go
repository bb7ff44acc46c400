package vector

import "github.com/mmcloughlin/avo/operand"

func (g *generator) lookUp() {
	g.begin("lookUp", "", `looks up what the stages need to know of each line's own cell:

	widths[i][a] = job.Width(a, cell[a]+i-1)
	slotStart, slotCell = where job.inBrick finds the brick`)
	for a := range 3 {
		g.when(g.uneven(a), func() { g.lookUpWidths(a) })
	}
	g.when(g.switches("paged"), func() { g.overRegisters(g.lookUpSlots) })
	g.end()
}

func (g *generator) lookUpSlots() {
	brick := each(func(a int) value { return g.shiftRight(g.toInt(g.lineCell(a)), g.at("axes", a, "shift")) })
	for a := range 3 {
		first := g.shiftLeft(brick[a], g.at("axes", a, "shift"))
		g.set(g.at("slotCell", a), g.subInt(first, g.at("axes", a, "halo")))
	}
	slot := g.gather(g.address("pages"), 0, g.flatten(brick, "bricks"))
	absent := g.aboveInt(g.integer(0), slot)
	g.note("lost", absent)
	g.set(g.at("slotStart"), g.mulInt(g.choose(absent, g.integer(0), slot), g.at("slotNodes")))
}

// lookUpWidths loads widths for the few lanes that have changed their cell.
// That is far quicker than gathering for all.
func (g *generator) lookUpWidths(a int) {
	changed := g.GP64()
	g.XORL(changed.As32(), changed.As32())
	g.overRegisters(func() {
		cell := g.toInt(g.lineCell(a))
		g.noteBits(changed, g.otherBits(g.equalInt(cell, g.at("widthsCell", a))))
		g.set(g.at("widthsCell", a), cell)
	})
	widths := g.address("axes", a, "widths")
	g.eachMember(changed, func() {
		cell, width := g.GP64(), g.GP32()
		g.MOVL(g.ofMember("widthsCell", a), cell.As32())
		for i := range 3 {
			g.MOVL(operand.Mem{Base: widths, Index: cell, Scale: 4, Disp: 4 * i}, width)
			g.MOVL(width, g.ofMember("widths", i, a))
		}
	})
}
