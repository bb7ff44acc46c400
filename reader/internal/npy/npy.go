package npy

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// Format is a .npy file: one nameless array.
var Format = dataset.Format{
	Name: "NumPy .npy", Extensions: []string{".npy"}, Open: open,
	Magic: func(head []byte) bool { return bytes.HasPrefix(head, []byte(Magic)) },
}

func open(_ context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	var header Header
	err := dataset.WithFile(path, func(file *os.File, size int64) (err error) {
		if header, err = ReadHeader(file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if end := header.Offset + header.Bytes; size > end {
			return dataset.At(path, end, "the file is too long: %d bytes follow the array of shape %v",
				size-end, header.Shape)
		}
		return dataset.CheckSize(path, size, header.Offset, header.Bytes)
	})
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, layout dataset.Layout, dst dataset.Target) error {
		return layout.ReadFile(ctx, path, header.Offset, dst)
	}
	set := &dataset.Dataset{}
	array := header.array(placer{axes: hints.Axes, set: set}, read)
	if array.Unsupported != nil {
		return nil, fmt.Errorf("%s: %w", path, array.Unsupported)
	}
	set.Arrays = []dataset.Array{array}
	return set, nil
}

func indexNote(axes string) string {
	if axes == "zyx" {
		return "the array's indices are z, y, x"
	}
	return "the array's indices are x, y, z; -axes zyx reverses them"
}

// A readFunc reads the array's data, laid out as it is told.
type readFunc func(ctx context.Context, layout dataset.Layout, dst dataset.Target) error

// array works out from the shape which index, if any, counts the components.
func (h Header) array(p placer, read readFunc) dataset.Array {
	rank := len(h.Shape)
	var fitting []int
	for _, components := range []int{3, 2} {
		for _, index := range []int{rank - 1, 0} {
			if rank >= 3 && h.Shape[index] == components && p.AxisOf(index) == loose.None {
				fitting = append(fitting, index)
			}
		}
	}
	switch {
	case rank < 2 || rank > 4 || rank == 4 && fitting == nil || h.Bytes == 0:
		return dataset.Array{Type: h.Element.Kind.String(), Unsupported: dataset.Unsupported(
			"an array of shape %v is not supported: "+
				"a volume has 2 or 3 indices, and vectors one more of length 2 or 3, first or last", h.Shape)}
	case fitting == nil:
		return h.view(loose.None, p, read)
	}
	array := h.view(fitting[0], p, read)
	if len(fitting) > 1 && h.Shape[fitting[1]] >= min(array.Components, rank-1) {
		array.Warnings = append(array.Warnings,
			fmt.Sprintf("in the shape %v the components could come first or last; index %d is taken for them",
				h.Shape, fitting[0]))
	}
	if rank == 3 {
		scalar := h.view(loose.None, p, read)
		array.AsScalar = &scalar
	}
	return array
}

// view returns the array with its components at this index, which is None for a scalar.
func (h Header) view(componentIndex int, p placer, read readFunc) dataset.Array {
	spatial := slices.DeleteFunc([]int{0, 1, 2, 3}[:len(h.Shape)], func(i int) bool { return i == componentIndex })
	meanings := p.order(h.Shape, spatial)
	warnings := p.Overruled(p.axes, meanings)
	if componentIndex != loose.None {
		meanings = slices.Insert(meanings, componentIndex, dataset.Component)
	}
	sizes := [4]int{1, 1, 1, 1}
	for index, meaning := range meanings {
		sizes[meaning] = h.Shape[index]
	}
	stored := slices.Clone(meanings)
	if !h.Fortran {
		slices.Reverse(stored)
	}
	layout := dataset.Layout{
		Element: h.Element, Box: flow.Box{Max: [3]int(sizes[:3])},
		Components: sizes[dataset.Component], Order: dataset.OrderOf(stored),
	}
	array := dataset.Array{
		Components: layout.Components, Type: h.Element.Kind.String(), Grid: dataset.IndexGrid(layout.Box.Max),
		Read:     func(ctx context.Context, _ int, dst dataset.Target) error { return read(ctx, layout, dst) },
		Warnings: warnings, OrderAssumed: p.axes == "",
	}
	p.place(&array)
	p.Curve(&array, meanings, p.blocks)
	return array
}
