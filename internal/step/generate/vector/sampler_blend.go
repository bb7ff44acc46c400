package vector

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachMember emits a loop over the lanes of a set, which it empties.
func (g *generator) eachMember(set reg.GPVirtual, body func()) {
	next, done := g.newLabel("member"), g.newLabel("done")
	g.lane, g.rows = g.GP64(), nil
	g.TESTQ(set, set)
	g.JZ(operand.LabelRef(done))
	g.Label(next)
	g.TZCNTQ(set, g.lane)
	body()
	g.BLSRQ(set, set)
	g.JNZ(operand.LabelRef(next))
	g.Label(done)
}

// ofMember returns the address of the present member's number in a row.
func (g *generator) ofMember(path ...any) operand.Mem { return g.field(path...).Idx(g.lane, 4) }

// doubled returns twice an index, from the sum of its parts in 32 bits.
// A node has 16 bytes, but addresses scale by 8 at most.
func (g *generator) doubled(first operand.Mem, more ...operand.Mem) reg.GPVirtual {
	index := g.GP64()
	g.MOVL(first, index.As32())
	for _, part := range more {
		g.ADDL(part, index.As32())
	}
	g.ADDQ(index, index)
	return index
}

// edges returns the addresses of the four edges along x of the cell at index 0, y fastest.
func (g *generator) edges() [4]reg.GPVirtual { return g.edgesOf("nodes", "edgeHops") }

func (g *generator) edgesOf(layer, hops string) (edges [4]reg.GPVirtual) {
	for i := range edges {
		edges[i] = g.parameter(layer)
		g.ADDQ(g.field(hops, i), edges[i])
	}
	return edges
}

// fit is Trilinear.fit for one lane, with a register for each term.
func (g *generator) fit(node func(corner int) value) (terms [8]value) {
	for corner := range terms {
		terms[corner] = node(corner)
	}
	for a := range 3 {
		for i := range terms {
			if i>>a&1 == 1 {
				g.VSUBPS(terms[i-1<<a], terms[i], terms[i])
			}
		}
	}
	return terms
}

func (g *generator) fetches() {
	g.begin("fetch", "to *trilinear, nodes uintptr", `loads the cells that lanes have entered:

	job.fetch(layer, address, &corners)
	to.fit(&corners)`)
	g.fetch()
	g.begin("fetchRestored", "to *trilinear, nodes uintptr", `is fetch, with Corners.restore.`)
	g.fetch(g.restore)
	g.begin("fetchWalled", "to *trilinear, nodes uintptr", `is fetch, with Job.withWalls.`)
	g.fetch(g.fillWalls)
	g.begin("fetchRestoredWalled", "to *trilinear, nodes uintptr", `is fetch, with both.`)
	g.fetch(g.restore, g.fillWalls)
}

func (g *generator) restore(corners [8]value) {
	for _, node := range corners {
		g.emit("VMULPS", g.emit("VPERMILPS", operand.U8(0xFF), node, g.XMM()), node, node)
	}
}

// fetch applies some changes to the corners before it fits them.
func (g *generator) fetch(changes ...func(corners [8]value)) {
	g.eachEntered(func(to reg.Register, address func(corner int) operand.Mem) {
		first := g.GP64()
		g.MOVL(g.ofMember("nodeOffsets"), first.As32())
		g.ADDQ(to, first)
		var corners [8]value
		for corner := range corners {
			corners[corner] = g.emit("VMOVUPS", address(corner), g.XMM())
		}
		for _, change := range changes {
			change(corners)
		}
		terms := g.fit(func(corner int) value { return corners[corner] })
		for i, term := range terms {
			g.VMOVUPS(term, operand.Mem{Base: first, Disp: i * g.layout.size("trilinear") / len(terms)})
		}
	})
	g.RET()
}

// eachEntered emits load for each lane that has entered a cell, with the parameter to and the address of each corner.
func (g *generator) eachEntered(load func(to reg.Register, address func(corner int) operand.Mem)) {
	usual := g.address("entered")
	g.TESTQ(usual, usual)
	g.JZ(operand.LabelRef("fetched"))
	to, edges := g.parameter("to"), g.edges()
	store := func(address func(corner int) operand.Mem) { load(to, address) }
	odd := g.address("onSeam")
	g.ANDQ(usual, odd)
	g.XORQ(odd, usual)
	g.eachMember(usual, func() {
		index := g.ofMember("index")
		sides := [2]reg.GPVirtual{g.doubled(index), g.doubled(index, g.field("axes", 0, "hop"))}
		store(func(corner int) operand.Mem {
			return operand.Mem{Base: edges[corner/2], Index: sides[corner%2], Scale: 8}
		})
	})
	g.eachMember(odd, func() {
		store(func(corner int) operand.Mem {
			var hops []operand.Mem
			for a := range 3 {
				if corner>>a&1 == 1 {
					hops = append(hops, g.ofMember("hops", a))
				}
			}
			return operand.Mem{Base: edges[0], Index: g.doubled(g.ofMember("index"), hops...), Scale: 8}
		})
	})
	g.Label("fetched")
}

// prefetchCell asks for the cell that a lane has in a row of indices, which may lie outside the layer.
func (g *generator) prefetchCell(edges []reg.GPVirtual, indices, lane reg.Register) {
	index := g.doubled(operand.Mem{Base: indices, Index: lane, Scale: 4})
	for _, edge := range edges {
		for _, side := range []int{0, 16} {
			g.PREFETCHT1(operand.Mem{Base: edge, Index: index, Scale: 8, Disp: side})
		}
	}
}

func (g *generator) blends() {
	const parameters = "to *vector, from *trilinear, nodes uintptr, ahead *intRow, expected *uint64, share uint64"
	g.begin("blend", parameters, `samples the cell where locate has found:

	to = from.at(fraction)

Meanwhile it prefetches the cells ahead of its share of the lanes that expect one.
It asks for a few at a time, since a burst would stall until memory answers.`)
	g.blend(4, func(from reg.Register) triple { return g.evaluate(from, []int{0, 1, 2}, 0) })
	g.begin("blendFlat", parameters, `is blend for a grid with one node along z, whose terms in z are zero.`)
	g.blend(2, func(from reg.Register) triple {
		v := g.evaluate(from, []int{0, 1}, 0)
		zero := g.binary("VMULPS", g.at("fraction", 2), g.float(0)) // it can change the sign of a zero
		return each(func(a int) value { return g.add(v[a], zero) })
	})
}

// blend prefetches so many of the edges of a cell.
func (g *generator) blend(distinct int, evaluate func(from reg.Register) triple) {
	to, from, all := g.parameter("to"), g.parameter("from"), g.edges()
	edges, ahead, lanes := all[:distinct], g.parameter("ahead"), g.parameter("share")
	quota := g.GP64()
	g.ANDQ(operand.Mem{Base: g.parameter("expected")}, lanes)
	g.POPCNTQ(lanes, quota)
	registers := int(g.layout.constant("blockLanes")) / g.width()
	g.ADDQ(operand.U8(registers-1), quota)
	g.SHRQ(operand.U8(bits.TrailingZeros(uint(registers))), quota)
	g.overRegisters(func() {
		left, lane := g.GP64(), g.GP64()
		g.MOVQ(quota, left)
		g.TESTQ(left, left)
		g.JZ(operand.LabelRef("asked"))
		g.Label("ask")
		g.TZCNTQ(lanes, lane)
		g.ANDL(operand.U8(63), lane.As32()) // lane 0 stands in for none, which spares a branch
		g.BLSRQ(lanes, lanes)
		g.prefetchCell(edges, ahead, lane)
		g.DECQ(left)
		g.JNZ(operand.LabelRef("ask"))
		g.Label("asked")
		g.setAll(g.vectorAt(to), evaluate(from))
	})
	g.eachMember(lanes, func() { g.prefetchCell(edges, ahead, g.lane) })
	g.end()
}

func (g *generator) differences() {
	g.begin("differences", "to *[3]vector, from *trilinear", `is blend for the derivatives:

	to[a] = from.difference(a, fraction)`)
	to, from := g.parameter("to"), g.parameter("from")
	g.overRegisters(func() {
		for a, others := range [][]int{{1, 2}, {0, 2}, {0, 1}} {
			row := g.GP64()
			g.LEAQ(operand.Mem{Base: to, Disp: a * g.layout.size("vector")}, row)
			g.setAll(g.vectorAt(row), g.evaluate(from, others, 1<<a))
		}
	})
	g.end()
}

// evaluate returns the polynomial in some axes whose constant term has this number, at each lane's fraction.
func (g *generator) evaluate(from reg.Register, axes []int, constant int) triple {
	terms, fraction := g.GP64(), g.loadAll(g.three("fraction"))
	g.LEAQ(operand.Mem{Base: from, Index: g.lane, Scale: 4}, terms)
	var quarters [4]value
	for i := range quarters {
		var at triple
		for _, a := range axes {
			at[a] = g.emit("VPERMILPS", operand.U8(0x55*i), fraction[a], g.fresh())
		}
		var horner func(axes []int, term int) value
		horner = func(axes []int, term int) value {
			if len(axes) == 0 {
				return operand.Mem{Base: terms, Disp: (4*term + i) * g.layout.size("row")}
			}
			a, inner := axes[len(axes)-1], axes[:len(axes)-1]
			return g.addProduct(g.load(horner(inner, term)), at[a], horner(inner, term+1<<a))
		}
		quarters[i] = horner(axes, constant)
	}
	return g.transpose(quarters)
}

// transpose returns a register for each component, given registers with the nodes of the lanes i, i+4 and so on.
func (g *generator) transpose(nodes [4]value) triple {
	xy01, xy23 := g.binary("VUNPCKLPS", nodes[0], nodes[1]), g.binary("VUNPCKLPS", nodes[2], nodes[3])
	zw01, zw23 := g.binary("VUNPCKHPS", nodes[0], nodes[1]), g.binary("VUNPCKHPS", nodes[2], nodes[3])
	x, y := g.binary("VUNPCKLPD", xy01, xy23), g.binary("VUNPCKHPD", xy01, xy23)
	return triple{x, y, g.binary("VUNPCKLPD", zw01, zw23)}
}
