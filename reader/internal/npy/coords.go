package npy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// coordinates are what an archive holds that may place its arrays. The zero value places nothing.
type coordinates struct {
	polar     loose.Polar
	lists     [3][]list
	meshgrids []loose.Candidate
	// times is the length of a list of times, and geometry names an entry such as "spacing".
	times    int
	geometry string
}

// A list is the coordinates along one axis.
type list struct {
	name  string
	nodes flow.Axis
}

func findPolar(entries []entry, hints dataset.Hints) loose.Polar {
	var ranked []loose.Entry
	var names, largest []string
	var shape []int
	lengths, most := map[string]int{}, int64(0)
	for _, e := range entries {
		ranked, names = append(ranked, loose.EntryOf(e.name, e.Shape)), append(names, e.name)
		lengths[e.name] = loose.ListLength(e.Shape)
		if len(e.Shape) > 1 && e.Bytes > most {
			shape, most = e.Shape, e.Bytes
		}
	}
	for _, e := range entries {
		if slices.Equal(e.Shape, shape) {
			largest = append(largest, e.name)
		}
	}
	if polar := loose.FindPolar(ranked, names, hints); !polar.Strays(shape, largest, lengths, hints) {
		return polar
	}
	return nil
}

func findCoordinates(entries []entry, hints dataset.Hints) (c coordinates, err error) {
	c.polar = findPolar(entries, hints)
	for _, e := range entries {
		axis, length := c.polar.Axis(e.name), loose.ListLength(e.Shape)
		switch {
		case axis != loose.None && c.polar != nil && len(e.Shape) == 0:
			length = 1 // where a slice was taken
		case axis != loose.None:
		case loose.TimeName.MatchString(e.name):
			c.times = max(c.times, length)
		case loose.GeometryName.MatchString(e.name):
			c.geometry = e.name
		}
		if axis == loose.None || e.Bytes == 0 {
			continue
		}
		if len(e.Shape) > 1 {
			c.meshgrids = append(c.meshgrids, loose.Candidate{Meshgrid: &loose.Meshgrid{
				Name: e.name, Axis: axis, Shape: e.Shape, Fortran: e.Fortran, Stored: e.Element.Kind, Read: e.each,
				Degrees: loose.InDegrees(e.name) && hints.Coords != "lonlat",
			}})
		}
		if length > 0 && length <= flow.MaxAxisNodes {
			values := slices.Collect(func(yield func(float64) bool) { err = e.each(yield) })
			if err != nil {
				return c, err
			}
			c.lists[axis] = append(c.lists[axis], list{e.name, dataset.AxisOf(values, e.Element.Kind)})
		}
	}
	for _, lists := range c.lists { // x before xc
		slices.SortStableFunc(lists, func(a, b list) int { return len(a.name) - len(b.name) })
	}
	c.offerHeights(hints.Axes)
	return c, nil
}

// each yields the entry's values in the order in which they are stored.
func (e entry) each(yield func(float64) bool) error {
	enough := errors.New("enough")
	err := e.verified(func(data io.Reader) error {
		buffer := make([]byte, 1<<15)
		for left := e.Bytes; left > 0; left -= int64(len(buffer)) {
			buffer = buffer[:min(left, int64(len(buffer)))]
			if _, err := io.ReadFull(data, buffer); err != nil {
				return err
			}
			for _, value := range e.Element.Values(buffer) {
				if !yield(value) {
					return enough
				}
			}
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

// offerHeights marks the meshgrids that may be the z of a terrain, where lists give x and y.
func (c coordinates) offerHeights(axes string) {
	x, y := c.list(dataset.X, 0), c.list(dataset.Y, 0)
	if c.polar != nil || c.lists[dataset.Z] != nil || loose.InDegrees(x.name) || loose.InDegrees(y.name) {
		return
	}
	for i, m := range c.meshgrids {
		if loose.MayBeHeights(m.Name, m.Shape) {
			c.meshgrids[i].Columns = loose.BesideLists(m.Shape, x.nodes.N, y.nodes.N, axes, "xyz")
		}
	}
}

// list returns an axis's list with so many coordinates, or else one more, or else its first, or else nothing.
func (c coordinates) list(axis, length int) list {
	at := slices.IndexFunc(c.lists[axis], func(l list) bool { return l.nodes.N == length })
	if at < 0 && length > 1 {
		at = slices.IndexFunc(c.lists[axis], func(l list) bool { return l.nodes.N == length+1 })
	}
	return append(slices.Clip(c.lists[axis]), list{})[max(at, 0)]
}

// A placer places one array.
type placer struct {
	coordinates
	loose.Placement
	axes   string // the user's order, if any
	set    *dataset.Dataset
	blocks *dataset.Blocks
}

func (p placer) notef(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.set.Notes, text) {
		p.set.Notes = append(p.set.Notes, text)
	}
}

// order returns the axis of each of these indices of shape.
func (p placer) order(shape, indices []int) []int {
	usual := usualOrder(len(indices), p.axes)
	if !p.Settles() {
		var lengths []int
		for _, i := range indices {
			lengths = append(lengths, shape[i])
		}
		order := p.fitLists(lengths, usual, 0)
		if order == nil {
			order = p.fitLists(lengths, usual, 1)
		}
		if order != nil && !slices.Equal(order, usual) {
			p.notef("the lengths of the coordinates settle the order of the indices")
			return order
		}
		p.notef("%s", indexNote(p.axes))
		return usual
	}
	order := make([]int, len(indices))
	for at, i := range indices {
		order[at] = p.AxisOf(i)
	}
	for at := range order {
		for axis := 0; order[at] == loose.None; axis++ {
			if !slices.Contains(order, axis) {
				order[at] = axis
			}
		}
	}
	return order
}

// fitLists returns the order in which the lists are longer than the indices by surplus, or nil. Edges have one more.
func (p placer) fitLists(lengths, usual []int, surplus int) []int {
	var lists [3]int
	for a := range lists {
		if lists[a] = p.list(a, 0).nodes.N; lists[a] > 1 {
			lists[a] -= surplus
		}
	}
	order := loose.Order(lengths, usual, lists, p.axes != "")
	if p.polar != nil && (order == nil || loose.Alike(lengths)) {
		var warnings []string
		if order, warnings = loose.PolarOrder(lengths, lists, p.axes, "xyz"); warnings != nil {
			p.set.Warnings = warnings
		}
	}
	return order
}

func usualOrder(rank int, axes string) []int {
	order := make([]int, rank)
	for i := range order {
		order[i] = i
	}
	if axes == "zyx" {
		slices.Reverse(order)
	}
	return order
}

// place gives an array its coordinates.
func (p placer) place(array *dataset.Array) {
	var bare [3]bool
	for a, nodes := range array.Grid.Dims() {
		from := p.list(a, nodes)
		if line := p.Lines[a]; line.From != nil && line.Nodes.N == nodes {
			from = list{line.From.Name, line.Nodes}
		}
		if nodes > 1 && from.nodes.N == nodes+1 && !p.mayBeNodes(from, array.Grid.Dims()) {
			from.nodes = dataset.CellAxis(from.nodes)
			p.notef("%q has one value more than the arrays, and is taken as the edges of their cells", from.name)
		}
		switch {
		case from.nodes.N == nodes:
			array.Grid.Axes[a] = from.nodes
			array.Labels[a] = dataset.Label{
				Name: from.name, Unit: loose.Unit(from.name), Down: loose.IsDepth(from.name, from.nodes),
			}
			p.notef("the array %q gives the %c coordinates", from.name, "xyz"[a])
		case nodes > 1 && from.name != "":
			array.Unsupported = fmt.Errorf(
				"it has %d nodes along %c, but %q has %d coordinates; "+
					"check the order of the indices (-axes xyz or zyx)",
				nodes, "xyz"[a], from.name, from.nodes.N)
		default:
			bare[a] = nodes > 1
		}
	}
	array.Unplaced = p.Doubt(bare, p.geometry)
	a, placed := slices.Index(bare[:], true), array.Labels != [3]dataset.Label{}
	if a >= 0 && placed && array.Grid.Axes[a].N == p.times && !slices.Contains(bare[a+1:], true) {
		array.Unsupported = dataset.Unsupported(
			"one of its indices is as long as the list of times; a time index is not supported, " +
				"so save one file for each time")
	}
	if dims := array.Grid.Dims(); !placed && p.axes == "" && bare[2] && (dims[0] == p.times || dims[2] == p.times) {
		array.Warnings = append(array.Warnings, "an index is as long as the list of times, but is taken as one of "+
			"space; save one file for each time, or confirm that with -axes xyz")
	}
}

// mayBeNodes reports whether a list is as long as an index that has none, which suggests another order.
func (p placer) mayBeNodes(l list, dims [3]int) bool {
	for a, n := range dims {
		if n == l.nodes.N && p.lists[a] == nil && p.axes == "" {
			return true
		}
	}
	return false
}

// describe returns one of the archive's arrays, and notes in set how it was understood.
func (c coordinates) describe(e entry, hints dataset.Hints, set *dataset.Dataset) dataset.Array {
	p := placer{coordinates: c, axes: hints.Axes, set: set, blocks: hints.Blocks}
	var err error
	isMeshgrid := c.polar.Axis(e.name) != loose.None
	p.Placement, err = loose.Place(e.Shape, c.meshgrids, usualOrder(len(e.Shape), p.axes))
	if isMeshgrid && (err != nil || p.Curved()) {
		p.Placement, err = loose.Placement{}, nil // x, y and z may be the components
	}
	err = cmp.Or(err, c.polar.Check(p.Placement))
	array := e.array(p, e.read)
	if isMeshgrid && len(c.meshgrids) > 1 && array.AsScalar != nil {
		array = *array.AsScalar
	}
	for view := &array; view != nil; view = view.AsScalar {
		view.Name, view.Sequential, view.Unsupported = e.name, e.deflated, cmp.Or(err, view.Unsupported)
	}
	return array
}
