package dataflow

import (
	"go/constant"
	"go/types"
	"slices"
)

// gated reports whether a truth is a constant for some jobs, as that of "job.Uses(f) && x" is.
// What is made of such a truth is split the same way, so that it costs those jobs nothing.
func gated(n *Node) bool {
	return n.Op == Switch && slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Uniform || gated(arg) })
}

func (g *graph) switchOn(c *Condition, yes, no *Node) *Node {
	switch {
	case c == Always || yes == no:
		return yes
	case c == Never:
		return no
	case yes.Kind == types.Bool && yes.Uniform && no.Uniform && c.OfJob() == c:
		return g.test(c.choose(possible(yes), possible(no)))
	case yes.Op == Switch && yes.Args[1] == no:
		return g.switchOn(c.And(yes.Condition), yes.Args[0], no)
	}
	return g.node(Node{Op: Switch, Kind: yes.Kind, Args: []*Node{yes, no}, Condition: c})
}

// choose returns yes where a truth holds, and no elsewhere.
func (g *graph) choose(truth, yes, no *Node) *Node {
	switch {
	case yes == no:
		return yes
	case truth.Uniform:
		return g.switchOn(possible(truth), yes, no)
	case gated(truth):
		return g.switchOn(truth.Condition, g.choose(truth.Args[0], yes, no), g.choose(truth.Args[1], yes, no))
	case yes.Kind == types.Bool:
		return g.chooseTruth(truth, yes, no)
	case truth.Op == Not:
		return g.choose(truth.Args[0], no, yes)
	case truth.Op == "<" && slices.Equal(truth.Args, []*Node{yes, no}):
		return g.op(Min, yes.Kind, yes, no)
	case truth.Op == ">" && slices.Equal(truth.Args, []*Node{yes, no}):
		return g.op(Max, yes.Kind, yes, no)
	}
	return g.op(Select, yes.Kind, truth, yes, no)
}

func (g *graph) chooseTruth(truth, yes, no *Node) *Node {
	switch {
	case yes.Op == Constant && constant.BoolVal(yes.Value):
		return g.or(truth, no)
	case no.Op == Constant && constant.BoolVal(no.Value):
		return g.or(g.not(truth), yes)
	}
	return g.or(g.and(truth, yes), g.and(g.not(truth), no))
}

func (g *graph) not(n *Node) *Node {
	comparison, negated := n.Op.negated()
	switch {
	case n.Uniform:
		return g.test(possible(n).Not())
	case n.Op == Not:
		return n.Args[0]
	case gated(n):
		return g.switchOn(n.Condition, g.not(n.Args[0]), g.not(n.Args[1]))
	case negated:
		return g.op(comparison, types.Bool, n.Args...)
	case slices.Contains([]Op{"==", "<", "<=", ">", ">="}, n.Op) && n.Args[0].IsFloat():
		return g.op("!"+n.Op, types.Bool, n.Args...)
	}
	return g.op(Not, types.Bool, n)
}

func (g *graph) and(a, b *Node) *Node { return g.join(a, b, false) }
func (g *graph) or(a, b *Node) *Node  { return g.join(a, b, true) }

// join returns the truth that has the value decisive where either of two has it.
func (g *graph) join(a, b *Node, decisive bool) *Node {
	if a.Uniform || gated(a) && !b.Uniform && !gated(b) {
		a, b = b, a
	}
	switch {
	case a == b:
		return a
	case b.Uniform && decisive:
		return g.switchOn(possible(b), g.truth(true), a)
	case b.Uniform:
		return g.switchOn(possible(b), a, g.truth(false))
	case gated(b):
		return g.switchOn(b.Condition, g.join(a, b.Args[0], decisive), g.join(a, b.Args[1], decisive))
	case a.Op == Not && b.Op == Not:
		return g.not(g.join(a.Args[0], b.Args[0], !decisive))
	case a.Op == Not:
		return g.join(b, a, decisive)
	case b.Op == Not && decisive:
		return g.not(g.op(AndNot, types.Bool, b.Args[0], a))
	case b.Op == Not:
		return g.op(AndNot, types.Bool, a, b.Args[0])
	case decisive:
		return g.op("||", types.Bool, a, b)
	}
	return g.op("&&", types.Bool, a, b)
}

// rarely returns a truth that is false for a whole register, unless it holds in some lane.
func (g *graph) rarely(truth *Node) *Node {
	if truth.Uniform {
		return truth
	}
	anyLane := g.add(Node{Op: Any, Kind: types.Bool, Args: []*Node{truth}})
	anyLane.Condition = g.newVariable("", anyLane)
	return g.switchOn(anyLane.Condition, truth, g.truth(false))
}
