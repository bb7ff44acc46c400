package ftle

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

const (
	linesPerRound = 1 << 18 // lines taken in before exponents are computed
	nodesPerTask  = 1 << 11 // nodes that a goroutine takes at a time
)

// A FlowMap turns the ends of a lattice's lines into exponents as they arrive. A slab is the nodes that share
// an index along the last axis that is not flat; its exponents are computed once the next slab is complete.
type FlowMap struct {
	dims, resultDims [3]int
	time             float64
	threads          int
	metric           metric
	seeds            flow.Grid
	curved           bool           // the way to a neighbour differs from node to node
	stencils         [3][]stencil   // nil for an axis that takes no part
	places           [3][]r3.Vector // a seed lies at the sum of its three places, unless the seeds have Points

	// A move is how far a line got from its seed, or NaN if it did not last.
	// Unlike ends, moves repeat along a periodic axis.
	slab   int
	head   []r3.Vector // the moves of the first two slabs, which are neighbours of the last
	recent []r3.Vector // later moves, in a ring whose size is a power of two

	added, done int
	values      []float32
	missing     atomic.Int64
	// causes has one for each value. It is written only for lines that did not last.
	causes []backdrop.Cause
	schema *flow.Schema
}

// bufferSizes returns the number of moves in a slab, and in the ring of recent ones.
func (l *Lattice) bufferSizes() (slab, ring int) {
	count := 1
	for _, n := range l.Seeds.Dims() {
		if n > 1 {
			slab = count
		}
		count *= n
	}
	return slab, 1 << bits.Len(uint(min(3*slab+linesPerRound, count-2*slab)))
}

// Bytes returns what a FlowMap of the lattice takes.
func (l *Lattice) Bytes() int64 {
	slab, ring := l.bufferSizes()
	return 5*int64(l.Result.Box().Len()) + 24*int64(2*slab+ring)
}

// NewFlowMap returns an empty map for lines that last so long.
func NewFlowMap(l *Lattice, time float64, threads int) (m *FlowMap, err error) {
	slab, ring := l.bufferSizes()
	m = &FlowMap{
		dims: l.Seeds.Dims(), resultDims: l.Result.Dims(), time: time, threads: threads,
		metric: newMetric(l.system), seeds: l.Seeds, curved: l.system.Curved || l.Seeds.Points != nil, slab: slab,
	}
	count := 1
	for a, axis := range l.Seeds.Axes {
		if axis.N > 1 && !axis.NoLength {
			m.stencils[a] = l.stencils(a, count)
		}
		count *= axis.N
		m.places[a] = make([]r3.Vector, axis.N)
		for i := range axis.N {
			m.places[a][i] = exact.Scale(l.system.Axes[a].Direction, axis.At(i))
			if a == 0 {
				m.places[a][i] = m.places[a][i].Add(l.Seeds.Offset)
			}
		}
	}
	m.done = m.slab
	if m.values, err = hostmem.Make[float32](int64(l.Result.Box().Len())); err != nil {
		return nil, err
	}
	m.causes = make([]backdrop.Cause, len(m.values))
	if m.head, err = hostmem.Make[r3.Vector](int64(2 * m.slab)); err != nil {
		return nil, err
	}
	if m.recent, err = hostmem.Make[r3.Vector](int64(ring)); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *FlowMap) move(seed int) *r3.Vector {
	if seed < len(m.head) {
		return &m.head[seed]
	}
	return &m.recent[seed&(len(m.recent)-1)]
}

func (m *FlowMap) node(seed int) [3]int {
	row := seed / m.dims[0]
	return [3]int{seed % m.dims[0], row % m.dims[1], row / m.dims[1]}
}

func (m *FlowMap) advance(node *[3]int) {
	if node[0]++; node[0] == m.dims[0] {
		node[0] = 0
		if node[1]++; node[1] == m.dims[1] {
			node[1] = 0
			node[2]++
		}
	}
}

func (m *FlowMap) place(node *[3]int) r3.Vector {
	if m.seeds.Points != nil {
		return m.seeds.Position(node[0], node[1], node[2])
	}
	return m.places[0][node[0]].Add(m.places[1][node[1]]).Add(m.places[2][node[2]])
}

// Add takes the next lines, in seed order and with none left out.
func (m *FlowMap) Add(lines *flow.Lines) error {
	total := m.dims[0] * m.dims[1] * m.dims[2]
	switch count := lines.Len(); {
	case count > total-m.added:
		return fmt.Errorf("the FTLE has %d seeds, but got %d lines", total, m.added+count)
	case len(lines.Ends) != count || len(lines.Points.F64) != 3*count:
		return fmt.Errorf("the FTLE needs one float64 end point for each of %d lines", count)
	}
	m.schema = lines.Schema
	for first := 0; first < lines.Len(); first += linesPerRound {
		count := min(linesPerRound, lines.Len()-first)
		err := parallel.For(context.Background(), m.threads, count, nodesPerTask, func(from, to int) error {
			return m.store(lines, first+from, first+to, m.added+from)
		})
		if err != nil {
			return err
		}
		m.added += count
		if ready := (m.added/m.slab - 1) * m.slab; ready > m.done {
			m.compute(m.done, ready)
			m.done = ready
		}
		if m.added == total {
			m.compute(m.done, total)
			m.compute(0, m.slab)
		}
	}
	return nil
}

// store keeps the moves of some lines, the first of which belongs to this seed.
func (m *FlowMap) store(lines *flow.Lines, from, to, seed int) error {
	side := 1
	if lines.Schema.Direction == flow.Backward {
		side = 0
	}
	node := m.node(seed)
	for line := from; line < to; line++ {
		switch end := &lines.Ends[line][side]; {
		case lines.IDs[line] != int64(seed):
			return fmt.Errorf("the FTLE needs every seed's line in order, but got %d in place of %d",
				lines.IDs[line], seed)
		case end.Stop == flow.StopSteps:
			return fmt.Errorf("the limit of %d steps ends the FTLE's lines before the time %g has passed; "+
				"raise it, or take longer steps", end.Steps, m.time)
		case end.Stop == flow.StopTime || end.Stop == flow.StopStagnant:
			p := lines.Points.F64[3*line:][:3]
			*m.move(seed) = m.metric.measure(r3.Vector{X: p[0], Y: p[1], Z: p[2]}.Sub(m.place(&node)))
		default:
			*m.move(seed) = r3.Vector{X: math.NaN()}
			if at, ok := m.resultIndex(&node); ok {
				m.causes[at] = backdrop.CauseOf(&lines.Ends[line])
			}
		}
		m.advance(&node)
		seed++
	}
	return nil
}

// compute finds the exponents of the seeds from first up to end.
func (m *FlowMap) compute(first, end int) {
	parallel.Each(m.threads, end-first, nodesPerTask, func(from, to int) {
		var missing int64
		node := m.node(first + from)
		for seed := first + from; seed < first+to; seed++ {
			if at, ok := m.resultIndex(&node); ok {
				m.values[at] = m.exponent(seed, &node)
				if math.IsNaN(float64(m.values[at])) {
					missing++
				}
			}
			m.advance(&node)
		}
		m.missing.Add(missing)
	})
}

// resultIndex reports false for the seeds on either side of a slice.
func (m *FlowMap) resultIndex(node *[3]int) (at int, ok bool) {
	for a := 2; a >= 0; a-- {
		if m.resultDims[a] == m.dims[a] {
			at = at*m.dims[a] + node[a]
		} else if node[a] != 1 {
			return 0, false
		}
	}
	return at, true
}

func (m *FlowMap) exponent(seed int, node *[3]int) float32 {
	move := *m.move(seed)
	if math.IsNaN(move.X) {
		return noExponent
	}
	var starts, ends [3]r3.Vector // the derivatives of a line's seed and end along each axis
	for a := range m.stencils {
		if m.stencils[a] == nil {
			continue
		}
		s := &m.stencils[a][node[a]]
		back, on := *m.move(seed + s.offsets[0]), *m.move(seed + s.offsets[1])
		backWeight, onWeight := s.weights[0], s.weights[1]
		hasBack, hasOn := s.offsets[0] != 0 && !math.IsNaN(back.X), s.offsets[1] != 0 && !math.IsNaN(on.X)
		switch {
		case !hasBack && !hasOn:
			return noExponent
		case !hasBack:
			back, backWeight, onWeight = move, 0, 1/s.reaches[1]
		case !hasOn:
			on, backWeight, onWeight = move, 1/s.reaches[0], 0
		}
		if m.curved {
			starts[a], ends[a] = m.curvedSlopes(node, a, move, [2]float64{backWeight, onWeight}, [2]r3.Vector{back, on})
		} else {
			behind, ahead := exact.Scale(back.Sub(move), backWeight), exact.Scale(on.Sub(move), onWeight)
			ends[a] = m.metric.axes[a].Add(behind).Add(ahead)
		}
	}
	frame := &m.metric.frame
	if m.curved {
		if m.degenerate(node, &starts) {
			return noExponent
		}
		local := newOrthoFrame(starts, [3]bool{m.stencils[0] != nil, m.stencils[1] != nil, m.stencils[2] != nil})
		frame = &local
	}
	squared := frame.greatestStretchSquared(&ends)
	if !(squared > 0 && squared <= math.MaxFloat64) { // where all neighbours fell onto one point
		return noExponent
	}
	return float32(exact.Log(squared) / (2 * m.time))
}

var noExponent = float32(math.NaN())

// Result returns the exponents and the number of NaNs among them. They are complete once every seed is Added.
func (m *FlowMap) Result() (values []float32, missing int64) { return m.values, m.missing.Load() }

// Backdrop says why the nodes of the Result, which lie on this grid, have no value.
func (m *FlowMap) Backdrop(grid flow.Grid) flow.Backdrop {
	if m.missing.Load() == 0 {
		return backdrop.OfNodes(grid, nil, m.schema, m.time)
	}
	return backdrop.OfNodes(grid, m.causes, m.schema, m.time)
}

// Added returns the number of lines that the map has taken.
func (m *FlowMap) Added() int { return m.added }
