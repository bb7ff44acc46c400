package vector

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A generator emits passes for one target.
// A pass is a function that loops over the lanes of a block, a register at a time.
type generator struct {
	*build.Context
	target
	layout   *layout
	literals map[string]splat
	labels   int
	// passes names those that have been begun.
	passes []string
	// asides emit the code that lies after the end of the present pass.
	asides []func()

	// block points to the block, lane is the first lane of the loop's turn, and rows is block + 4 lane.
	block, lane, rows reg.GPVirtual
}

// width returns the number of lanes in a register.
func (g *generator) width() int { return g.bytes / 4 }

// begin starts a pass, whose parameters follow the block. Its doc continues a sentence that begins with its name.
func (g *generator) begin(name, parameters, doc string) {
	signature, err := gotypes.ParseSignatureInPackage(g.layout.pkg, "func(b *block, "+parameters+")")
	if err != nil {
		panic(err)
	}
	g.passes = append(g.passes, name)
	g.Function(name + g.name)
	g.Doc(strings.Split(name+g.name+" "+doc, "\n")...)
	g.Pragma("noescape")
	g.Attributes(attr.NOSPLIT)
	g.Signature(signature)
	g.labels, g.block = 0, g.parameter("b")
}

func (g *generator) end() {
	g.RET()
	for ; len(g.asides) > 0; g.asides = g.asides[1:] {
		g.asides[0]()
	}
}

// overRegisters emits the loop over the lanes.
func (g *generator) overRegisters(body func()) {
	g.lane, g.rows = g.GP64(), g.GP64()
	g.XORL(g.lane.As32(), g.lane.As32())
	loop := g.newLabel("lanes")
	g.Label(loop)
	g.LEAQ(operand.Mem{Base: g.block, Index: g.lane, Scale: 4}, g.rows)
	body()
	g.ADDL(operand.U8(g.width()), g.lane.As32())
	g.CMPL(g.lane.As32(), g.field("lanes"))
	g.JB(operand.LabelRef(loop))
}

func (g *generator) newLabel(name string) string {
	g.labels++
	return fmt.Sprintf("%s%d", name, g.labels)
}

// parameter loads a parameter of 64 bits.
func (g *generator) parameter(name string) reg.GPVirtual {
	register := g.GP64()
	g.Load(g.Param(name), register)
	return register
}

// field returns the address of a part of the block.
func (g *generator) field(path ...any) operand.Mem {
	offset, _ := g.layout.find(g.layout.named("block").Type(), path...)
	return operand.Mem{Base: g.block, Disp: offset}
}

// address loads an address that the block holds.
func (g *generator) address(path ...any) reg.GPVirtual {
	register := g.GP64()
	g.MOVQ(g.field(path...), register)
	return register
}

// at returns a part of the block: the present lanes of a row, or a constant for all of them.
func (g *generator) at(path ...any) value {
	offset, end := g.layout.find(g.layout.named("block").Type(), path...)
	if _, isRow := end.Underlying().(*types.Array); !isRow {
		return splat{g.field(path...)}
	}
	return operand.Mem{Base: g.rows, Disp: offset}
}

// three returns the rows of a vector in the block.
func (g *generator) three(path ...any) triple {
	return each(func(a int) value { return g.at(append(path[:len(path):len(path)], a)...) })
}

// vectorAt returns the present lanes of the vector that a pointer leads to.
func (g *generator) vectorAt(pointer reg.Register) triple {
	return each(func(a int) value {
		return operand.Mem{Base: pointer, Index: g.lane, Scale: 4, Disp: a * g.layout.size("row")}
	})
}

// switches returns the bits of the switches that are named.
func (g *generator) switches(names ...string) (bits uint32) {
	for _, name := range names {
		bits |= g.layout.constant(name)
	}
	return bits
}

func (g *generator) uneven(a int) uint32   { return g.switches("unevenX") << a }
func (g *generator) periodic(a int) uint32 { return g.switches("periodicX") << a }

// aside emits code after the end of the pass, so that the usual way through it takes no jumps.
func (g *generator) aside(label, back string, body func()) {
	g.asides = append(g.asides, func() {
		g.Label(label)
		body()
		g.JMP(operand.LabelRef(back))
	})
}

// jumpIf jumps if any of the switches is on.
func (g *generator) jumpIf(switches uint32, label string) {
	g.TESTL(operand.U32(switches), g.field("switches"))
	g.JNZ(operand.LabelRef(label))
}

// jumpIfAll jumps if it is true, or else if it is false, that the mask holds for all lanes.
func (g *generator) jumpIfAll(m mask, truth bool, label string) {
	yes, no := g.JC, g.JNC
	if g.masked() {
		g.KORTESTW(m, m)
	} else {
		g.CMPL(g.bits(m).As32(), operand.U32(1<<g.width()-1))
		yes, no = g.JE, g.JNE
	}
	if truth {
		yes(operand.LabelRef(label))
	} else {
		no(operand.LabelRef(label))
	}
}

// when emits code that runs if any of the switches is on.
func (g *generator) when(switches uint32, body func()) {
	skip := g.newLabel("skip")
	g.TESTL(operand.U32(switches), g.field("switches"))
	g.JZ(operand.LabelRef(skip))
	body()
	g.Label(skip)
}

// either emits code for when any of the switches is on, and code for when none is.
func (g *generator) either(switches uint32, on, off func()) {
	done := g.newLabel("done")
	g.when(switches, func() {
		on()
		g.JMP(operand.LabelRef(done))
	})
	off()
	g.Label(done)
}

// unusually is when, with the code aside.
func (g *generator) unusually(switches uint32, body func()) {
	start, done := g.newLabel("unusual"), g.newLabel("done")
	g.jumpIf(switches, start)
	g.aside(start, done, body)
	g.Label(done)
}

// ifAny emits code that runs if the mask holds for any lane.
func (g *generator) ifAny(m mask, body func()) {
	skip := g.newLabel("none")
	if g.masked() {
		g.KORTESTW(m, m)
	} else {
		g.VTESTPS(m, m)
	}
	g.JZ(operand.LabelRef(skip))
	body()
	g.Label(skip)
}

// note adds the lanes for which the mask holds to one of the block's sets, and noteUnless the others.
func (g *generator) note(set string, m mask)       { g.noteBits(g.field(set), g.bits(m)) }
func (g *generator) noteUnless(set string, m mask) { g.noteBits(g.field(set), g.otherBits(m)) }

func (g *generator) otherBits(m mask) reg.GPVirtual {
	bits := g.bits(m)
	g.XORL(operand.U32(1<<g.width()-1), bits.As32())
	return bits
}

// require gives up on the lanes for which the mask does not hold.
func (g *generator) require(m mask) { g.noteUnless("lost", m) }

// empty takes all lanes out of one of the block's sets.
func (g *generator) empty(path ...any) { g.MOVQ(operand.I32(0), g.field(path...)) }

func (g *generator) noteBits(set operand.Op, bits reg.GPVirtual) {
	g.SHLXQ(g.lane, bits, bits)
	g.ORQ(bits, set)
}

// ifSet emits code that runs if a parameter is not 0.
func (g *generator) ifSet(parameter string, body func()) {
	skip, truth := g.newLabel("unset"), g.parameter(parameter)
	g.TESTQ(truth, truth)
	g.JZ(operand.LabelRef(skip))
	body()
	g.Label(skip)
}
