package main

import "math"

func (g *generator) rules() {
	g.begin("rules", "", `hands back the lines to which a stop rule might apply, as Job.eventful does.
It leaves those that are homeward or nearMesh for Go to look at, and the length to measure.`)
	g.eachRegister(func() {
		g.when(g.switches("normalizes"), func() {
			counted := g.apply("metric", g.three("trial", "heading"))
			g.require(g.compare(g.dot(counted, counted), atLeast, g.at("leastHeading")))
		})
		g.when(g.switches("minSpeed"), func() { g.require(g.compare(g.at("slopes", 0, "rates", speed), atLeast, g.at("leastSpeed"))) })
		g.when(g.switches("clocked"), func() { g.require(g.compare(g.abs(g.at("trial", "rates", slowness)), below, g.at("mostSlowness"))) })
		g.when(g.switches("closing"), g.homeward)
		g.when(g.switches("meshed"), g.nearMesh)
	})
}

// homeward notes the lines that Job.Closes might stop, as it can only from within one and a half moves of the seed.
// An uneven axis has just the looser test of Job.homeward.
func (g *generator) homeward() {
	move, near := each(func(a int) value { return g.abs(g.at("trial", "move", a)) }), g.everyLane()
	reach := g.mul(g.dot(move, each(func(a int) value { return g.at("axes", a, "weight") })), g.float(1.6))
	for a := range 3 {
		distance := func(way value) value {
			way = g.abs(way)
			g.when(g.periodic(a), func() { g.set(way, g.lesser(way, g.sub(g.at("axes", a, "period"), way))) })
			return way
		}
		cells := g.sub(g.at("now", "cell", a), g.at("seedCell", a))
		g.either(g.uneven(a), func() {
			g.restrict(near, g.oneOf(g.compare(distance(cells), atMost, g.at("axes", a, "homing")), g.compare(g.largest(move), above, g.float(1))))
		}, func() {
			way := distance(g.add(cells, g.sub(g.at("now", "offset", a), g.at("seedOffset", a))))
			g.restrict(near, g.compare(g.mul(g.sub(way, g.at("axes", a, "rounding")), g.at("axes", a, "weight")), atMost, reach))
		})
	}
	g.note("homeward", near)
}

// nearMesh is Job.MayCross as far as its bins.
func (g *generator) nearMesh() {
	common := g.compare(g.largest(g.three("trial", "move")), atMost, g.at("meshReach"))
	for a := range 3 {
		g.when(g.periodic(a), func() { g.restrict(common, g.equalInt(g.at("next", "turns", a), g.integer(0))) })
	}
	g.noteUnless("meets", common)
	bin := each(func(a int) value { return g.shiftRight(g.toInt(g.at("now", "cell", a)), g.at("binShift")) })
	g.noteUnless("nearMesh", g.equalInt(g.gather(g.address("bins"), 0, g.flatten(bin, "bins")), g.integer(0)))
}

func (g *generator) measure() {
	g.begin("measure", "", `adds a trial to the lines' sums, and hands back those that are long enough:

	next.length = job.Lengthened(line, trial.Length)
	next.clock = job.Aged(line, trial.Lapse)
	meets = job.LongEnough(next.length)`)
	g.double = true
	g.eachRegister(func() {
		g.when(g.switches("measured"), func() {
			length := g.add(g.mul(g.abs(g.widen(g.at("trial", "rates", pace))), g.at("lengthScale")), g.at("now", "length"))
			g.set(g.at("next", "length"), length)
			g.noteUnless("meets", g.compare(length, below, g.at("longEnough")))
		})
		g.when(g.switches("clocked"), func() {
			g.set(g.at("next", "clock"), g.add(g.mul(g.widen(g.at("trial", "rates", slowness)), g.at("timeScale")), g.at("now", "clock")))
		})
	})
}

func (g *generator) plan() {
	g.begin("plan", "", `fits each line's step between its time and its barrier:

	plan := job.Plan(line)
	next.t, size, lands, rare = plan.T, plan.Share, plan.Lands, plan.Share == 0
	moment = job.Moment(line)`)
	g.double = true
	g.eachRegister(func() {
		t, share := g.load(g.at("now", "t")), g.widen(g.at("share"))
		sign := g.signBit(share)
		until := func(time string) value { return g.xor(g.sub(g.at(time), t), sign) }
		whole, room := g.mul(share, g.at("step")), until("barrier")
		inWindow := g.both(g.compare(t, atLeast, g.at("window", 0)), g.compare(t, atMost, g.at("window", 1)))
		g.require(g.both(inWindow, g.both(g.compare(room, above, g.float(0)), g.compare(until("deadline"), above, g.at("timeSlack")))))
		lands := g.compare(room, atMost, g.mul(g.abs(whole), g.at("stretch")))
		g.ifAny(lands, func() {
			rounded := g.widen(g.narrow(g.div(room, g.at("step"))))
			g.replace(share, lands, g.xor(g.greater(rounded, g.float(leastNormal)), sign))
		})
		g.set(g.at("next", "t"), g.choose(lands, g.at("barrier"), g.add(t, whole)))
		g.setNarrow(g.at("size"), share)
		g.setNarrow(g.at("lands"), g.choose(lands, g.float(1), g.float(0)))
		g.when(g.switches("unsteady"), func() { g.setNarrow(g.at("moment"), g.div(g.sub(t, g.at("window", 0)), g.at("windowSpan"))) })
	})
}

func (g *generator) judge() {
	g.begin("judge", "", `applies the step control, for moves above Job.AdaptiveCreep:

	verdict := job.Judge(line, plan, job.inCells(at, trial.Move), job.inCells(at, trial.Error))
	nextShare, rejected = verdict.Next, !verdict.Accepted
	rare = !trial.Error.finite() || verdict.Accepted && verdict.Lost`)
	g.eachRegister(func() {
		finite := func(a int) mask { return g.compare(g.abs(g.at("errors", a)), below, g.float(math.Inf(1))) }
		g.require(g.both(g.both(finite(0), finite(1)), finite(2)))
		worst, move := g.largest(g.inCells(g.three("errors"))), g.inCells(g.three("trial", "move"))
		tolerance := g.load(g.at("tolerance"))
		root := g.addInt(g.fifth(g.subInt(tolerance, worst)), g.float(1))
		factor := g.clamp(g.mul(root, g.float(0.9)), g.float(0.2), g.float(5))
		accepted := g.compare(worst, atMost, tolerance)
		g.when(g.switches("cellBound"), func() {
			cells := g.sqrt(g.dot(move, move))
			g.set(factor, g.lesser(g.div(g.float(0.95), cells), factor))
			g.restrict(accepted, g.compare(cells, atMost, g.float(1)))
		})
		size := g.abs(g.at("size"))
		accepted = g.oneOf(accepted, g.compare(size, atMost, g.at("nearLeast")))
		g.noteUnless("rejected", accepted)
		g.note("rare", g.both(accepted, g.compare(g.largest(move), below, worst)))
		next := g.xor(g.clamp(g.mul(size, factor), g.at("leastShare"), g.at("mostShare")), g.signBit(g.at("share")))
		g.set(g.at("nextShare"), g.choose(g.both(accepted, g.compare(g.at("lands"), above, g.float(0))), g.at("share"), next))
	})
}

// fifth divides integers by 5, toward zero. A guess in float32 is off by a few dozen at most, and a second one mends it exactly.
func (g *generator) fifth(n value) value {
	size := g.emit("VPABSD", n, g.fresh())
	guess := g.toInt(g.mul(g.toFloat(size), g.float(0.2)))
	rest := g.toFloat(g.subInt(size, g.mulInt(guess, g.integer(5))))
	quotient := g.addInt(guess, g.toInt(g.floor(g.mul(g.add(rest, g.float(0.5)), g.float(0.2)))))
	return g.choose(g.aboveInt(g.integer(0), n), g.subInt(g.integer(0), quotient), quotient)
}
