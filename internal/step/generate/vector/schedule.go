package vector

import (
	"slices"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

type node = dataflow.Node

// A schedule is a program's nodes in the order in which they run. Each hand-written call ends a pass.
type schedule struct {
	nodes []*node
	// lastPass has the number of the last pass that uses each node.
	lastPass map[*node]int
	// arguments has the Go for the address of the vector that a call takes, if it takes one.
	arguments map[*node]string
}

// computed reports whether a node takes instructions. The others lie in memory already.
func computed(n *node) bool { return !n.Uniform && n.Op != dataflow.Load }

// newSchedule keeps the order of the source, but makes each store as early as it can be, which frees its register.
func newSchedule(program *dataflow.Program) *schedule {
	s := &schedule{lastPass: map[*node]int{}, arguments: map[*node]string{}}
	// isArgument has the stores for calls, and needless those of them that copy a part of the line.
	isArgument, needless := map[*node]bool{}, map[*node]bool{}
	for _, n := range program.Nodes {
		if n.Op != dataflow.Call || len(n.Args) == 0 {
			continue
		}
		path, lies := argumentOf(n)
		s.arguments[n] = "&t.block." + path.String()
		for _, store := range n.Args {
			isArgument[store], needless[store] = true, lies
		}
	}
	for _, n := range gathersFirst(program.Nodes) {
		if n.Op != dataflow.Store && computed(n) {
			s.nodes = append(s.nodes, n)
		} else if n.Op == dataflow.Store && !needless[n] {
			if source := n.Args[0]; source.Op == dataflow.Load && len(source.Args) == 0 && !isArgument[n] {
				// Another store may overwrite it meanwhile, as in a swap.
				n.Args[0] = &node{Op: dataflow.Copy, Kind: n.Kind, Args: []*node{source}, Need: n.Need}
				s.nodes = slices.Insert(s.nodes, 0, n.Args[0])
			}
			s.nodes = slices.Insert(s.nodes, s.earliest(n, isArgument[n]), n)
		}
	}
	pass := 0
	for _, n := range s.nodes {
		for _, arg := range n.Args {
			s.lastPass[arg] = pass
		}
		if n.Op == dataflow.Call {
			pass++
		}
	}
	return s
}

// gathersFirst moves to the front each gather that a step can make from the line alone, with what it needs.
// In a pass of their own the loads overlap, and no test waits for one.
func gathersFirst(nodes []*node) []*node {
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.Op == dataflow.Call }) {
		return nodes
	}
	ready, early := map[*node]bool{}, map[*node]bool{}
	for _, n := range nodes {
		ready[n] = n.Op != dataflow.Call && (n.Condition == nil || n.Condition == n.Condition.OfJob()) &&
			!slices.ContainsFunc(n.Args, func(arg *node) bool { return !arg.Uniform && !ready[arg] })
	}
	var first, rest []*node
	for _, n := range slices.Backward(nodes) {
		if moves := n.Op == dataflow.Gather && ready[n] && n.Need == n.Need.OfJob(); !moves && !early[n] {
			rest = append(rest, n)
			continue
		}
		first = append(first, n)
		for _, arg := range n.Args {
			early[arg] = true
		}
	}
	all := append(rest, first...)
	slices.Reverse(all)
	return all
}

// argumentOf returns the place of a call's vector, and whether it lies there already, as a part of the line.
func argumentOf(call *node) (_ dataflow.Path, lies bool) {
	var path dataflow.Path
	for i, store := range call.Args {
		source := store.Args[0]
		if i == 0 && source.Op == dataflow.Load {
			path = slices.Clip(source.Path[:len(source.Path)-1])
		}
		if source.Op != dataflow.Load || source.Path[0] != "line" || !slices.Equal(source.Path, append(path, i)) {
			return store.Path[:1], false
		}
	}
	return path, true
}

// earliest returns the first index at which a store can go.
func (s *schedule) earliest(store *node, isArgument bool) int {
	source := store.Args[0]
	isOld := func(n *node) bool { return n.Op == dataflow.Load && slices.Equal(n.Path, store.Path) }
	for i, n := range slices.Backward(s.nodes) {
		isNeededCall := n.Op == dataflow.Call && (isArgument || slices.Contains(source.Args, n))
		// Hand-written functions read the line for themselves.
		readsOld := n.Op == dataflow.Call && store.Path[0] == "line" || slices.ContainsFunc(n.Args, isOld)
		if n == source || isNeededCall || readsOld {
			return i + 1
		}
	}
	return 0
}
