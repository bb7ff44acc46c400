package flow

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Crop returns the part of src within box. Its nodes keep their places in the world, and only they are read.
// One node along an axis of a Staggered grid takes the layer of cells after it, which lies flat in their middle.
func Crop(src Source, box Box) (Source, error) {
	header, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	if err := header.CheckRead(0, box, box.Len()); err != nil {
		return nil, err
	}
	whole, grid := header.Grid, &header.Grid
	if grid.Points != nil {
		grid.Points = whole.cropPoints(box)
	}
	var flattened [3]bool
	for a, axis := range whole.Axes {
		first := box.Min[a]
		if grid.Axes[a] = axis.slice(first, box.Max[a]); grid.Points != nil && !grid.LonLat {
			grid.Axes[a].Origin = 0
		}
		if flattened[a] = whole.flattens(box, a); flattened[a] {
			if first == axis.N-1 {
				return nil, fmt.Errorf("the nodes %v have no cell: the last along %c is %d", box, "xyz"[a], first-1)
			}
			if grid.Points == nil || grid.LonLat {
				grid.Axes[a].Origin, grid.Axes[a].Coords = exact.Lerp(axis.At(first), axis.At(first+1), 0.5), nil
				continue
			}
			for i, beyond := range whole.cropPoints(box.moved(a, 1)) {
				grid.Points[i] = exact.Scale(grid.Points[i].Add(beyond), 0.5)
			}
		}
	}
	if grid.Heights != nil {
		grid.Heights = whole.cropHeights(box)
	}
	if grid.Points != nil {
		if err := grid.Validate(); err != nil {
			return nil, fmt.Errorf("the nodes %v: %w", box, err)
		}
	}
	return cropped{src, header, box.Min, flattened}, nil
}

type cropped struct {
	whole  Source
	header Header
	corner [3]int
	// flattened marks the axes of a Staggered grid along which one layer of cells is left.
	flattened [3]bool
}

func (c cropped) Header() Header { return c.header }

func (c cropped) inWhole(box Box) Box {
	for a, shift := range c.corner {
		box = box.moved(a, shift)
	}
	return box
}

func (c cropped) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	if err := c.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	if c.flattened != [3]bool{} {
		return c.readLayer(ctx, snapshot, c.inWhole(box), dst)
	}
	return c.whole.ReadVectors(ctx, snapshot, c.inWhole(box), dst)
}

func (c cropped) ReadScalar(ctx context.Context, name string, snapshot int, box Box, dst []float32) error {
	if err := c.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	return c.whole.ReadScalar(ctx, name, snapshot, c.inWhole(box), dst)
}

// MaskScalar returns src with those nodes missing at which the named scalar is zero or missing.
// On a Staggered grid those cells become solid, and their faces are closed.
func MaskScalar(src Source, name string) (Source, error) {
	header, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(header.Scalars, name) {
		return nil, fmt.Errorf("there is no scalar %q to mask by; the volume has %q", name, header.Scalars)
	}
	if header.Grid.Staggered {
		return maskCellsByScalar(src, name), nil
	}
	return scalarMask{src, name}, nil
}

func masksNode(value float32) bool { return value == 0 || math.IsNaN(float64(value)) }

type scalarMask struct {
	Source
	name string
}

func (m scalarMask) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	if err := m.Source.ReadVectors(ctx, snapshot, box, dst); err != nil {
		return err
	}
	mask := make([]float32, len(dst))
	if err := m.ReadScalar(ctx, m.name, snapshot, box, mask); err != nil {
		return err
	}
	for i, value := range mask {
		if masksNode(value) {
			dst[i] = missingNode
		}
	}
	return nil
}

// MaskSlow returns src with those nodes missing that are slower than speed. Only their [Grid.Tangent] counts.
// On a Staggered grid, cells that are slower in their middle become solid, and their faces are closed.
func MaskSlow(src Source, speed float64) Source {
	if src == nil {
		src = &Field{} // whose every read is an error
	}
	if src.Header().Grid.Staggered {
		return maskSlowCells(src, speed)
	}
	return speedMask{src, speed}
}

type speedMask struct {
	Source
	speed float64
}

func (m speedMask) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	if err := m.Source.ReadVectors(ctx, snapshot, box, dst); err != nil {
		return err
	}
	meter := m.Header().Grid.speedometer()
	for i, node := range dst {
		if meter.speed(r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}) < m.speed {
			dst[i] = missingNode
		}
	}
	return nil
}

// AtTime returns src at one time, as a source of one snapshot. Between snapshots it is linear in time.
func AtTime(src Source, time float64) (Source, error) {
	header, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	count := header.Snapshots()
	if first, last := header.Time(0), header.Time(count-1); !(time >= first && time <= last) {
		return nil, fmt.Errorf("the time %g lies outside the series, which runs from %g to %g", time, first, last)
	}
	if count == 1 {
		return src, nil
	}
	before := sort.Search(count-1, func(i int) bool { return header.Times[i+1] > time })
	still := instant{series: src, header: header, before: before}
	if time > header.Times[before] {
		still.fraction = (time - header.Times[before]) / (header.Times[before+1] - header.Times[before])
	}
	if still.header.Times = []float64{time}; header.Grid.Staggered && still.fraction != 0 {
		return closeSolids(still), nil
	}
	return still, nil
}

type instant struct {
	series   Source
	header   Header
	before   int
	fraction float64 // of the way to the next snapshot
}

func (s instant) Header() Header { return s.header }

func (s instant) blend(a, b float32) float32 {
	return float32(float64(a) + float64(s.fraction*(float64(b)-float64(a))))
}

func (s instant) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	if err := s.series.ReadVectors(ctx, s.before, box, dst); err != nil || s.fraction == 0 {
		return err
	}
	later := make([]Node, len(dst))
	if err := s.series.ReadVectors(ctx, s.before+1, box, later); err != nil {
		return err
	}
	elements := 3
	if s.header.Grid.Staggered {
		elements = 4
	}
	for i := range dst {
		for c := range elements {
			dst[i][c] = s.blend(dst[i][c], later[i][c])
		}
	}
	return nil
}

func (s instant) ReadScalar(ctx context.Context, name string, snapshot int, box Box, dst []float32) error {
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	if err := s.series.ReadScalar(ctx, name, s.before, box, dst); err != nil || s.fraction == 0 {
		return err
	}
	later := make([]float32, len(dst))
	if err := s.series.ReadScalar(ctx, name, s.before+1, box, later); err != nil {
		return err
	}
	for i := range dst {
		dst[i] = s.blend(dst[i], later[i])
	}
	return nil
}
