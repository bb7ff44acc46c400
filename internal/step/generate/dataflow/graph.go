package dataflow

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

var sizes = types.SizesFor("gc", "amd64")

// A graph makes nodes, each only once, and simplifies them as it goes.
type graph struct {
	nodes     []*Node
	known     map[string]*Node
	variables int
	// position is the place in the source that is being run.
	position token.Position
}

// add appends a node, whether or not there is one like it.
func (g *graph) add(n Node) *Node {
	n.number, n.Position, n.Need = len(g.nodes), g.position, Never
	g.nodes = append(g.nodes, &n)
	return &n
}

// node returns the node like n. A truth about the job becomes a variable of conditions.
func (g *graph) node(n Node) *Node {
	key := fmt.Sprintf("%s %d %v %q %p %d %d", n.Op, n.Kind, n.Value, n.Text, n.Condition, n.Scale, n.Offset)
	if n.Value != nil {
		key += n.Value.ExactString()
	}
	n.Uniform = n.Op != Gather && (n.Condition == nil || n.Condition.OfJob() == n.Condition)
	for _, arg := range n.Args {
		key, n.Uniform = fmt.Sprint(key, " ", arg.number), n.Uniform && arg.Uniform
	}
	if g.known[key] == nil {
		made := g.add(n)
		if n.Uniform && n.Kind == types.Bool && n.Op != Constant && n.Op != Test {
			made = g.test(g.newVariable("", made))
		}
		g.known[key] = made
	}
	return g.known[key]
}

func (g *graph) op(op Op, kind types.BasicKind, args ...*Node) *Node {
	return g.node(Node{Op: op, Kind: kind, Args: args})
}

func (g *graph) constant(kind types.BasicKind, value constant.Value) *Node {
	if kind == types.Float32 || kind == types.Float64 {
		value = constant.ToFloat(value)
	} else if kind != types.Bool {
		value = wrapped(kind, constant.ToInt(value))
	}
	return g.node(Node{Op: Constant, Kind: kind, Value: value})
}

// wrapped returns what is left of an integer in a variable of some kind.
func wrapped(kind types.BasicKind, value constant.Value) constant.Value {
	one, t := constant.MakeInt64(1), types.Typ[kind]
	count := constant.Shift(one, token.SHL, uint(8*sizes.Sizeof(t)))
	value = constant.BinaryOp(value, token.AND, constant.BinaryOp(count, token.SUB, one))
	if t.Info()&types.IsUnsigned == 0 && constant.Compare(value, token.GEQ, constant.Shift(count, token.SHR, 1)) {
		return constant.BinaryOp(value, token.SUB, count)
	}
	return value
}

func (g *graph) integer(kind types.BasicKind, value int) *Node {
	return g.constant(kind, constant.MakeInt64(int64(value)))
}

func (g *graph) truth(value bool) *Node { return g.constant(types.Bool, constant.MakeBool(value)) }

func (g *graph) zero(kind types.BasicKind) *Node {
	if kind == types.Bool {
		return g.truth(false)
	}
	return g.integer(kind, 0)
}

func (g *graph) test(c *Condition) *Node {
	if c.variable == nil {
		return g.truth(c == Always)
	}
	return g.node(Node{Op: Test, Kind: types.Bool, Condition: c})
}

// possible returns the jobs in which a truth can hold for some line. For a uniform one, it holds in just those.
func possible(n *Node) *Condition {
	switch {
	case n.Op == Constant && !constant.BoolVal(n.Value):
		return Never
	case n.Op == Test:
		return n.Condition
	case n.Op == Switch:
		return n.Condition.choose(possible(n.Args[0]), possible(n.Args[1])).OfJob()
	}
	return Always
}

func (g *graph) convert(kind types.BasicKind, x *Node) *Node {
	switch {
	case x.Kind == kind:
		return x
	case x.Op == Constant && !x.IsFloat() && types.Typ[kind].Info()&types.IsInteger != 0:
		return g.constant(kind, x.Value)
	}
	return g.op(Convert, kind, x)
}

func (g *graph) arithmetic(op token.Token, a, b *Node) *Node {
	if op == token.AND_NOT {
		return g.arithmetic(token.AND, a, g.arithmetic(token.XOR, b, g.integer(b.Kind, -1)))
	}
	if a.Op != Constant || b.Op != Constant || a.IsFloat() {
		return g.op(Op(op.String()), a.Kind, a, b)
	}
	switch by, _ := constant.Uint64Val(b.Value); op {
	case token.SHL, token.SHR:
		return g.constant(a.Kind, constant.Shift(a.Value, op, uint(by)))
	case token.QUO:
		op = token.QUO_ASSIGN // which is go/constant's name for dividing integers
	}
	return g.constant(a.Kind, constant.BinaryOp(a.Value, op, b.Value))
}

// amongConstants reports whether a node is a constant, or only chooses between them.
func amongConstants(n *Node) bool {
	if n.Op == Switch || n.Op == Select {
		return !slices.ContainsFunc(n.Args[len(n.Args)-2:], func(arg *Node) bool { return !amongConstants(arg) })
	}
	return n.Op == Constant
}

// compare leaves only ==, and < and > of signed integers, which is all that AVX2 has.
func (g *graph) compare(op token.Token, a, b *Node) *Node {
	opposites := map[token.Token]token.Token{token.NEQ: token.EQL, token.LEQ: token.GTR, token.GEQ: token.LSS}
	switch opposite, has := opposites[op]; {
	case a.Op == Constant && b.Op == Constant:
		return g.truth(constant.Compare(a.Value, op, b.Value))
	case b.Op == Constant && amongConstants(a) && a.Op == Switch:
		return g.switchOn(a.Condition, g.compare(op, a.Args[0], b), g.compare(op, a.Args[1], b))
	case b.Op == Constant && amongConstants(a):
		return g.choose(a.Args[0], g.compare(op, a.Args[1], b), g.compare(op, a.Args[2], b))
	case has && (op == token.NEQ || !a.IsFloat()):
		return g.not(g.compare(opposite, a, b))
	case a.Kind == types.Bool:
		return g.choose(a, b, g.not(b))
	case a.Kind == types.Uint32 && op != token.EQL:
		signed := func(n *Node) *Node {
			return g.convert(types.Int32, g.arithmetic(token.XOR, n, g.integer(types.Uint32, 1<<31)))
		}
		return g.compare(op, signed(a), signed(b))
	}
	return g.op(Op(op.String()), types.Bool, a, b)
}
