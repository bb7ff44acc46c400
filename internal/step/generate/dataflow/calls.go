package dataflow

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// primitives are the functions of package step that are one operation.
var primitives = map[string]Op{
	"floor32": Floor, "floor64": Floor, "sqrt32": Sqrt, "sqrt64": Sqrt, "abs32": Abs, "abs64": Abs,
	"toBits": Bitcast, "fromBits": Bitcast, "fma32": FMA,
}

func (r *runner) callExpression(call *ast.CallExpr) value {
	if target := r.Info.Types[call.Fun]; target.IsType() {
		if _, isNumber := target.Type.Underlying().(*types.Basic); isNumber {
			return r.convert(kindOf(target.Type), r.number(call.Args[0]))
		}
		return r.expression(call.Args[0])
	}
	switch callee := typeutil.Callee(r.Info, call).(type) {
	case *types.Builtin:
		return r.builtin(callee.Name(), call.Args)
	case *types.Func:
		if r.Functions[callee] == nil {
			break
		}
		var arguments []value
		if receiver := callee.Signature().Recv(); receiver != nil {
			place := r.container(call.Fun.(*ast.SelectorExpr).X)
			if _, byPointer := receiver.Type().(*types.Pointer); byPointer {
				arguments = []value{place}
			} else {
				arguments = []value{r.memory.read(place)}
			}
		}
		arguments = append(arguments, r.expressions(call.Args)...)
		r.at(call)
		defer r.at(call)
		return r.function(callee, arguments)
	}
	r.refuse("this call of " + types.ExprString(call.Fun))
	return nil
}

func (r *runner) builtin(name string, args []ast.Expr) value {
	if slice, ok := r.expression(args[0]).(table); ok && name == "len" {
		return r.node(Node{Op: Field, Kind: types.Int, Text: fmt.Sprintf("len(%v)", slice.path)})
	}
	result := r.number(args[0])
	// For floats, Go's min and max treat NaN and zeros in a way of their own.
	if name != "min" && name != "max" || result.IsFloat() {
		r.refuse("this call of " + name)
	}
	for _, arg := range args[1:] {
		result = r.op(Op(name), result.Kind, result, r.number(arg))
	}
	return result
}

func (r *runner) function(function *types.Func, arguments []value) value {
	name := NameOf(function)
	if op, ok := primitives[name]; ok {
		return r.op(op, kindOf(function.Signature().Results().At(0).Type()), nodesOf(aggregate(arguments))...)
	}
	if passed, ok := r.config.ByHand[name]; ok {
		return r.callByHand(function, arguments, passed)
	}
	switch {
	case name == "Job.Uses":
		return r.uses(arguments[1].(*Node))
	case name == "rarely" && r.config.Lanes:
		return r.rarely(arguments[0].(*Node))
	case slices.Contains(r.config.Omitted, name):
		return nil
	}
	return r.inline(function, arguments)
}

func (r *runner) uses(features *Node) *Node {
	if features.Op != Constant {
		r.refuse("a set of features that is no constant")
	}
	bits, _ := constant.Uint64Val(features.Value)
	used := Never
	for bit, on := range r.features {
		if bits&bit != 0 {
			used = used.Or(on)
		}
	}
	return r.test(used)
}

// callByHand stores some arguments, calls, and loads the result. All lines make the call, if their job gets there.
// Constant ints become part of the function's name, so that each of its forms has its own place for a result.
func (r *runner) callByHand(function *types.Func, arguments []value, passed []string) value {
	name, parameters := function.Name(), parametersOf(function)
	for _, argument := range arguments {
		if n, ok := argument.(*Node); ok && n.Op == Constant && n.Kind == types.Int {
			name += n.Value.ExactString()
		}
	}
	var stores []*Node
	for i, parameter := range parameters {
		if slices.Contains(passed, parameter.Name()) {
			place := name + strings.ToUpper(parameter.Name()[:1]) + parameter.Name()[1:]
			stores = append(stores, r.store(place, parameter.Type(), arguments[i])...)
		}
	}
	call := r.add(Node{Op: Call, Text: name, Args: stores})
	call.Need = r.jobs
	if function.Signature().Results().Len() == 0 {
		return nil
	}
	return r.load(name+"Result", function.Signature().Results().At(0).Type(), call)
}

// load returns what a place holds, after a call or at first.
func (r *runner) load(place string, t types.Type, after ...*Node) value {
	r.program.Places[place] = t
	return r.build(t, leaf{path: Path{place}}, func(l leaf) *Node {
		return r.add(Node{Op: Load, Kind: l.kind, Path: l.path, Args: after})
	})
}

// store returns the nodes that put a value into a place.
func (r *runner) store(place string, t types.Type, v value) (stores []*Node) {
	r.program.Places[place] = t
	numbers := nodesOf(v)
	r.build(t, leaf{path: Path{place}}, func(l leaf) *Node {
		stores = append(stores, r.add(Node{Op: Store, Kind: l.kind, Path: l.path, Args: numbers[len(stores):][:1:1]}))
		return nil
	})
	return stores
}
