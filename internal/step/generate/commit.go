package main

import "github.com/mmcloughlin/avo/operand"

// take copies a row of the next pose into the present one, where the mask holds.
func (g *generator) take(m mask, path ...any) {
	now, next := g.at(append([]any{"now"}, path...)...), g.at(append([]any{"next"}, path...)...)
	g.set(now, g.choose(m, next, now))
}

func (g *generator) commit() {
	g.begin("commit", "moved, judged uint64", `moves some lines, as Job.take does, and gives some the share that judge chose:

	if moved {
		now.cell, now.offset = next.cell, next.offset
		now.turns += next.turns
		steps++
	}
	if judged {
		share = nextShare
	}
	kept = steps == due`)
	moved, judged := g.parameter("moved"), g.parameter("judged")
	g.eachRegister(func() {
		moves := g.members(moved)
		for a := range 3 {
			g.take(moves, "cell", a)
			g.take(moves, "offset", a)
			g.when(g.periodic(a), func() {
				turns := g.load(g.at("now", "turns", a))
				g.set(g.at("now", "turns", a), g.choose(moves, g.addInt(turns, g.at("next", "turns", a)), turns))
			})
		}
		steps := g.load(g.at("steps"))
		g.replace(steps, moves, g.addInt(steps, g.integer(1)))
		g.set(g.at("steps"), steps)
		g.when(g.switches("keeps"), func() { g.note("kept", g.equalInt(steps, g.at("due"))) })
		g.when(g.switches("adaptive"), func() { g.set(g.at("share"), g.choose(g.members(judged), g.at("nextShare"), g.at("share"))) })
	})
}

func (g *generator) commitSums() {
	g.begin("commitSums", "moved uint64", `is the part of commit that is in float64:

	if moved {
		now.t, now.length, now.clock = next.t, next.length, next.clock
	}`)
	g.double = true
	moved := g.parameter("moved")
	g.eachRegister(func() {
		moves := g.members(moved)
		g.when(g.switches("unsteady", "adaptive"), func() { g.take(moves, "t") })
		g.when(g.switches("measured"), func() { g.take(moves, "length") })
		g.when(g.switches("clocked"), func() { g.take(moves, "clock") })
	})
}

func (g *generator) world() {
	g.begin("world", "", `finds the points of the lines that have just moved:

	points = float32(job.World(mark))`)
	g.double = true
	g.eachRegister(func() {
		coords := each(g.coordinate)
		g.either(g.switches("turned"), func() {
			for j := range 3 {
				sum := g.at("offset", j)
				for a := range 3 {
					sum = g.add(sum, g.mul(coords[a], g.at("directions", a, j)))
				}
				g.setNarrow(g.at("points", j), sum)
			}
		}, func() {
			for a := range 3 {
				g.setNarrow(g.at("points", a), coords[a])
			}
		})
	})
}

// coordinate is the part of Job.World for one axis.
func (g *generator) coordinate(a int) value {
	axis := func(field string) value { return g.at("axes", a, field) }
	cell, share, coordinate := g.widen(g.at("now", "cell", a)), g.widen(g.at("now", "offset", a)), g.fresh()
	g.either(g.uneven(a), func() {
		g.set(share, g.div(share, g.widen(g.at("landed", a))))
		coords, index := g.address("axes", a, "coords"), g.emit("VCVTTPS2DQ", g.at("now", "cell", a), g.half())
		g.set(coordinate, g.lerp(g.gather(coords, 0, index), g.gather(coords, 1, index), share))
	}, func() {
		g.set(coordinate, g.add(g.mul(g.add(cell, share), axis("unit")), axis("origin")))
	})
	g.when(g.periodic(a), func() {
		turns := g.emit("VCVTDQ2PD", g.at("now", "turns", a), g.fresh())
		g.when(g.switches("wraps"), func() {
			before := g.both(g.compare(cell, equal, axis("wideLast")), g.compare(share, above, axis("seam")))
			g.set(turns, g.choose(before, g.float(-1), g.float(0)))
		})
		g.set(coordinate, g.add(coordinate, g.mul(g.mul(turns, axis("span")), axis("unit"))))
	})
	return coordinate
}

// tapeLead is the number of points ahead at which the tape is prefetched: two cache lines.
const tapeLead = 11

func (g *generator) keepPoints() {
	g.begin("keepPoints", "lanes uint64, tape uintptr, room int, every int32", `writes some lanes' points onto a tape that has room for so many:

	tape[slots] = points
	slots += ways
	due += every

It leaves out a point that lies off the tape, as one can only if the field changed since its points were counted.`)
	tape, room, every := g.parameter("tape"), g.parameter("room"), g.Load(g.Param("every"), g.GP32())
	g.eachMember(g.parameter("lanes"), func() {
		slot, way, point := g.GP64(), g.GP64(), g.GP64()
		g.MOVQ(g.field("slots").Idx(g.lane, 8), slot)
		g.MOVQ(g.field("ways").Idx(g.lane, 8), way)
		g.CMPQ(slot, room)
		g.JAE(operand.LabelRef("off"))
		g.LEAQ(operand.Mem{Base: slot, Index: slot, Scale: 2}, point)
		g.LEAQ(operand.Mem{Base: tape, Index: point, Scale: 4}, point)
		for a := range 3 {
			number := g.GP32()
			g.MOVL(g.ofMember("points", a), number)
			g.MOVL(number, operand.Mem{Base: point, Disp: 4 * a})
		}
		g.ADDQ(way, slot)
		g.MOVQ(slot, g.field("slots").Idx(g.lane, 8))
		g.ADDL(every, g.ofMember("due"))
		g.IMUL3Q(operand.U32(12*tapeLead), way, way)
		g.PREFETCHT0(operand.Mem{Base: point, Index: way, Scale: 1})
		g.Label("off")
	})
	g.RET()
}

func (g *generator) prefetchLine() {
	g.begin("prefetchLine", "line uintptr", `asks for the step.Line at an address.`)
	line := g.parameter("line")
	for _, part := range []int{0, 64, 96} {
		g.PREFETCHT0(operand.Mem{Base: line, Disp: part})
	}
	g.RET()
}
