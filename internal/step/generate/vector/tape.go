package vector

import "github.com/mmcloughlin/avo/operand"

func (g *generator) keepPoints() {
	// lead is the number of points ahead at which the tape is prefetched: two cache lines.
	const lead = 11
	g.begin("keepPoints", "lanes uint64, tape uintptr, room int",
		`writes some lanes' points onto a tape that has room for so many:

	tape[places+entry.Slot] = entry.Point

It leaves out a point that lies off the tape, as one can only if the field changed since its points were counted.`)
	tape, room := g.parameter("tape"), g.parameter("room")
	g.eachMember(g.parameter("lanes"), func() {
		slot, way, point := g.GP64(), g.GP64(), g.GP64()
		g.MOVLQSX(g.ofMember("entry", "Slot"), slot)
		g.MOVQ(slot, way)
		g.ADDQ(g.field("places").Idx(g.lane, 8), slot)
		g.CMPQ(slot, room)
		g.JAE(operand.LabelRef("off"))
		g.LEAQ(operand.Mem{Base: slot, Index: slot, Scale: 2}, point)
		g.LEAQ(operand.Mem{Base: tape, Index: point, Scale: 4}, point)
		for a := range 3 {
			number := g.GP32()
			g.MOVL(g.ofMember("entry", "Point", a), number)
			g.MOVL(number, operand.Mem{Base: point, Disp: 4 * a})
		}
		g.SARQ(operand.U8(63), way)
		g.XORQ(operand.U32(12*lead), way)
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
