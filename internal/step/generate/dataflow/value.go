package dataflow

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
)

// A value is a *Node, an aggregate, a pointer or a table. None is ever changed.
type value any

type (
	// An aggregate is the fields of a struct, or the elements of an array.
	aggregate []value
	// A pointer leads to a part of a variable.
	pointer struct {
		variable local
		indices  []int
	}
	// A table is a slice of the job.
	table struct {
		path    Path
		element types.Type
	}
	// A local is one variable of one call. They count up from 1 as they are declared.
	local int
)

// A memory has the value of each variable.
type memory map[local]value

func (p pointer) to(index int) pointer {
	return pointer{p.variable, append(slices.Clone(p.indices), index)}
}

func (m memory) read(p pointer) value {
	v := m[p.variable]
	for _, index := range p.indices {
		v = v.(aggregate)[index]
	}
	return v
}

func (m memory) write(p pointer, v value) { m[p.variable] = replaced(m[p.variable], p.indices, v) }

func replaced(whole value, indices []int, part value) value {
	if len(indices) == 0 {
		return part
	}
	parts := slices.Clone(whole.(aggregate))
	parts[indices[0]] = replaced(parts[indices[0]], indices[1:], part)
	return parts
}

// merge returns yes where a truth holds, and no elsewhere.
func (g *graph) merge(truth *Node, yes, no value) value {
	switch yes := yes.(type) {
	case *Node:
		return g.choose(truth, yes, no.(*Node))
	case aggregate:
		if no := no.(aggregate); len(yes) > 0 && &yes[0] != &no[0] {
			parts := make(aggregate, len(yes))
			for i := range parts {
				parts[i] = g.merge(truth, yes[i], no[i])
			}
			return parts
		}
	case pointer:
		if no := no.(pointer); yes.variable != no.variable || !slices.Equal(yes.indices, no.indices) {
			g.refuse("a pointer that depends on a condition")
		}
	case table:
		if yes.path.String() != no.(table).path.String() {
			g.refuse("a slice that depends on a condition")
		}
	}
	return yes
}

// mergeMemories merges the variables that both have, in the order in which they were declared.
func (g *graph) mergeMemories(truth *Node, yes, no memory) memory {
	merged := memory{}
	for _, variable := range slices.Sorted(maps.Keys(yes)) {
		if other, both := no[variable]; both {
			merged[variable] = g.merge(truth, yes[variable], other)
		}
	}
	return merged
}

// A leaf is one number within a value.
type leaf struct {
	path Path
	kind types.BasicKind
	// offset is its distance in bytes from the value's start.
	offset int
}

// build returns a value of a type, made of the nodes that number gives.
func (g *graph) build(t types.Type, at leaf, number func(leaf) *Node) value {
	var parts aggregate
	switch t := t.Underlying().(type) {
	case *types.Basic:
		at.kind = t.Kind()
		return number(at)
	case *types.Slice:
		return table{at.path, t.Elem()}
	case *types.Array:
		for i := range int(t.Len()) {
			element := leaf{path: at.path.with(i), offset: at.offset + i*int(sizes.Sizeof(t.Elem()))}
			parts = append(parts, g.build(t.Elem(), element, number))
		}
	case *types.Struct:
		for i, offset := range sizes.Offsetsof(slices.Collect(t.Fields())) {
			field := leaf{path: at.path.with(t.Field(i).Name()), offset: at.offset + int(offset)}
			parts = append(parts, g.build(t.Field(i).Type(), field, number))
		}
	default:
		g.refuse("the type " + t.String())
	}
	return parts
}

func (g *graph) zeroOf(t types.Type) value {
	return g.build(t, leaf{}, func(l leaf) *Node { return g.zero(l.kind) })
}

// nodesOf lists the numbers of a value, in the order of build.
func nodesOf(v value) (nodes []*Node) {
	if n, ok := v.(*Node); ok {
		return []*Node{n}
	}
	for _, part := range v.(aggregate) {
		nodes = append(nodes, nodesOf(part)...)
	}
	return nodes
}

// element reads a table. Lanes that need no element may have any index, so that is clamped.
func (g *graph) element(t table, index *Node) value {
	if index.Kind != types.Int32 {
		g.refuse("an index of a slice that is no int32")
	}
	start := g.node(Node{Op: Field, Kind: types.Uintptr, Text: fmt.Sprintf("tableAddress(%v)", t.path)})
	last := g.node(Node{Op: Field, Kind: types.Uint32, Text: fmt.Sprintf("max(len(%v)-1, 0)", t.path)})
	index = g.op(Min, types.Uint32, g.convert(types.Uint32, index), last)
	scale := int(sizes.Sizeof(t.element))
	if scale != 4 && scale != 8 {
		index, scale = g.op("*", types.Uint32, index, g.integer(types.Uint32, scale/4)), 4
	}
	return g.build(t.element, leaf{}, func(l leaf) *Node {
		if sizes.Sizeof(types.Typ[l.kind]) < 4 {
			g.refuse("a slice with numbers of under 32 bits")
		}
		return g.node(Node{Op: Gather, Kind: l.kind, Args: []*Node{start, index}, Scale: scale, Offset: l.offset})
	})
}
