package vector

import (
	"fmt"
	"go/types"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// This file picks the instructions for each operation of a program.

var (
	// floatOpcodes lack the S or the D of their size.
	floatOpcodes = map[dataflow.Op]string{
		"+": "VADDP", "-": "VSUBP", "*": "VMULP", "/": "VDIVP", dataflow.Min: "VMINP", dataflow.Max: "VMAXP",
		dataflow.Sqrt: "VSQRTP",
	}
	// integerOpcodes are for int32 and for uint32.
	integerOpcodes = map[dataflow.Op][2]string{
		"+": {"VPADDD", "VPADDD"}, "-": {"VPSUBD", "VPSUBD"}, "*": {"VPMULLD", "VPMULLD"},
		"&": {"VANDPS", "VANDPS"}, "|": {"VORPS", "VORPS"}, "^": {"VXORPS", "VXORPS"},
		"<<": {"VPSLLVD", "VPSLLVD"}, ">>": {"VPSRAVD", "VPSRLVD"},
		dataflow.Min: {"VPMINSD", "VPMINUD"}, dataflow.Max: {"VPMAXSD", "VPMAXUD"},
	}
	// predicates are those of VCMPPS. The opposite of a comparison holds for NaN.
	predicates = map[dataflow.Op]operand.U8{
		"==": 0x00, "<": 0x11, "<=": 0x12, ">=": 0x1D, ">": 0x1E,
		"!==": 0x04, "!<": 0x15, "!<=": 0x16, "!>=": 0x19, "!>": 0x1A,
	}
	commuting = []dataflow.Op{"+", "*", "&", "|", "^"}
)

func sizeOf(n *node) string {
	if n.Kind == types.Float64 {
		return "D"
	}
	return "S"
}

func (c *compiler) operation(n *node) (results []*quantity) {
	switch {
	case n.Op == dataflow.Convert || n.Op == dataflow.Bitcast:
		results = c.conversion(n)
	case n.Op == dataflow.Copy:
		for _, q := range c.of(n.Args[0]) {
			results = append(results, c.copyOf(q))
		}
	case n.Op == dataflow.Gather:
		results = c.gathering(n)
	case n.Op == dataflow.Select:
		results = c.selection(n)
	case n.Kind == types.Bool:
		results = []*quantity{c.truth(n)}
	case n.IsFloat():
		for half := range c.of(n.Args[0]) {
			results = append(results, c.floatArithmetic(n, half))
		}
	case n.Kind == types.Int32 || n.Kind == types.Uint32:
		results = []*quantity{c.integerArithmetic(n)}
	}
	if results == nil || results[0] == nil {
		dataflow.Refuse("%v: the vector paths have no %q of a %s that gives a %s",
			n.Position, n.Op, n.Args[0].Type(), n.Type())
	}
	return results
}

func (c *compiler) floatArithmetic(n *node, half int) *quantity {
	a, size := c.of(n.Args[0])[half], sizeOf(n)
	sign := map[string]uint64{"S": 1<<63 | 1<<31, "D": 1 << 63}[size]
	switch n.Op {
	case dataflow.Abs:
		return c.commutative("VANDP"+size, a, c.bitsSplat(^sign))
	case dataflow.Negate:
		return c.commutative("VXORP"+size, a, c.bitsSplat(sign))
	case dataflow.Floor:
		return c.do(c.named("VROUNDP", "VRNDSCALEP")+size, roundDown, a)
	case dataflow.Sqrt:
		return c.do(floatOpcodes[n.Op]+size, a)
	case dataflow.FMA:
		return c.fused(a, c.of(n.Args[1])[0], c.of(n.Args[2])[0])
	}
	return c.twoArguments(floatOpcodes[n.Op]+size, n, half)
}

// fused returns a × b + term. The instruction overwrites one of the three, so its form depends on their registers.
func (c *compiler) fused(a, b, term *quantity) *quantity {
	result := new(quantity)
	in := &instruction{
		guard: c.guard, inputs: []*quantity{b, a, term}, outputs: []*quantity{result},
		inMemory: b, commutes: true, overwrites: true,
	}
	in.emit = func(inputs, outputs []operand.Op) {
		switch b, a, term, result := inputs[0], inputs[1], inputs[2], outputs[0]; result {
		case term:
			c.VFMADD231PS(b, a, result)
		case a:
			c.VFMADD132PS(b, term, result)
		case b:
			c.VFMADD132PS(a, term, result)
		default:
			c.VMOVUPS(term, result)
			c.VFMADD231PS(b, a, result)
		}
	}
	c.code = append(c.code, in)
	return result
}

func (c *compiler) twoArguments(opcode string, n *node, half int) *quantity {
	a, b := c.of(n.Args[0])[half], c.of(n.Args[1])[half]
	if slices.Contains(commuting, n.Op) {
		return c.commutative(opcode, a, b)
	}
	return c.do(opcode, b, a)
}

func (c *compiler) bitsSplat(bits uint64) *quantity {
	home := c.splatPlace(fmt.Sprintf("bitsSplat(%#x)", bits))
	return &quantity{home: &home}
}

func (c *compiler) integerArithmetic(n *node) *quantity {
	if opcodes, ok := integerOpcodes[n.Op]; ok && n.Kind == types.Int32 {
		return c.twoArguments(opcodes[0], n, 0)
	} else if ok {
		return c.twoArguments(opcodes[1], n, 0)
	}
	if n.Kind != types.Int32 || n.Op != "/" && n.Op != "%" || !n.Args[1].Uniform {
		return nil
	}
	// There is no division of integers. A reciprocal that is a hair too large gives every quotient, in float64.
	home := c.splatPlace("float64Splat((1 + 0x1p-40) / float64(" + n.Args[1].Go() + "))")
	a, b, reciprocal := c.of(n.Args[0])[0], c.of(n.Args[1])[0], &quantity{home: &home}
	wide := c.widen("VCVTDQ2PD", a)
	quotient := c.narrow("VCVTTPD2DQ", c.do("VMULPD", reciprocal, wide[0]), c.do("VMULPD", reciprocal, wide[1]))
	if n.Op == "%" {
		return c.do("VPSUBD", c.commutative("VPMULLD", quotient, b), a)
	}
	return quotient
}

func (c *compiler) truth(n *node) *quantity {
	left := n.Args[0]
	a, b := c.of(left), c.of(n.Args[len(n.Args)-1])
	switch {
	case n.Op == "&&":
		return c.doMask(c.named("VANDPS", "KANDW"), b[0], a[0])
	case n.Op == "||":
		return c.doMask(c.named("VORPS", "KORW"), b[0], a[0])
	case n.Op == dataflow.AndNot:
		return c.doMask(c.named("VANDNPS", "KANDNW"), a[0], b[0])
	case n.Op == dataflow.Not && c.masked():
		return c.doMask("KNOTW", a[0])
	case n.Op == dataflow.Not:
		return c.doMask("VXORPS", c.bitsSplat(math.MaxUint64), a[0])
	case left.Kind == types.Float32:
		return c.doMask("VCMPPS", predicates[n.Op], b[0], a[0])
	case left.Kind == types.Float64:
		lower := c.doMask("VCMPPD", predicates[n.Op], b[0], a[0])
		upper := c.doMask("VCMPPD", predicates[n.Op], b[1], a[1])
		if c.masked() {
			return c.doMask("KUNPCKBW", lower, upper)
		}
		return c.doMask("VPERMPD", operand.U8(0xD8), c.do("VSHUFPS", operand.U8(0x88), upper, lower))
	case n.Op == "==" && left.Kind != types.Bool:
		return c.doMask("VPCMPEQD", b[0], a[0])
	case n.Op == ">" && left.Kind == types.Int32:
		return c.doMask("VPCMPGTD", b[0], a[0])
	case n.Op == "<" && left.Kind == types.Int32:
		return c.doMask("VPCMPGTD", a[0], b[0])
	}
	return nil
}

func (c *compiler) selection(n *node) (results []*quantity) {
	masks, yes, no := c.of(n.Args[0]), c.of(n.Args[1]), c.of(n.Args[2])
	if n.Kind == types.Float64 {
		masks = c.wideMasks(masks[0])
	}
	for i, m := range masks {
		if c.masked() {
			results = append(results, c.do("VBLENDMP"+sizeOf(n), yes[i], no[i], m))
		} else {
			results = append(results, c.do("VBLENDVP"+sizeOf(n), inRegister{m}, yes[i], no[i]))
		}
	}
	return results
}

type widening struct {
	mask  *quantity
	guard *dataflow.Condition
}

// wideMasks returns a mask for each half of a float64.
func (c *compiler) wideMasks(m *quantity) []*quantity {
	if c.widened == nil {
		c.widened = map[widening][]*quantity{}
	}
	key := widening{m, c.guard.condition}
	if c.widened[key] == nil && c.masked() {
		c.widened[key] = []*quantity{m, c.doMask("KSHIFTRW", operand.U8(8), m)}
	} else if c.widened[key] == nil {
		c.widened[key] = c.widen("VPMOVSXDQ", m)
	}
	return c.widened[key]
}

func (c *compiler) conversion(n *node) []*quantity {
	from, x := n.Args[0].Kind, c.of(n.Args[0])
	switch kinds := [2]types.BasicKind{from, n.Kind}; {
	case n.Op == dataflow.Bitcast, from == types.Int32 && n.Kind == types.Uint32,
		from == types.Uint32 && n.Kind == types.Int32:
		return []*quantity{c.copyOf(x[0])}
	case kinds == [2]types.BasicKind{types.Float32, types.Int32}:
		return []*quantity{c.do("VCVTTPS2DQ", x[0])}
	case kinds == [2]types.BasicKind{types.Int32, types.Float32}:
		return []*quantity{c.do("VCVTDQ2PS", x[0])}
	case kinds == [2]types.BasicKind{types.Float32, types.Float64}:
		return c.widen("VCVTPS2PD", x[0])
	case kinds == [2]types.BasicKind{types.Int32, types.Float64}:
		return c.widen("VCVTDQ2PD", x[0])
	case kinds == [2]types.BasicKind{types.Float64, types.Float32}:
		return []*quantity{c.narrow("VCVTPD2PS", x[0], x[1])}
	case kinds == [2]types.BasicKind{types.Float64, types.Int32}:
		return []*quantity{c.narrow("VCVTTPD2DQ", x[0], x[1])}
	}
	return nil
}

// upperHalf returns a quantity that has the upper lanes of another in its lower half.
func (c *compiler) upperHalf(q *quantity) *quantity {
	return c.doHalf(c.named("VEXTRACTF128", "VEXTRACTF64X4"), operand.U8(1), inRegister{q})
}

func (c *compiler) widen(opcode string, q *quantity) []*quantity {
	upper := c.upperHalf(q)
	return []*quantity{c.do(opcode, lowerHalf{q}), c.do(opcode, lowerHalf{upper})}
}

func (c *compiler) narrow(opcode string, lower, upper *quantity) *quantity {
	opcode += c.named("Y", "")
	lower, upper = c.doHalf(opcode, lower), c.doHalf(opcode, upper)
	return c.do(c.named("VINSERTF128", "VINSERTF64X4"), operand.U8(1), lowerHalf{upper}, lower)
}

func (c *compiler) gathering(n *node) (results []*quantity) {
	table, indices := *c.of(n.Args[0])[0].home, c.of(n.Args[1])
	if n.Kind == types.Float64 {
		indices = []*quantity{indices[0], c.upperHalf(indices[0])}
	}
	for _, index := range indices {
		result := new(quantity)
		results = append(results, result)
		c.code = append(c.code, &instruction{
			guard: c.guard, inputs: []*quantity{index}, outputs: []*quantity{result, {isMask: true}}, apart: true,
			emit: func(inputs, outputs []operand.Op) {
				start, index := c.GP64(), inputs[0]
				if c.MOVQ(c.memory(table), start); n.Kind == types.Float64 {
					index = c.lowerHalf(index)
				}
				from := operand.Mem{Base: start, Index: index.(reg.Register), Scale: uint8(n.Scale), Disp: n.Offset}
				c.gatherInto(outputs[0], outputs[1], sizeOf(n), from)
			},
		})
	}
	return results
}

// anyLane leaves the bits of a mask in a row, where guards test them.
func (c *compiler) anyLane(n *node) {
	row := c.temporary(math.MaxInt)
	c.code = append(c.code, &instruction{guard: c.guard, inputs: c.of(n.Args[0]), emit: func(inputs, _ []operand.Op) {
		c.MOVL(c.bits(inputs[0].(mask)).As32(), c.memory(row))
	}})
	c.rare = append(c.rare, rareCase{n.Condition, row})
}

// noteLanes adds the lanes of a mask to one of the block's sets.
func (c *compiler) noteLanes(m *quantity, set string) *instruction {
	return &instruction{guard: c.guard, inputs: []*quantity{m}, emit: func(inputs, _ []operand.Op) {
		c.note(set, inputs[0].(mask))
	}}
}
