package reader

import (
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/stagger"
)

// refine brings components that have meshes of their own onto the union of those, and the scalars beside them too.
func (c catalog) refine(vectors choice, opts Options, info *Info) error {
	parts := vectors.stored()
	if slices.ContainsFunc(parts, func(v *variable) bool { return !v.Staggered || v.problem != nil }) {
		return nil
	}
	if opts.Interpolate == "faces" {
		return dataset.Unsupported("%s: -interpolate faces is not supported for PSI's files; "+
			"each component is linear on its own mesh", parts[0].path())
	}
	var grids []flow.Grid
	for _, v := range parts {
		grid := v.Grid
		grid.Coordinates = vectors.coordinates
		grids = append(grids, grid)
	}
	union, err := stagger.NewUnion(grids)
	if err != nil {
		return fmt.Errorf("%s: %s cannot be the components of one field: %w", parts[0].path(), vectors.spelling(), err)
	}
	if slices.ContainsFunc(parts, func(v *variable) bool { return gridsDiffer(parts[0].Array, v.Array, false) != "" }) {
		info.notef("each component has its own mesh; the grid is the union of those, without ghost nodes")
	}
	for _, v := range c.where(func(v *variable) bool { return v.problem == nil }) {
		for _, array := range v.arrays() {
			if array.Staggered {
				union.Refine(array)
			}
		}
	}
	return nil
}

// arrays returns those of a variable's steps, and its first, which may have given its one step to another.
func (v *variable) arrays() []*dataset.Array {
	arrays := []*dataset.Array{v.Array}
	for _, s := range v.steps {
		arrays = append(arrays, s.array)
	}
	return slices.Compact(arrays)
}
