package loose

import (
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A Meshgrid is an array of several indices that may give one coordinate of every node. It is read once
// to see which index it follows, and once more if it follows none.
type Meshgrid struct {
	Name  string
	Axis  int
	Shape []int
	// Fortran says that the first index is stored fastest.
	Fortran bool
	Stored  dataset.Kind
	// Degrees says that the values are angles, which make no Cartesian points.
	Degrees bool
	// Read yields the values in the order in which they are stored, until yield returns false.
	Read func(yield func(float64) bool) error

	read, straight bool
	nodes          flow.Axis
	index          int // the one that the values follow, or None if they are all the same
	err            error
	blocks         map[string]*dataset.Block // of the curvilinear grids that it is the first coordinate of
	monotonicAlong map[int]bool
}

// A Candidate is a meshgrid that may belong to an array.
type Candidate struct {
	*Meshgrid
	// Indices has the array's index for each of the meshgrid's long ones. If it is nil, the shapes tell.
	Indices []int
	// Sure says that it cannot be some other quantity with the name of an axis, such as a mass fraction Y.
	Sure bool
	// Columns is set if it may hold heights over a terrain, and has the axis of each of its long indices, or None.
	Columns []int
}

// A Line is the coordinates that a meshgrid gives to one axis.
type Line struct {
	// From is nil if no meshgrid gives any.
	From  *Meshgrid
	Nodes flow.Axis
	// Index is the array's index that runs along the axis, or None if all nodes have the same coordinate.
	Index int
}

// A Placement is what meshgrids say about an array.
type Placement struct {
	Lines [3]Line
	// unused says for each axis why a meshgrid is not used, and doubt what else may be wrong.
	unused [3]string
	doubt  string
	// shape is the array's. Of the meshgrids that are chosen for it, the crooked ones make its grid curvilinear.
	shape           []int
	chosen, crooked []Candidate
	// listed has the axes of the indices where lists stand beside heights.
	listed map[int]int
}

// AxisOf returns the axis along which an index is known to run, or None.
func (p Placement) AxisOf(index int) int {
	if axis, ok := p.listed[index]; ok {
		return axis
	}
	return slices.IndexFunc(p.Lines[:], func(l Line) bool { return l.From != nil && l.Index == index })
}

// Settles reports whether any index is known to run along an axis.
func (p Placement) Settles() bool {
	return slices.ContainsFunc(p.Lines[:], func(l Line) bool { return l.From != nil && l.Index != None })
}

// Overruled returns a warning if meshgrids have put the spatial indices in another order than the user's axes.
func (p Placement) Overruled(axes string, order []int) []string {
	order = slices.Clone(order)
	if axes == "zyx" {
		slices.Reverse(order)
	}
	if axes == "" || !p.Settles() || slices.IsSorted(order) {
		return nil
	}
	return []string{"-axes " + axes + " is ignored: the arrays of coordinates show another order of the indices"}
}

// Doubt says why a grid may be misplaced, if these axes are left with their indices as coordinates.
// The hint, if any, names something in the file such as "spacing".
func (p Placement) Doubt(bare [3]bool, hint string) string {
	for a, why := range p.unused {
		if bare[a] && why != "" {
			return why
		}
	}
	switch a := slices.Index(bare[:], true); {
	case p.doubt != "" || a < 0:
		return p.doubt
	case p.Settles():
		return fmt.Sprintf("no array gives the %c coordinates", "xyz"[a])
	case hint != "":
		return fmt.Sprintf("%q is not used to place the grid", hint)
	}
	return ""
}

// Place finds the index of an array that each meshgrid follows. Of the candidates for one axis the first that fits
// counts. Order lists the indices that may become x, y and z of a curvilinear grid, in that order.
func Place(shape []int, candidates []Candidate, order []int) (p Placement, err error) {
	chosen := p.choose(shape, candidates)
	p.shape, p.chosen = shape, chosen
	var crooked []Candidate
	for _, c := range chosen {
		if err := c.follow(); err != nil {
			return p, err
		}
		line := Line{c.Meshgrid, c.nodes, None}
		if c.index != None {
			line.Index = c.Indices[slices.Index(long(c.Shape), c.index)]
		}
		switch {
		case !c.straight || line.Index != None && p.AxisOf(line.Index) != None:
			crooked = append(crooked, c)
		case line.Index != None || !c.mayBeRelief():
			p.Lines[c.Axis] = line
		}
	}
	if len(chosen) == 1 && crooked != nil {
		if err = p.overTerrain(crooked[0]); err != nil || p.Curved() {
			return p, err
		}
	}
	for _, c := range crooked {
		why := fmt.Sprintf("%s does not follow one index, and is not taken as coordinates", c.Name)
		switch needed := slices.ContainsFunc(c.Indices, func(i int) bool { return p.AxisOf(i) == None }); {
		case c.Sure || needed && len(chosen) > 1:
			err = p.bend(crooked, order)
			return p, err
		case needed:
			p.unused[c.Axis] = why
		case !c.mayBeRelief():
			p.doubt = why
		}
	}
	return p, nil
}

// mayBeRelief reports whether the name also suits the depth of the sea floor, or the height of the ground.
func (m *Meshgrid) mayBeRelief() bool { return m.Axis == dataset.Z && !letterZ.MatchString(m.Name) }

// choose returns at most one candidate for each axis, with its indices.
func (p *Placement) choose(shape []int, candidates []Candidate) (chosen []Candidate) {
	for axis := range p.Lines {
		for _, c := range candidates {
			if c.Axis != axis {
				continue
			}
			if c.Indices == nil {
				c.Indices = p.align(shape, c.Meshgrid, candidates)
			}
			if c.Indices != nil {
				chosen = append(chosen, c)
				break
			}
		}
	}
	return chosen
}

// align finds the meshgrid's long indices as a run among those of shape. It returns nil for a mere list.
func (p *Placement) align(shape []int, m *Meshgrid, all []Candidate) []int {
	block := m.block(all)
	own, theirs := long(block), long(shape)
	if len(own) < 2 && ListLength(m.Shape) > 0 {
		return nil
	}
	var runs [][]int
	for start := len(theirs) - len(own); start >= 0; start-- {
		run := theirs[start:][:len(own)]
		if slices.EqualFunc(run, own, func(i, j int) bool { return shape[i] == block[j] }) {
			runs = append(runs, run)
		}
	}
	switch {
	case runs == nil && ListLength(m.Shape) == 0:
		p.unused[m.Axis] = fmt.Sprintf("%s has the shape %v, which does not fit %v, and is not taken as coordinates",
			m.Name, m.Shape, shape)
		fallthrough
	case runs == nil:
		return nil
	case len(runs) > 1:
		p.doubt = fmt.Sprintf("%s fits the shape %v in several ways, and is taken to span its last indices",
			m.Name, shape)
	}
	indices := []int{}
	for _, i := range long(m.Shape) {
		indices = append(indices, runs[0][slices.Index(own, i)])
	}
	return indices
}

// block returns the shape that a sparse meshgrid stands for: (m, n) for (1, n) beside (m, 1).
func (m *Meshgrid) block(all []Candidate) []int {
	block := slices.Clone(m.Shape)
	for _, other := range all {
		if len(other.Shape) == len(block) && ListLength(m.Shape) > 0 && ListLength(other.Shape) > 0 {
			for _, i := range long(other.Shape) {
				if block[i] == 1 {
					block[i] = other.Shape[i]
				}
			}
		}
	}
	return block
}
