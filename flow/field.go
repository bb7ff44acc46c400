package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// nodesPerTask is the share of a pass over all nodes that one goroutine takes at a time: 1 MB.
const nodesPerTask = 1 << 16

// A Field is one snapshot in memory, at 16 bytes a node. It is a [Source].
// Any number of goroutines may read it at once, while none calls Normalize or SetScalar.
type Field struct {
	header     Header
	nodes      []Node
	scalars    map[string][]float32
	normalized bool
	// finder gives the inverse of World on a grid with Points.
	finder func() func(r3.Vector) ([3]float64, bool)
}

// NewField returns a field with a copy of vectors, which holds u, v and w for each node, x fastest.
// On a Staggered grid it holds all four elements of each [Node].
func NewField(grid Grid, vectors []float32) (*Field, error) {
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	width := 3
	if grid.Staggered {
		width = 4
	}
	if want := width * grid.Box().Len(); len(vectors) != want {
		return nil, fmt.Errorf("a grid of %v nodes needs %d values, not %d", grid.Dims(), want, len(vectors))
	}
	f, err := emptyField(Header{Grid: grid})
	if err != nil {
		return nil, err
	}
	parallel.Each(0, len(f.nodes), nodesPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			copy(f.nodes[i][:width], vectors[width*i:])
		}
		grid.Prepare(f.nodes[from:to], false)
	})
	return f, nil
}

// Load reads the vectors of one snapshot of src into memory.
func Load(ctx context.Context, src Source, snapshot int) (*Field, error) {
	if src == nil {
		return nil, errors.New("there is no source to load")
	}
	header := src.Header()
	if err := header.Validate(); err != nil {
		return nil, err
	}
	box := header.Grid.Box()
	if err := header.CheckRead(snapshot, box, box.Len()); err != nil {
		return nil, err
	}
	f, err := emptyField(Header{
		Name: header.Name, Grid: header.Grid, Times: []float64{header.Time(snapshot)}, Refusal: header.Refusal,
		Units: header.Units,
	})
	if err != nil {
		return nil, err
	}
	if err := src.ReadVectors(ctx, snapshot, box, f.nodes); err != nil {
		return nil, err
	}
	f.prepare(false)
	return f, nil
}

func emptyField(header Header) (*Field, error) {
	nodes, err := hostmem.Make[Node](int64(header.Grid.Box().Len()))
	if err != nil {
		return nil, fmt.Errorf("a field of %v nodes does not fit: %w", header.Grid.Dims(), err)
	}
	return &Field{
		header: header, nodes: nodes, scalars: map[string][]float32{}, finder: sync.OnceValue(header.Grid.pointFinder),
	}, nil
}

func (f *Field) prepare(normalize bool) {
	parallel.Each(0, len(f.nodes), nodesPerTask, func(from, to int) {
		f.header.Grid.Prepare(f.nodes[from:to], normalize)
	})
}

// orZero makes a nil field act as a zero one: it has no nodes, and a header that is not valid.
func (f *Field) orZero() *Field {
	if f == nil {
		return &Field{}
	}
	return f
}

// Header describes the field.
func (f *Field) Header() Header { return f.orZero().header }

// Nodes returns the field's own memory, which must not be changed. Node (i, j, k) is at (k×ny + j)×nx + i.
func (f *Field) Nodes() []Node { return f.orZero().nodes }

// Normalize scales every vector to length 1, in place; a zero stays zero. Each node remembers its speed,
// so Sample and ReadVectors still give the true vectors, to within rounding. A second call does nothing.
// Nor does any on a Staggered grid, whose fluxes would no longer balance.
func (f *Field) Normalize() {
	if f != nil && !f.normalized && !f.header.Grid.Staggered {
		f.prepare(true)
		f.normalized = true
	}
}

// Normalized reports whether Normalize has scaled the vectors.
func (f *Field) Normalized() bool { return f.orZero().normalized }

// SetScalar adds a scalar with one value for each node, x fastest. The field keeps values and does not copy it.
func (f *Field) SetScalar(name string, values []float32) error {
	if f.Nodes() == nil {
		return errNoField
	}
	if len(values) != len(f.nodes) {
		return fmt.Errorf("the scalar %q has %d values for %d nodes", name, len(values), len(f.nodes))
	}
	f.scalars[name] = values
	f.header.Scalars = slices.Sorted(maps.Keys(f.scalars))
	return nil
}

// ReadVectors copies the true vectors in box to dst. The only snapshot is 0.
func (f *Field) ReadVectors(_ context.Context, snapshot int, box Box, dst []Node) error {
	if err := f.Header().CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	copyBox(dst, box, f.nodes, f.header.Grid.Box())
	if f.normalized {
		for i, node := range dst {
			dst[i] = Node{node[0] * node[3], node[1] * node[3], node[2] * node[3], 1}
		}
	}
	return nil
}

// ReadScalar copies the values in box of a scalar that SetScalar added.
func (f *Field) ReadScalar(_ context.Context, name string, snapshot int, box Box, dst []float32) error {
	values, ok := f.orZero().scalars[name]
	if !ok {
		return fmt.Errorf("the field has no scalar %q", name)
	}
	if err := f.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	copyBox(dst, box, values, f.header.Grid.Box())
	return nil
}

// Sample returns the true vector at a point, trilinear in float64, with no axis wrapping round.
// On a map its components are those that are stored. On a Staggered grid each is linear between two faces.
// It reports false more than a thousandth of a cell outside the domain, and where a node that is needed is missing.
func (f *Field) Sample(point r3.Vector) (r3.Vector, bool) {
	if f.Nodes() == nil {
		return r3.Vector{}, false
	}
	grid := f.header.Grid
	var cell [3]int
	var fraction [3]float64
	coords, inside := grid.coords(point), true
	if grid.Points != nil {
		coords, inside = f.finder()(point)
	}
	for a, x := range coords {
		axis := grid.Axes[a]
		if axis.N == 1 {
			continue
		}
		if math.IsNaN(x) || !inside {
			return r3.Vector{}, false
		}
		cell[a], fraction[a] = axis.locate(x)
		if !axis.Bounds().Expanded(math.Abs(axis.Width(cell[a])) / 1000).Contains(x) {
			return r3.Vector{}, false
		}
	}
	if grid.Staggered {
		return f.sampleCells(cell, fraction)
	}
	var sum r3.Vector
	for corner := range 8 {
		weight, at := 1.0, cell
		for a := range at {
			at[a] += corner >> a & 1
			weight *= [2]float64{1 - fraction[a], fraction[a]}[corner>>a&1]
		}
		if weight > 0 {
			node := f.nodes[grid.Box().Index(at[0], at[1], at[2])]
			vector := r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}
			sum = sum.Add(exact.Scale(vector, weight*float64(node[3])))
		}
	}
	if math.IsNaN(sum.X) {
		return r3.Vector{}, false
	}
	return sum, true
}
