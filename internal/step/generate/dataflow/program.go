package dataflow

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// A Config says what to compile.
type Config struct {
	// Function is a method of Job, such as "Job.TryStep". Its other parameters are pointers.
	// A Sampler is left to the hand-written functions, and any other is a place of its name.
	Function string
	// Offered are the features that a job may have, and Fixed those that it has for sure.
	Offered, Fixed uint64
	// ByHand has the functions that are called and not inlined, with the parameters that they are passed.
	ByHand map[string][]string
	// Omitted are functions that the hand-written ones make needless.
	Omitted []string
	// Lanes says that several lines go together, so that rarely means something.
	Lanes bool
	// Cleared are the places that are zero at first, and whose stored parts nobody else writes.
	Cleared []string
}

// ForLanes returns the Config of a function for many lines at once, with locating, fetching and blending left out.
func ForLanes(function string, offered, fixed uint64) Config {
	return Config{
		Function: function, Offered: offered, Fixed: fixed, Lanes: true, Cleared: []string{"try"},
		ByHand: map[string][]string{
			"Sampler.visit": {"offset"}, "Sampler.blend": nil, "Sampler.differences": nil, "Job.land": {"move"},
			"Sampler.widths": nil, "cellFrame.shape": {"cell"}, "Sampler.fluxes": nil, "Sampler.wall": {"node"},
		},
		Omitted: []string{"Sampler.follow", "Job.Deposit"},
	}
}

// A Program is a function as nodes.
type Program struct {
	// Nodes are those that some job needs, each after its arguments. The Stores of what the function leaves come last.
	Nodes []*Node
	// Places has the type of each place that is loaded or stored. Result names that of the function's own result.
	Places map[string]types.Type
	Result string
}

// Compile returns the program of a function.
func (s *Source) Compile(config Config) (_ *Program, err error) {
	defer Catch(&err)
	r := &runner{Source: s, config: config, memory: memory{}, jobs: Always, features: map[uint64]*Condition{}}
	r.known, r.program = map[string]*Node{}, &Program{Places: map[string]types.Type{}}
	for number, name := range s.featureNames() {
		if bit := uint64(1) << number; config.Fixed&bit != 0 {
			r.features[bit] = Always
		} else if config.Offered&bit != 0 && name != "" {
			r.features[bit] = r.newVariable(name, nil)
		}
	}
	for function := range s.Functions {
		if NameOf(function) == config.Function {
			r.run(function)
			r.program.Nodes = needed(r.nodes)
			return r.program, nil
		}
	}
	return nil, fmt.Errorf("there is no function %s", config.Function)
}

func (r *runner) run(function *types.Func) {
	var arguments []value
	parameters := parametersOf(function)
	for _, parameter := range parameters {
		var initial value
		switch t := parameter.Type().(*types.Pointer).Elem(); t.(*types.Named).Obj().Name() {
		case "Job":
			initial = r.build(t, leaf{path: Path{"job"}}, func(l leaf) *Node {
				return r.node(Node{Op: Field, Kind: l.kind, Text: l.path.String()})
			})
		case "Sampler":
			initial = r.zeroOf(t)
		default:
			initial = r.load(parameter.Name(), t)
		}
		arguments = append(arguments, r.declare(initial))
	}
	result := r.inline(function, arguments)
	for i, parameter := range parameters {
		if t, isPlace := r.program.Places[parameter.Name()]; isPlace {
			r.storeChanges(parameter.Name(), t, r.memory.read(arguments[i].(pointer)))
		}
	}
	if result != nil {
		r.program.Result = strings.ToLower(function.Name()[:1]) + function.Name()[1:] + "Result"
		r.storeChanges(r.program.Result, function.Signature().Results().At(0).Type(), result)
	}
}

// storeChanges stores each number of a value, for the jobs in which it can differ from what the place holds.
func (r *runner) storeChanges(place string, t types.Type, v value) {
	cleared := slices.Contains(r.config.Cleared, place)
	for _, store := range r.store(place, t, v) {
		store.Need = differs(store.Args[0], func(n *Node) bool {
			return cleared && n.Op == Constant && n.Kind != types.Bool && constant.Sign(n.Value) == 0 ||
				n.Op == Load && slices.Equal(n.Path, store.Path)
		})
	}
}

// differs returns the jobs in which a node can be other than what is unchanged.
func differs(n *Node, unchanged func(*Node) bool) *Condition {
	switch {
	case unchanged(n):
		return Never
	case n.Op == Switch:
		return n.Condition.choose(differs(n.Args[0], unchanged), differs(n.Args[1], unchanged)).OfJob()
	case n.Op == Select:
		return differs(n.Args[1], unchanged).Or(differs(n.Args[2], unchanged))
	}
	return Always
}

// needed passes the needs of stores and calls on to all that they use, and returns the nodes that have any.
// An argument skips each Switch that its need decides.
func needed(nodes []*Node) []*Node {
	for _, n := range slices.Backward(nodes) {
		if n.Need == Never || n.Op == Load {
			continue
		}
		for i, arg := range n.Args {
			need := n.Need
			if n.Op == Switch {
				need = need.And([]*Condition{n.Condition, n.Condition.Not()}[i])
			}
			n.Args[i] = decided(arg, need)
			n.Args[i].Need = n.Args[i].Need.Or(need)
		}
		if n.Op == Switch {
			asked := n.Need.And(n.Condition.OfJob())
			n.Condition.eachAny(func(anyLane *Node) { anyLane.Need = anyLane.Need.Or(asked) })
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Need == Never })
}

func decided(n *Node, need *Condition) *Node {
	switch {
	case n.Op == Switch && need.Implies(n.Condition):
		return decided(n.Args[0], need)
	case n.Op == Switch && need.Implies(n.Condition.Not()):
		return decided(n.Args[1], need)
	}
	return n
}

func (c *Condition) eachAny(visit func(*Node)) {
	if c.variable == nil {
		return
	}
	if c.variable.rare() {
		visit(c.variable.node)
	}
	c.yes.eachAny(visit)
	c.no.eachAny(visit)
}
