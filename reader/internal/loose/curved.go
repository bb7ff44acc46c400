package loose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Meshgrids that follow no single index make a curvilinear grid. Each first stands for an index, as if it followed
// that, so that the array is laid out as any other. Curve then puts the nodes where the values say.

// bend gives each crooked meshgrid one of the indices that are left, which are taken in this order.
func (p *Placement) bend(crooked []Candidate, order []int) error {
	if slices.ContainsFunc(crooked, func(c Candidate) bool { return c.Degrees }) {
		return dataset.Unsupported("in its coordinates %s, the values do not follow one index; "+
			"a curvilinear grid of longitudes and latitudes is not supported without -coords lonlat", namesOf(crooked))
	}
	free := slices.DeleteFunc(slices.Clone(order), func(i int) bool {
		return p.AxisOf(i) != None ||
			!slices.ContainsFunc(crooked, func(c Candidate) bool { return slices.Contains(c.Indices, i) })
	})
	if len(free) > 3 {
		return dataset.Unsupported("its coordinates %s have %d indices; a grid that moves is not supported",
			namesOf(crooked), len(free))
	}
	for n, c := range crooked {
		if len(crooked) < len(free) {
			n = min(c.Axis, len(free)-1)
		}
		line := Line{From: c.Meshgrid, Nodes: flow.Axis{N: 1, Spacing: 1}, Index: None}
		if n < len(free) && p.AxisOf(free[n]) == None {
			line.Index, line.Nodes.N = free[n], p.shape[free[n]]
		} else if c.mayBeRelief() {
			continue
		}
		p.Lines[c.Axis], p.crooked = line, append(p.crooked, c)
	}
	return nil
}

func namesOf(candidates []Candidate) string {
	var names []string
	for _, c := range candidates {
		names = append(names, c.Name)
	}
	return strings.Join(names, " and ")
}

// Curved reports whether the meshgrids make a curvilinear grid.
func (p Placement) Curved() bool { return p.crooked != nil }

// Curve makes the grid of an array curvilinear, if the meshgrids are. The array has been placed by Lines and lists,
// and axes has the grid's axis for each of its indices, or any other number where that is none of space.
func (p Placement) Curve(array *dataset.Array, axes []int, blocks *dataset.Blocks) {
	if !p.Curved() || array.Unsupported != nil {
		return
	}
	block, err := p.block(array.Grid, axes, blocks)
	if err == nil {
		err = block.Place(array)
	}
	if err != nil {
		array.Unsupported = fmt.Errorf("in its coordinates %s, %w", namesOf(p.crooked), err)
	}
	if array.Unplaced != "" { // which -origin and -spacing cannot settle here
		array.Warnings = append(array.Warnings, array.Unplaced+", so the nodes may be misplaced")
		array.Unplaced = ""
	}
}

// block returns the points, which the arrays of a file share.
func (p Placement) block(grid flow.Grid, axes []int, blocks *dataset.Blocks) (*dataset.Block, error) {
	key, first := fmt.Sprint(grid.Axes), p.crooked[0]
	var coordinates [3]*coordinate
	for _, c := range p.chosen {
		// One that the grid's axis has not been made of is the ground, beside a list of heights.
		if line := p.Lines[c.Axis]; line.From != nil && line.Nodes.N == grid.Axes[c.Axis].N {
			coordinates[c.Axis] = newCoordinate(c, axes, grid.Dims())
			key += fmt.Sprint(c.Name, coordinates[c.Axis].hops)
		}
	}
	if block := first.blocks[key]; block != nil {
		return block, nil
	}
	dims := grid.Dims()
	points, err := hostmem.Make[r3.Vector](int64(min(float64(dims[0])*float64(dims[1])*float64(dims[2]), 1<<56)))
	if err != nil {
		return nil, err
	}
	values := hostmem.View[float64](hostmem.Bytes(points))
	for a, c := range coordinates {
		if err := c.fill(values[a:], grid, a); err != nil {
			return nil, err
		}
	}
	block, err := blocks.Of(dims, points, first.Stored)
	if err != nil {
		return nil, err
	}
	if first.blocks == nil {
		first.blocks = map[string]*dataset.Block{}
	}
	first.blocks[key] = block
	return block, nil
}

// A coordinate is a meshgrid as it lies on a grid.
type coordinate struct {
	*Meshgrid
	// hops has how far apart the values of neighbouring nodes are stored, along each axis of the grid.
	hops [3]int
	// repeats has the same and the length of each other index, such as time, along which the values must not change.
	repeats [][2]int
	size    int64
}

func newCoordinate(c Candidate, axes []int, dims [3]int) *coordinate {
	on, own := &coordinate{Meshgrid: c.Meshgrid, size: 1}, long(c.Shape)
	for n := range own {
		if !c.Fortran {
			n = len(own) - 1 - n
		}
		length := c.Shape[own[n]]
		if a := axes[c.Indices[n]]; a >= 0 && a < 3 && dims[a] == length {
			on.hops[a] = int(on.size)
		} else {
			on.repeats = append(on.repeats, [2]int{int(on.size), length})
		}
		on.size = int64(min(float64(on.size)*float64(length), 1<<56))
	}
	return on
}

// fill sets every third value to coordinate a of a node. A nil coordinate takes those of the grid's axis.
func (c *coordinate) fill(values []float64, grid flow.Grid, a int) error {
	at := func(node [3]int) float64 { return grid.Axes[a].At(node[a]) }
	if c != nil {
		stored, err := c.values()
		if err != nil {
			return err
		}
		at = func(node [3]int) float64 { return stored[node[0]*c.hops[0]+node[1]*c.hops[1]+node[2]*c.hops[2]] }
	}
	to := 0
	curvilinear.Each(grid.Dims(), func(node [3]int) bool {
		values[to] = at(node)
		to += 3
		return true
	})
	return nil
}

func (c *coordinate) values() ([]float64, error) {
	stored, err := hostmem.Make[float64](c.size)
	if err != nil {
		return nil, err
	}
	stored = stored[:0]
	if err := c.Read(func(value float64) bool { stored = append(stored, value); return true }); err != nil {
		return nil, err
	}
	for _, repeat := range c.repeats {
		for i, value := range stored {
			if hop := repeat[0]; i/hop%repeat[1] > 0 && value != stored[i-hop] {
				return nil, dataset.Unsupported("%s changes along an index that is none of space; "+
					"a grid that moves is not supported", c.Name)
			}
		}
	}
	return stored, nil
}
