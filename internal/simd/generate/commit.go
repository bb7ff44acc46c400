package main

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
