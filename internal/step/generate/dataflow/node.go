package dataflow

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// An Op is what a node does. Beside those below, it can be a binary operator of Go,
// or "!" and a comparison of floats for the opposite of that comparison.
type Op string

// The ops.
const (
	Constant Op = "constant" // Value
	Field    Op = "field"    // the Go expression Text, of the job
	Test     Op = "test"     // whether Condition holds
	Load     Op = "load"     // what Path held at first, or what the Call that is its argument left there
	Store    Op = "store"    // puts its argument into Path
	Call     Op = "call"     // runs the hand-written function Text, whose arguments are the Stores for it

	Switch Op = "switch" // the first argument if Condition holds, else the second
	Select Op = "select" // the second argument where the first is true, else the third
	Any    Op = "any"    // whether its argument is true in any lane; Condition is the variable for that
	// Gather reads Offset bytes past the address in its first argument, plus the second argument times Scale.
	Gather Op = "gather"

	Not     Op = "not"
	AndNot  Op = "and not" // the first argument, and not the second
	Min     Op = "min"     // for floats, the second argument if either is NaN
	Max     Op = "max"
	Abs     Op = "abs"
	Negate  Op = "negate"
	Floor   Op = "floor"
	Sqrt    Op = "sqrt"
	FMA     Op = "fma" // the first argument times the second, plus the third, rounded once
	Convert Op = "convert"
	Bitcast Op = "bitcast"
	Copy    Op = "copy"
)

// A Node is an operation, and the number that it gives each line.
type Node struct {
	Op   Op
	Kind types.BasicKind
	Args []*Node
	// Uniform says that the job alone decides its value.
	Uniform bool
	// Need is the condition under which its value is used.
	Need *Condition
	// Position is the place in the source that first asked for it.
	Position token.Position

	Value         constant.Value
	Text          string
	Path          Path
	Condition     *Condition
	Scale, Offset int

	// number grows in the order of the source.
	number int
}

// A Path leads to one number: a name, and then the names of fields and the indices of elements.
type Path []any

func (p Path) with(part any) Path { return append(p[:len(p):len(p)], part) }

// String spells the path as Go and C do.
func (p Path) String() string {
	text := fmt.Sprint(p[0])
	for _, part := range p[1:] {
		if name, isField := part.(string); isField {
			text += "." + name
		} else {
			text += fmt.Sprintf("[%d]", part)
		}
	}
	return text
}

// Type returns the name of the node's type.
func (n *Node) Type() string { return types.Typ[n.Kind].Name() }

// IsFloat reports whether it is a float32 or a float64.
func (n *Node) IsFloat() bool { return n.Kind == types.Float32 || n.Kind == types.Float64 }

// Precedes reports whether n comes before another node in the source.
func (n *Node) Precedes(other *Node) bool { return n.number < other.number }

// Imports are the project's packages that code from Spell can use, as the lines of an import.
const Imports = `"github.com/flowtrace/flowtrace/internal/exact"
"github.com/flowtrace/flowtrace/internal/step"
`

// Go spells a uniform node as a Go expression.
func (n *Node) Go() string { return n.Spell((*Node).Go) }

// Spell writes one operation in Go, given the way to write its arguments.
// The package that it goes into must have a function pick, like that of package step.
func (n *Node) Spell(argument func(*Node) string) string {
	var args []string
	for _, arg := range n.Args {
		args = append(args, argument(arg))
	}
	if len(args) > 0 && !slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Op != Constant }) {
		// Go's arithmetic on constants has no -0 and no infinity.
		args[0] = "pick(true, " + args[0] + ", 0)"
	}
	if divides := n.Op == "/" || n.Op == "%"; divides && !n.IsFloat() && n.Args[1].Op != Constant {
		// This may be worked out for a job that does not need it, and must not panic.
		args[1] = "pick(" + args[1] + " == 0, 1, " + args[1] + ")"
	} else if n.Op == "<<" || n.Op == ">>" {
		args[1] = "uint64(" + args[1] + ")"
	}
	call := func(function string, args ...string) string { return function + "(" + strings.Join(args, ", ") + ")" }
	switch n.Op {
	case Constant:
		return n.literal()
	case Field:
		return call(n.Type(), n.Text)
	case Load:
		return call(n.Type(), n.Path.String())
	case Test:
		return "(" + n.Condition.Go() + ")"
	case Switch:
		return call("pick", n.Condition.Go(), args[0], args[1])
	case Select:
		return call("pick", args...)
	case Min:
		return call("pick", args[0]+" < "+args[1], args[0], args[1])
	case Max:
		return call("pick", args[0]+" > "+args[1], args[0], args[1])
	case Not:
		return "!" + args[0]
	case Negate:
		return "(-" + args[0] + ")"
	case AndNot:
		return "(" + args[0] + " && !" + args[1] + ")"
	case Convert:
		return call(n.Type(), args...)
	case FMA:
		return call("exact.FMA32", args...)
	case Bitcast:
		return call(map[bool]string{false: "math.Float32bits", true: "math.Float32frombits"}[n.IsFloat()], args...)
	case Abs, Floor, Sqrt:
		if n.Op == Abs && n.Kind == types.Float32 {
			return "math.Float32frombits(math.Float32bits(" + args[0] + ") &^ (1 << 31))"
		}
		function := map[Op]string{Abs: "math.Abs", Floor: "math.Floor", Sqrt: "math.Sqrt"}[n.Op]
		return call(n.Type(), call(function, call("float64", args...)))
	}
	if comparison, negated := n.Op.negated(); negated {
		return "!(" + args[0] + " " + string(comparison) + " " + args[1] + ")"
	}
	// The conversion forbids Go to fuse.
	return call(n.Type(), args[0]+" "+string(n.Op)+" "+args[1])
}

func (n *Node) literal() string {
	text := n.Value.ExactString()
	if number, _ := constant.Float64Val(constant.ToFloat(n.Value)); n.IsFloat() {
		text = strconv.FormatFloat(number, 'g', -1, int(8*sizes.Sizeof(types.Typ[n.Kind])))
	}
	return n.Type() + "(" + text + ")"
}

// negated returns the comparison of which op is the opposite, if it is one.
func (op Op) negated() (Op, bool) {
	rest, found := strings.CutPrefix(string(op), "!")
	return Op(rest), found && op != "!="
}
