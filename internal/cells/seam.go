package cells

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
)

// A seam is the first and the last face along an axis that wraps, as far as they lie in a box that has been read.
type seam struct {
	axis, last int
	box        flow.Box
	nodes      []flow.Node
	// read gives other nodes.
	read func(flow.Box, []flow.Node) error
}

func (s seam) holds(i int) bool { return s.box.Min[s.axis] <= i && i < s.box.Max[s.axis] }

// each calls visit for the nodes of the box that have the number i along the axis, if any, and counts them.
func (s seam) each(i int, visit func(n int, node *flow.Node)) {
	dims := s.box.Dims()
	stride := [3]int{1, dims[0], dims[0] * dims[1]}[s.axis]
	for n := 0; s.holds(i) && n < len(s.nodes)/dims[s.axis]; n++ {
		visit(n, &s.nodes[(n/stride*dims[s.axis]+i-s.box.Min[s.axis])*stride+n%stride])
	}
}

// plane returns a copy of the nodes that each would visit if the box held them.
func (s seam) plane(i int) ([]flow.Node, error) {
	box := s.box
	box.Min[s.axis], box.Max[s.axis] = i, i+1
	nodes := make([]flow.Node, box.Len())
	if !s.holds(i) {
		return nodes, s.read(box, nodes)
	}
	s.each(i, func(n int, node *flow.Node) { nodes[n] = *node })
	return nodes, nil
}

// blend gives a seam that cuts a cell the flux that the whole cell has there.
func (s seam) blend(cut float32) error {
	if !s.holds(0) && !s.holds(s.last) {
		return nil
	}
	before, err := s.plane(s.last - 1)
	if err != nil {
		return err
	}
	after, err := s.plane(1)
	for _, end := range [2]int{0, s.last} {
		s.each(end, func(n int, node *flow.Node) {
			from, to := before[n][s.axis], after[n][s.axis]
			if isMissing(&after[n]) {
				to = 0
			}
			node[s.axis] = from + float32(cut*(to-from))
		})
	}
	return err
}

// close takes the flux off the first faces that lie beside a solid across the seam.
func (s seam) close() error {
	if !s.holds(0) {
		return nil
	}
	beside, err := s.plane(s.last - 1)
	s.each(0, func(n int, node *flow.Node) {
		if (isMissing(&beside[n]) || !(beside[n][3] > 0)) && !isMissing(node) {
			node[s.axis] = 0
		}
	})
	return err
}

// Joined returns a staggered source whose solids close the faces across the seams of these periods too.
func Joined(src flow.Source, periods [3]Period) flow.Source { return joined{src, periods} }

type joined struct {
	flow.Source
	periods [3]Period
}

func (j joined) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	read := func(box flow.Box, dst []flow.Node) error { return j.Source.ReadVectors(ctx, snapshot, box, dst) }
	err := read(box, dst)
	for a, period := range j.periods {
		if err == nil && period.N > 0 {
			err = seam{a, period.N - 1, box, dst, read}.close()
		}
	}
	return err
}
