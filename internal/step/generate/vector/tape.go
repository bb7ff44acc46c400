package vector

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (g *generator) keep() {
	// lead is how far ahead the tape is prefetched, in bytes.
	const lead = 128
	g.begin("keep", "tape uintptr, room int",
		`writes the records of the lanes that are recorded onto a tape that has room for so many:

	tape.Put(job, places+signedSlotResult, record)

It leaves out one that lies off the tape, as one can only if the field changed since its points were counted.`)
	tape, room := g.parameter("tape"), g.parameter("room")
	g.eachMember(g.address("recorded"), func() {
		record, way := g.GP64(), g.GP64()
		g.MOVLQSX(g.ofMember("signedSlotResult"), record)
		g.MOVQ(record, way)
		g.ADDQ(g.field("places").Idx(g.lane, 8), record)
		g.CMPQ(record, room)
		g.JAE(operand.LabelRef("off"))
		g.IMULQ(g.field("recordBytes"), record)
		g.ADDQ(tape, record)
		g.when(g.switches("keepsPoints"), func() {
			for a := range 3 {
				number := g.GP32()
				g.MOVL(g.ofMember("record", "Point", a), number)
				g.MOVL(number, operand.Mem{Base: record, Disp: 4 * a})
			}
		})
		g.when(g.switches("keepsMore"), func() { g.keepWords(record) })
		g.SARQ(operand.U8(63), way)
		g.XORQ(operand.U32(lead), way)
		g.PREFETCHT0(operand.Mem{Base: record, Index: way, Scale: 1})
		g.Label("off")
	})
	g.RET()
}

// keepWords copies the present member's numbers that the two lists of moves name.
func (g *generator) keepWords(record reg.Register) {
	for list, size := range []uint8{4, 8} {
		lane, move, from, to := g.GP64(), g.GP64(), g.GP64(), g.GP64()
		next, done := g.newLabel("word"), g.newLabel("done")
		g.MOVL(g.field("moveCounts", list), move.As32())
		g.TESTL(move.As32(), move.As32())
		g.JZ(operand.LabelRef(done))
		g.LEAQ(operand.Mem{Base: g.block, Index: g.lane, Scale: size}, lane)
		g.Label(next)
		g.MOVL(g.field("moves", list, 0, "from").Offset(-8).Idx(move, 8), from.As32())
		g.MOVL(g.field("moves", list, 0, "to").Offset(-8).Idx(move, 8), to.As32())
		opcode, number := "MOVQ", reg.Register(from)
		if size == 4 {
			opcode, number = "MOVL", from.As32()
		}
		g.emit(opcode, operand.Mem{Base: lane, Index: from, Scale: 1}, number)
		g.emit(opcode, number, operand.Mem{Base: record, Index: to, Scale: 1})
		g.DECL(move.As32())
		g.JNZ(operand.LabelRef(next))
		g.Label(done)
	}
}
