package vector

import "github.com/mmcloughlin/avo/operand"

// A location is step.Location, with the width of its cell. turns and width are nil on an axis that has none.
type location struct {
	cell, offset, fraction, turns, width value
}

func (g *generator) lineCell(a int) value { return g.at("line", "State", "At", "Cell", a) }

// find is Job.locate, from the line's own cell. It emits then once for each kind of axis.
// The cell is one of the grid's, whatever the offset.
func (g *generator) find(a int, offset value, then func(location)) {
	g.either(g.uneven(a)|g.periodic(a), func() {
		g.either(g.periodic(a), func() {
			near := g.compare(g.abs(offset), below, g.at("axes", a, "reach"))
			g.require(near)
			offset := g.choose(near, offset, g.float(0))
			g.either(g.uneven(a), func() { then(g.walk(a, offset, true)) }, func() { then(g.wrap(a, offset)) })
		}, func() { then(g.walk(a, offset, false)) })
	}, func() {
		from := g.load(g.lineCell(a))
		cell := g.clamp(g.add(from, g.floor(offset)), g.float(0), g.at("axes", a, "last"))
		offset := g.sub(offset, g.sub(cell, from))
		then(location{cell: cell, offset: offset, fraction: offset})
	})
}

// wrap is find on an even, periodic axis, for an offset of less than a period.
func (g *generator) wrap(a int, offset value) location {
	from := g.load(g.lineCell(a))
	cell := g.add(from, g.floor(offset))
	offset = g.sub(offset, g.sub(cell, from))
	turns := g.variable(g.float(0))
	g.passSeam(a, cell, turns)
	return location{cell: cell, offset: offset, fraction: offset, turns: turns}
}

// passSeam brings a cell that is less than a period outside back into the grid, and counts the turn.
func (g *generator) passSeam(a int, cell, turns value) {
	period := g.load(g.at("axes", a, "period"))
	past, before := g.compare(cell, atLeast, period), g.compare(cell, below, g.float(0))
	g.ifAny(g.oneOf(past, before), func() {
		g.replace(turns, past, g.add(turns, g.float(1)))
		g.replace(turns, before, g.sub(turns, g.float(1)))
		g.replace(cell, past, g.sub(cell, period))
		g.replace(cell, before, g.add(cell, period))
	})
}

// walk is Job.walk. The first move of a cell uses the widths that lookUp fetched, and further ones are rare.
func (g *generator) walk(a int, offset value, wraps bool) location {
	s := location{cell: g.variable(g.lineCell(a)), offset: g.variable(offset), width: g.variable(g.at("widths", 1, a))}
	if wraps {
		s.turns = g.variable(g.float(0))
	}
	ways := func() (up, down mask) {
		up, down = g.compare(s.offset, atLeast, s.width), g.compare(s.offset, below, g.float(0))
		if !wraps {
			g.restrict(up, g.compare(s.cell, below, g.at("axes", a, "last")))
			g.restrict(down, g.compare(s.cell, above, g.float(0)))
		}
		return up, down
	}
	up, down := ways()
	move := func(findWidth func()) {
		g.replace(s.offset, up, g.sub(s.offset, s.width))
		g.replace(s.cell, up, g.add(s.cell, g.float(1)))
		g.replace(s.cell, down, g.sub(s.cell, g.float(1)))
		if wraps {
			g.passSeam(a, s.cell, s.turns)
		}
		findWidth()
		g.replace(s.offset, down, g.add(s.offset, s.width))
	}
	move(func() {
		g.replace(s.width, up, g.at("widths", 2, a))
		g.replace(s.width, down, g.at("widths", 0, a))
	})
	further := g.newLabel("further")
	g.Label(further)
	stillUp, stillDown := ways()
	g.restrict(up, stillUp)
	g.restrict(down, stillDown)
	g.ifAny(g.oneOf(up, down), func() {
		move(func() { g.set(s.width, g.gather(g.address("axes", a, "widths"), 1, g.toInt(s.cell))) })
		g.JMP(operand.LabelRef(further))
	})
	s.fraction = g.div(s.offset, s.width)
	return s
}

func (g *generator) locate() {
	g.begin("locate", "offset *vector, settled int", `finds the cell of each lane's stage, as Sampler.visit does:

	found := job.locate(a, cell[a], offset[a])
	fraction[a], heldCell[a] = job.withinField(a, found.Fraction), found.Cell
	widthsResult[a] = found.Width
	index = the first of job.CornerIndices
	entered = index is not what it was

settled is 1 where nearly all stages lie in the cell of the last one.`)
	offset := g.parameter("offset")
	g.empty("entered")
	g.empty("onSeam")
	g.overRegisters(func() {
		offsets := g.loadAll(g.vectorAt(offset))
		anywhere, done := g.newLabel("anywhere"), g.newLabel("located")
		g.jumpIf(g.switches("unevenX", "unevenY", "unevenZ", "farWraps"), anywhere)
		g.ifSet("settled", func() { g.inHeldCell(offsets, done) })
		g.inInnerCell(offsets, anywhere)
		g.Label(done)
		g.aside(anywhere, done, func() { g.inAnyCell(offsets) })
	})
	g.end()
}

// inHeldCell jumps to done if all the stages lie in the cells that are held.
func (g *generator) inHeldCell(offsets triple, done string) {
	fraction := each(func(a int) value { return g.sub(offsets[a], g.sub(g.at("heldCell", a), g.lineCell(a))) })
	g.setAll(g.three("fraction"), fraction)
	// Negative numbers and NaN have greater bits than 1.
	greatest := g.binary("VPMAXUD", g.binary("VPMAXUD", fraction[0], fraction[1]), fraction[2])
	g.jumpIfAll(g.atMostUnsigned(greatest, g.float(1-0x1p-24)), true, done)
}

// inInnerCell locates stages that need no clamp and meet no seam. If any does, it jumps to otherwise.
func (g *generator) inInnerCell(offsets triple, otherwise string) {
	var inner [3]mask
	cells := each(func(a int) value {
		moved := g.floor(offsets[a])
		cell := g.add(moved, g.lineCell(a))
		g.set(g.at("fraction", a), g.sub(offsets[a], moved))
		g.set(g.at("heldCell", a), cell)
		whole := g.toInt(cell)
		inner[a] = g.atMostUnsigned(whole, g.at("axes", a, "lastInner"))
		return whole
	})
	g.jumpIfAll(g.both(g.both(inner[0], inner[1]), inner[2]), false, otherwise)
	inSlot, done := g.newLabel("inSlot"), g.newLabel("indexed")
	g.jumpIf(g.switches("paged"), inSlot)
	g.enter(g.flatten(cells, "nodes"))
	g.Label(done)
	g.aside(inSlot, done, func() {
		local := each(func(a int) value { return g.subInt(cells[a], g.at("slotCell", a)) })
		held := func(a int) mask { return g.atMostUnsigned(local[a], g.at("axes", a, "lastInSlot")) }
		g.jumpIfAll(g.both(g.both(held(0), held(1)), held(2)), false, otherwise)
		g.enter(g.addInt(g.flatten(local, "nodes"), g.at("slotStart")))
	})
}

func (g *generator) inAnyCell(offsets triple) {
	index := g.variable(g.at("slotStart"))
	for a := range 3 {
		g.find(a, offsets[a], func(s location) {
			g.set(g.at("fraction", a), g.clamp(s.fraction, g.at("axes", a, "least"), g.at("axes", a, "most")))
			if g.set(g.at("heldCell", a), s.cell); s.width != nil {
				g.set(g.at("widthsResult", a), s.width)
			}
			g.emit("VPADDD", g.distance(a, s), index, index)
		})
	}
	g.enter(index)
}

func (g *generator) enter(index value) {
	g.noteUnless("entered", g.equalInt(index, g.at("index")))
	g.set(g.at("index"), index)
}

// distance returns the nodes that one axis adds to the index of a location, as in Job.address.
func (g *generator) distance(a int, s location) value {
	cell := g.toInt(s.cell)
	g.when(g.switches("paged"), func() {
		local, last := g.subInt(cell, g.at("slotCell", a)), g.load(g.at("axes", a, "lastInSlot"))
		if s.turns != nil {
			before, past := g.aboveInt(g.integer(0), local), g.aboveInt(local, last)
			g.replace(local, before, g.addInt(local, g.at("axes", a, "cells")))
			g.replace(local, past, g.subInt(local, g.at("axes", a, "cells")))
		}
		g.set(cell, g.minUnsigned(local, last))
		g.require(g.equalInt(cell, local))
	})
	if s.turns != nil {
		seam := g.compare(s.cell, equal, g.at("axes", a, "seamCell"))
		g.note("onSeam", seam)
		g.set(g.at("hops", a), g.choose(seam, g.at("axes", a, "seamHop"), g.at("axes", a, "hop")))
	}
	if a == 0 {
		return cell
	}
	return g.mulInt(cell, g.at("axes", a, "stride"))
}

// flatten returns the index into a table, x fastest, whose size is the axes' field of this name.
func (g *generator) flatten(place triple, size string) value {
	row := g.addInt(g.mulInt(place[2], g.at("axes", 1, size)), place[1])
	return g.addInt(g.mulInt(row, g.at("axes", 0, size)), place[0])
}
