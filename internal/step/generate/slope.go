package main

import "github.com/mmcloughlin/avo/operand"

// The rows of a slope, and those of its rates.
const (
	moveRows, headingRows, rateRows = 0, 3, 6
	pace, slowness, speed           = 0, 1, 2
)

func (g *generator) slope() {
	g.begin("slope", "k *slope, time float32, speeds bool",
		`completes a slope whose heading holds the sample, as Sampler.slope does. The stage lies at this share
of the step's time. If speeds is set, and the nodes are normalized, the sample in actual gives the speed.`)
	k := g.parameter("k")
	g.eachRegister(func() {
		rows := func(first int) triple { return each(func(a int) value { return g.rowAt(k, first+a) }) }
		v, rates := g.loadAll(rows(headingRows)), rows(rateRows)
		g.when(g.switches("unsteady"), func() {
			when := g.saturate(g.add(g.mul(g.mul(g.number("time"), g.at("size")), g.at("momentStep")), g.at("moment")))
			for a := range 3 {
				g.set(v[a], g.lerp(v[a], g.at("later", a), when))
			}
		})
		g.either(g.switches("normalizes"), func() {
			level, size, length := g.levelledSize(g.apply("metric", v))
			g.setAll(v, g.times(g.times(v, level), g.div(g.float(1), size)))
			g.setAll(rows(headingRows), v)
			g.set(rates[pace], g.float(1))
			g.ifSet("speeds", func() { g.set(rates[speed], length()) })
		}, func() {
			g.when(g.switches("measured", "clocked"), func() { g.set(rates[pace], g.length(g.apply("metric", v))) })
			g.ifSet("speeds", func() {
				actual := each(func(a int) value { return g.variable(v[a]) })
				g.when(g.switches("factored"), func() { g.setAll(actual, g.three("actual")) })
				g.set(rates[speed], g.length(g.apply("metric", actual)))
			})
		})
		g.when(g.switches("clocked"), func() {
			moves := g.compare(rates[speed], unequal, g.float(0))
			g.set(rates[slowness], g.choose(moves, g.lesser(g.at("mostSlowness"), g.div(rates[pace], rates[speed])), g.float(0)))
		})
		move := g.apply("scale", v)
		g.when(g.switches("lonLat"), func() {
			g.set(move[0], g.div(move[0], g.cosLatitude(g.add(g.mul(g.at("northing"), g.at("degrees")), g.at("latitude")))))
		})
		g.setAll(rows(moveRows), move)
	})
}

// ifSet emits code that runs if a bool parameter is true.
func (g *generator) ifSet(parameter string, body func()) {
	skip, truth := g.newLabel("unset"), g.Load(g.Param(parameter), g.GP32())
	g.TESTL(truth, truth)
	g.JZ(operand.LabelRef(skip))
	body()
	g.Label(skip)
}

func (g *generator) cosLatitude(degrees value) value {
	x := g.mul(g.greater(g.sub(g.float(90), g.abs(degrees)), g.at("leastColatitude")), g.at("radiansPerDegree"))
	square, sum := g.mul(x, x), g.at("cosineTerms", 5)
	for i := range 5 {
		sum = g.add(g.mul(sum, square), g.at("cosineTerms", 4-i))
	}
	return g.mul(sum, x)
}

// slopeRows returns the number of rows from one slope to the next.
func (g *generator) slopeRows() int { return g.layout.size("slope") / g.layout.size("row") }

func (g *generator) weigh() {
	g.begin("weigh", "to, first *vector, shares *row, factor float32", `sums one vector of the first four slopes, as RK4 does:

	to = weigh(k1, k2, k3, k4) * (shares * factor)`)
	to, first, shares := g.parameter("to"), g.parameter("first"), g.parameter("shares")
	g.eachRegister(func() {
		factor := g.mul(g.number("factor"), g.rowAt(shares, 0))
		for a := range 3 {
			k := func(stage int) value { return g.rowAt(first, stage*g.slopeRows()+a) }
			middle := g.add(k(1), k(2))
			g.set(g.rowAt(to, a), g.mul(g.add(g.add(k(0), k(3)), g.add(middle, middle)), factor))
		}
	})
}

func (g *generator) combine() {
	g.begin("combine", "to, first *vector, shares *row, weights *float32, count int", `sums one vector of the first slopes, at least one, as RK45 does:

	for i := range count {
		sum = sum.plus(k[i].times(weights[i]))
	}
	to = sum.times(shares)`)
	to, shares := g.parameter("to"), g.parameter("shares")
	g.eachRegister(func() {
		k, weights, left := g.parameter("first"), g.parameter("weights"), g.parameter("count")
		sum := each(func(int) value { return g.variable(g.float(0)) })
		g.Label("slopes")
		weight := g.load(splat{operand.Mem{Base: weights}})
		for a := range 3 {
			g.VADDPS(g.mul(weight, g.rowAt(k, a)), sum[a], sum[a])
		}
		g.ADDQ(operand.U32(g.layout.size("slope")), k)
		g.ADDQ(operand.U8(4), weights)
		g.DECQ(left)
		g.JNZ(operand.LabelRef("slopes"))
		for a := range 3 {
			g.set(g.rowAt(to, a), g.mul(sum[a], g.rowAt(shares, 0)))
		}
	})
}
