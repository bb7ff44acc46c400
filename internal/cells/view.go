package cells

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A View is a staggered source made of a source of nodes, over the same domain. Each node is a cell, whose faces have
// the mean of the two nodes beside them, or no flux if either is missing.
type View struct {
	// System is that of the staggered grid.
	System *step.System

	nodes   flow.Source
	header  flow.Header
	layouts [3]layout
	metric  *metric
	threads int
}

// NewView returns the view of a source whose grid has this system. An axis that has a period becomes Periodic.
func NewView(src flow.Source, given *step.System, periods [3]Period, threads int) (*View, error) {
	v := &View{nodes: src, header: src.Header(), threads: threads}
	grid := &v.header.Grid
	if grid.Points != nil && !grid.LonLat {
		return nil, errors.New("the nodes of a curvilinear grid cannot be taken as cells, unless it is a map")
	}
	var places [3][]place
	for a, axis := range grid.Axes {
		domain := axis.Bounds()
		if grid.LonLat && a == 1 {
			domain = given.Axes[a].Extent // which may reach the poles
		}
		v.layouts[a] = newLayout(axis, periods[a], domain)
		grid.Axes[a], places[a] = v.layouts[a].faces, v.layouts[a].places
	}
	if grid.Staggered = true; grid.LonLat {
		grid.Points, grid.Heights = resample(given.Grid, places)
	}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	v.System = step.SystemOf(*grid)
	if locate := v.System.Locate; locate != nil {
		// The rim goes from face to face, and so cuts the corners at the nodes between them.
		v.System.Locate = func(point r3.Vector) ([3]float64, bool) {
			if coords, inside := locate(point); inside {
				return coords, true
			}
			return given.Locate(point)
		}
	}
	v.metric = newMetric(v.System)
	return v, nil
}

// Header implements flow.Source.
func (v *View) Header() flow.Header { return v.header }

// NodeOf returns the node of the source that a cell lies round. Two cells at a seam may share one.
func (v *View) NodeOf(cell [3]int) [3]int {
	return [3]int{v.layouts[0].after[cell[0]], v.layouts[1].after[cell[1]], v.layouts[2].after[cell[2]]}
}

// ReadVectors implements flow.Source.
func (v *View) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if err := v.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	read := func(box flow.Box, dst []flow.Node) error {
		return convert(ctx, v, box, dst, v.fluxRows, func(box flow.Box, dst []flow.Node) error {
			return v.nodes.ReadVectors(ctx, snapshot, box, dst)
		})
	}
	if err := read(box, dst); err != nil {
		return err
	}
	for a, l := range v.layouts {
		if l.cut > 0 {
			if err := (seam{a, l.faces.N - 1, box, dst, read}).blend(float32(l.cut)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadScalar implements flow.Source.
func (v *View) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	if err := v.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	return convert(ctx, v, box, dst, scalarRows, func(box flow.Box, dst []float32) error {
		return v.nodes.ReadScalar(ctx, name, snapshot, box, dst)
	})
}

// slabNodes bounds what is held of the source beside the result, at 32 MB.
const slabNodes = 1 << 21

// convert fills dst slab by slab. rows makes some rows of a slab, and read reads the source.
func convert[T any](
	ctx context.Context, v *View, box flow.Box, dst []T,
	rows func(s *slab[T], from, to int), read func(flow.Box, []T) error,
) (err error) {
	parts := []flow.Box{box}
	if !v.header.Sequential {
		parts = boxes.Slabs(box, slabNodes)
	}
	var s slab[T]
	for _, part := range parts {
		s.box, s.dst = part, dst[box.Index(part.Min[0], part.Min[1], part.Min[2]):][:part.Len()]
		var needed [3][]int
		for a := range needed {
			needed[a], s.before[a], s.after[a] = v.layouts[a].needs(part.Min[a], part.Max[a])
			s.held.Max[a] = len(needed[a])
		}
		if s.nodes, err = hostmem.Grow(s.nodes, int64(s.held.Len())); err != nil {
			return fmt.Errorf("the nodes round %v cells do not fit: %w", part.Dims(), err)
		}
		if err := gather(needed, s.nodes, read); err != nil {
			return err
		}
		dims := part.Dims()
		err = parallel.For(ctx, v.threads, dims[1]*dims[2], 1<<15/dims[0], func(from, to int) error {
			rows(&s, from, to)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A slab is a box of cells, with the nodes that it needs.
type slab[T any] struct {
	box flow.Box
	dst []T
	// nodes fills the box held. before and after say where in that each face of the box has its two.
	nodes         []T
	held          flow.Box
	before, after [3][]int
}

// gather fills dst with the source's nodes that have one of these numbers along each axis.
func gather[T any](needed [3][]int, dst []T, read func(flow.Box, []T) error) error {
	held := flow.Box{Max: [3]int{len(needed[0]), len(needed[1]), len(needed[2])}}
	pieces := []flow.Box{held}
	for a, numbers := range needed {
		for i := len(numbers) - 1; i > 0; i-- {
			for p := 0; p < len(pieces) && numbers[i] != numbers[i-1]+1; p++ {
				if rest := pieces[p]; rest.Min[a] < i && i < rest.Max[a] {
					rest.Min[a], pieces[p].Max[a] = i, i
					pieces = append(pieces, rest)
				}
			}
		}
	}
	for _, piece := range pieces {
		var source flow.Box
		for a, numbers := range needed {
			source.Min[a], source.Max[a] = numbers[piece.Min[a]], numbers[piece.Max[a]-1]+1
		}
		if piece == held {
			return read(source, dst)
		}
		buffer, dims := make([]T, piece.Len()), piece.Dims()
		if err := read(source, buffer); err != nil {
			return err
		}
		for row := range dims[1] * dims[2] {
			first := held.Index(piece.Min[0], piece.Min[1]+row%dims[1], piece.Min[2]+row/dims[1])
			copy(dst[first:], buffer[row*dims[0]:][:dims[0]])
		}
	}
	return nil
}

func scalarRows(s *slab[float32], from, to int) {
	dims := s.box.Dims()
	for row := from; row < to; row++ {
		values := s.nodes[s.held.Index(0, s.after[1][row%dims[1]], s.after[2][row/dims[1]]):]
		for i, node := range s.after[0] {
			s.dst[row*dims[0]+i] = values[node]
		}
	}
}

var solid = flow.Node{float32(math.NaN()), float32(math.NaN()), float32(math.NaN()), 1}

func isMissing(node *flow.Node) bool {
	return (node[0]-node[0])+(node[1]-node[1])+(node[2]-node[2]) != 0
}

func (v *View) fluxRows(s *slab[flow.Node], from, to int) {
	dims, grid := s.box.Dims(), &v.header.Grid
	measures, rows, mixes := make([]measure, dims[0]), v.metric.rows, grid.Turned() || grid.Points != nil
	for row := from; row < to; row++ {
		j, k := row%dims[1], row/dims[1]
		v.metric.measureRow([3]int{s.box.Min[0], s.box.Min[1] + j, s.box.Min[2] + k}, measures)
		nodes := s.nodes[s.held.Index(0, s.after[1][j], s.after[2][k]):]
		beforeY := s.nodes[s.held.Index(0, s.before[1][j], s.after[2][k]):]
		beforeZ := s.nodes[s.held.Index(0, s.after[1][j], s.before[2][k]):]
		dst := s.dst[row*dims[0]:][:dims[0]]
		for i, own := range s.after[0] {
			node, size := &nodes[own], &measures[i]
			if isMissing(node) {
				dst[i] = solid
				continue
			}
			if grid.Points != nil {
				rows[0][1] = -size.lean
			}
			for a, other := range [3]*flow.Node{&nodes[s.before[0][i]], &beforeY[own], &beforeZ[own]} {
				sum := node[a] + other[a]
				if mixes {
					sum = float32(rows[a][0]*(node[0]+other[0])) + float32(rows[a][1]*(node[1]+other[1])) +
						float32(rows[a][2]*(node[2]+other[2]))
				}
				if dst[i][a] = sum / 2 * size.fluxes[a]; isMissing(other) {
					dst[i][a] = 0
				}
			}
			dst[i][3] = size.volume
		}
	}
}
