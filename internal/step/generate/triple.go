package main

// A triple is a step.Vector for each lane.
type triple [3]value

func each(component func(a int) value) triple {
	return triple{component(0), component(1), component(2)}
}

func (g *generator) loadAll(v triple) triple { return each(func(a int) value { return g.load(v[a]) }) }

func (g *generator) setAll(to, from triple) {
	for a := range 3 {
		g.set(to[a], from[a])
	}
}

func (g *generator) times(v triple, s value) triple {
	return each(func(a int) value { return g.mul(v[a], s) })
}

func (g *generator) dot(v, w triple) value {
	return g.add(g.add(g.mul(v[0], w[0]), g.mul(v[1], w[1])), g.mul(v[2], w[2]))
}

func (g *generator) largest(v triple) value {
	return g.greater(g.greater(g.abs(v[0]), g.abs(v[1])), g.abs(v[2]))
}

const (
	exponentBits = 0x7F800000
	leastNormal  = 0x1p-126
)

// levelledSize returns Vector.leveller, the length of the vector times that, and a way to undo the levelling.
func (g *generator) levelledSize(v triple) (level, size value, unlevelled func() value) {
	power := g.and(g.greater(g.largest(v), g.float(leastNormal)), g.integer(exponentBits))
	level = g.subInt(g.integer(exponentBits), power)
	levelled := g.times(v, level)
	size = g.sqrt(g.dot(levelled, levelled))
	// level is 2 / power and halving is exact, so this rounds as size / level does, and is quicker.
	return level, size, func() value { return g.mul(g.mul(size, g.float(0.5)), power) }
}

func (g *generator) length(v triple) value {
	_, _, length := g.levelledSize(v)
	return length()
}

// apply is Job.apply, for the matrix of this name.
func (g *generator) apply(matrix string, v triple) triple {
	v = g.loadAll(v)
	result := each(func(a int) value { return g.mul(v[a], g.at(matrix, a, a)) })
	g.when(g.switches("turned"), func() {
		for a := range 3 {
			g.set(result[a], g.dot(v, g.three(matrix, a)))
		}
	})
	return result
}

// inCells is Job.inCells.
func (g *generator) inCells(move triple) triple {
	return each(func(a int) value {
		cells := g.variable(move[a])
		g.when(g.uneven(a), func() { g.set(cells, g.div(cells, g.at("widths", 1, a))) })
		return cells
	})
}
