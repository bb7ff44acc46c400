package npy

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// axisNames are the names under which an archive may hold the coordinates along x, y and z.
var axisNames = [3][]string{
	{"x", "xs", "lon", "lons", "longitude"},
	{"y", "ys", "lat", "lats", "latitude"},
	{"z", "zs", "depth", "height", "lev", "level"},
}

// placeArrays gives the arrays the coordinates that are among the archive's one-dimensional arrays.
func placeArrays(set *dataset.Dataset, lists []entry) error {
	for a, names := range axisNames {
		at := slices.IndexFunc(lists, func(e entry) bool { return slices.Contains(names, strings.ToLower(e.name)) })
		if at < 0 || lists[at].Shape[0] > flow.MaxAxisNodes {
			continue
		}
		list := lists[at]
		var coords []byte
		if err := list.verified(func(data io.Reader) (err error) {
			coords, err = io.ReadAll(io.LimitReader(data, list.Bytes))
			return err
		}); err != nil {
			return err
		}
		axis := dataset.AxisOf(list.Element.Values(coords), list.Element.Kind)
		for i := range set.Arrays {
			place(&set.Arrays[i], a, axis, list.name)
		}
		set.Notes = append(set.Notes, fmt.Sprintf("the array %q gives the %c coordinates", list.name, "xyz"[a]))
	}
	for _, array := range set.Arrays {
		if array.Unsupported == nil && slices.Contains(axisNames[0], strings.ToLower(array.Name)) {
			set.Warnings = append(set.Warnings,
				fmt.Sprintf("%q has more than one index, and is not taken as coordinates; "+
					"save one-dimensional x, y and z, or give -origin and -spacing", array.Name))
		}
	}
	return nil
}

func place(array *dataset.Array, a int, axis flow.Axis, name string) {
	if array.AsScalar != nil {
		place(array.AsScalar, a, axis, name)
	}
	switch nodes := array.Grid.Axes[a].N; {
	case array.Unsupported != nil:
	case axis.N == nodes:
		array.Grid.Axes[a], array.Labels[a].Name = axis, name
	case nodes > 1:
		array.Unsupported = fmt.Errorf(
			"it has %d nodes along %c, but %q has %d coordinates; check the order of the indices (-axes xyz or zyx)",
			nodes, "xyz"[a], name, axis.N)
	}
}
