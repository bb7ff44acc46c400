package vector

import "github.com/mmcloughlin/avo/operand"

func (g *generator) shape() {
	g.begin("shape", "cell *vector, places uintptr", `gives each lane the places in a cell, as cellFrame.shape does:
	job.fetchPlaces(cell, &corners)
	shapeResult.fit(&corners)
The rows keep them, so only the lanes whose cell has changed load any.`)
	cells, changed := g.parameter("cell"), g.GP64()
	g.XORL(changed.As32(), changed.As32())
	g.overRegisters(func() {
		cell := g.vectorAt(cells)
		index := g.flatten(each(func(a int) value { return g.toInt(cell[a]) }), "places")
		g.noteBits(changed, g.otherBits(g.equalInt(index, g.at("shapeIndex"))))
		g.set(g.at("shapeIndex"), index)
	})
	edges := g.edgesOf("places", "placeHops")
	g.eachMember(changed, func() {
		index := g.doubled(g.ofMember("shapeIndex"))
		terms := g.fit(func(corner int) value {
			from := operand.Mem{Base: edges[corner/2], Index: index, Scale: 8, Disp: 16 * (corner % 2)}
			return g.emit("VMOVUPS", from, g.XMM())
		})
		for i, term := range terms {
			g.VMOVSS(term, g.ofMember("shapeResult", i, 0))
			g.VEXTRACTPS(operand.U8(1), term, g.ofMember("shapeResult", i, 1))
			g.VEXTRACTPS(operand.U8(2), term, g.ofMember("shapeResult", i, 2))
		}
	})
	g.end()
}
