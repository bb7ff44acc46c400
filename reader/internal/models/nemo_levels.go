package models

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

var depthLabel = dataset.Label{Name: "depth", Unit: "m", Down: true}

var atTheSurface = loose.NewPattern(`uos|ssu|sozocrtx`)

// placeLoneLevel gives u and v the depths that xarray leaves as mere numbers when one level is picked.
func (m *nemo) placeLoneLevel(ctx context.Context) error {
	if atTheSurface.MatchString(m.Components[0].Name) {
		return nil
	}
	for a, name := range []string{"depthu", "depthv"} {
		v, array := m.find(0, name), *m.Components[a]
		if v == nil || array.Grid.Axes[2].N > 1 || array.Labels[2].Unit != "" {
			continue
		}
		depth, err := v.Read(ctx)
		if err != nil {
			return err
		}
		array.Grid.Axes[2], array.Labels[2] = dataset.AxisOf(depth, v.Stored), depthLabel
		m.Components[a] = &array
	}
	return nil
}

// checkDepthUnit refuses levels that could not be compared with the mesh's.
func (m *nemo) checkDepthUnit() error {
	u := m.Components[0]
	if unit := units.Parse(u.Labels[2].Unit); unit.Dimension != units.Unknown && unit != units.Parse("m") {
		return fmt.Errorf("the levels of %q are in %q, and NEMO's depths must be in m", u.Name, u.Labels[2].Unit)
	}
	return nil
}

// stackLevels gives the grid its levels, and the cells their land and their thickness.
func (m *nemo) stackLevels(ctx context.Context) error {
	u := m.Components[0]
	depths, err := m.readFaceDepths(ctx)
	ofMesh := depths != nil
	if err == nil && !ofMesh {
		depths, err = m.readBounds(ctx)
	}
	if err != nil {
		return err
	}
	if m.first, err = firstLevel(u, depths); err != nil {
		return err
	}
	if err := m.findLand(ctx, depths != nil && depths[0] > 0); err != nil {
		return err
	}
	const deepestSurface = 10 // metres, for the middle of a model's first level
	submerged := depths == nil && u.Grid.Axes[2].At(0) > deepestSurface || depths != nil && depths[0] > 0
	if !ofMesh && submerged && m.Wet != nil {
		return fmt.Errorf("%q starts below the surface, and its place among the mesh's levels needs gdepw_1d or e3t_1d",
			u.Name)
	}
	if m.levels == 1 {
		if u.Labels[2].Unit != "" && (m.Header.Grid.LonLat || m.Header.Grid.Points == nil) {
			m.Header.Grid.Axes[2], m.Labels[2] = u.Grid.Axes[2], depthLabel
		}
		return nil
	}
	kind, err := m.kindOfLevels(ctx)
	if err != nil {
		return err
	}
	whole := ofMesh && len(depths) == m.levels+1
	depths = depths[m.first:][:m.levels+1]
	if err := m.chooseVertical(ctx, depths, whole, kind); err != nil {
		return err
	}
	if m.Vertical != "" && !m.Closed[1] { // w is on the top faces, so the last level has no known bottom
		depths = depths[:m.levels]
	}
	depth, err := m.terrain(ctx, kind, depths)
	if err != nil {
		return err
	}
	return m.setLevels(depths, depthLabel, depth)
}

// readFaceDepths returns those of the top of each of the mesh's levels and of the last one's bottom, or nil.
func (m *nemo) readFaceDepths(ctx context.Context) ([]float64, error) {
	tops, err1 := m.numbers(ctx, 1, "gdepw_1d", "gdepw_0", "gdepw")
	sizes, err2 := m.numbers(ctx, 1, "e3t_1d", "e3t_0", "e3t")
	if m.levels == 1 && len(tops)+len(sizes) == 0 && cmp.Or(err1, err2) == nil { // the mesh was cut to that level too
		tops, err1 = m.numbers(ctx, 0, "gdepw_1d", "gdepw_0", "gdepw")
		if sizes, err2 = m.numbers(ctx, 0, "e3t_1d", "e3t_0", "e3t"); len(tops) != len(sizes) {
			tops, sizes = nil, nil
		}
	}
	switch n := len(tops); {
	case err1 != nil || err2 != nil || n+len(sizes) == 0:
		return nil, cmp.Or(err1, err2)
	case n == len(sizes):
		return append(tops, tops[n-1]+sizes[n-1]), nil
	case n > 0:
		return append(tops, tops[n-1]+(tops[n-1]-tops[n-2])), nil
	}
	depths := []float64{0}
	for k, size := range sizes {
		depths = append(depths, depths[k]+size)
	}
	return depths, nil
}

// readBounds is readFaceDepths for u's own levels. One level may do without.
func (m *nemo) readBounds(ctx context.Context) ([]float64, error) {
	name := m.Components[0].Labels[2].Name
	switch bounds := m.find(2, name+"_bounds", name+"_bnds"); {
	case m.levels == 1:
		return nil, nil
	case bounds != nil && slices.Equal(bounds.Shape, []int{m.levels, 2}):
		pairs, err := bounds.Read(ctx)
		return slices.CompactFunc(pairs, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }), err
	}
	return nil, fmt.Errorf("the depths of NEMO's levels need gdepw_1d, e3t_1d or %s_bounds; "+
		"give mesh_mask.nc, domain_cfg.nc or mesh_zgr.nc too", name)
}

// firstLevel returns the level of the mesh on which an array starts. One that has no depth is at the surface.
func firstLevel(a *dataset.Array, depths []float64) (int, error) {
	own := coordinates(a.Grid.Axes[2])
	if depths == nil || a.Labels[2].Unit == "" && !a.Labels[2].Down && (len(own) == 1 || len(own) == len(depths)-1) {
		return 0, nil
	}
	first := slices.IndexFunc(depths, func(depth float64) bool { return depth > max(own[0], 0) }) - 1
	for k, depth := range own {
		if first < 0 || first+k+1 >= len(depths) || !(depths[first+k] <= depth && depth < depths[first+k+1]) {
			return 0, fmt.Errorf("the %d level(s) of %q are not consecutive ones of the mesh's %d; "+
				"they need their depths, with none left out in between", len(own), a.Name, len(depths)-1)
		}
	}
	return first, nil
}

// kindOfLevels returns "zco" for whole levels, "zps" for partial cells at the bottom, "sco", or "" if it is not known.
func (m *nemo) kindOfLevels(ctx context.Context) (string, error) {
	for _, kind := range []string{"sco", "zps", "zco"} {
		if flag, err := m.numbers(ctx, 0, "ln_"+kind); err != nil || flag != nil && flag[0] != 0 {
			return kind, err
		}
	}
	kind, _ := m.attribute("VertCoord")
	return kind, nil
}

// onLevels returns a 3D array that has u's levels, or those of the mesh, or nil.
func (m *nemo) onLevels(name string, index cgrid.Index) *cgrid.Array {
	_, values := m.Series(name)
	switch {
	case values == nil || values.Dims[0] != m.mesh.nx || values.Dims[1] != m.mesh.ny:
		return nil
	case values.Dims[2] == m.levels:
	case values.Dims[2] >= m.first+m.levels:
		index.First[2] = m.first
	default:
		return nil
	}
	values.Index = index
	return values
}

// findLand reads the mask, or else the levels that have water. Those count from the surface, so not in a cut mesh.
func (m *nemo) findLand(ctx context.Context, cut bool) error {
	if m.Wet = m.onLevels("tmask", m.index); m.Wet != nil {
		return nil
	}
	for _, names := range [][]string{{"top_level", "bottom_level"}, {"mbathy"}} {
		planes, err := m.planes(ctx, m.mesh, names...)
		if err != nil {
			return err
		}
		if planes[0] == nil || cut {
			continue
		}
		first := m.first + 1 // NEMO counts from 1
		m.Wet = cgrid.Computed([3]int{m.mesh.nx, m.mesh.ny, m.levels}, m.index, func(i, j, k int) float64 {
			level := float64(first + k)
			if level <= planes[len(planes)-1].at(i, j) && (len(planes) == 1 || level >= planes[0].at(i, j)) {
				return 1
			}
			return 0
		})
		return nil
	}
	m.notef("the mesh has no tmask, nor a bottom_level for these levels, so land is where the velocities are missing")
	return nil
}

// endsOnLand reports whether the last level has no water, as the last of the model's never has.
func (m *nemo) endsOnLand(ctx context.Context) (bool, error) {
	if m.Wet == nil {
		return false, nil
	}
	last := m.Wet.Index.Of(2, m.levels-1)
	mask, err := readLevels(ctx, m.Wet, last, last+1)
	return !slices.ContainsFunc(mask, func(wet float32) bool { return wet > 0 }), err
}

// chooseVertical finds the flow through the levels between these depths, which are all of the mesh's if whole is set.
func (m *nemo) chooseVertical(ctx context.Context, depths []float64, whole bool, kind string) error {
	w := m.Components[2]
	if w == nil && !m.Unasked {
		return nil
	}
	for _, name := range []string{"wo", "woce", "vovecrtz", "wn", "w", "W"} {
		if found, _ := m.Series(name); w == nil {
			w = found
		}
	}
	onLand, err := m.endsOnLand(ctx)
	if err != nil {
		return err
	}
	m.Closed = [2]bool{depths[0] < 1e-3, onLand || whole}
	switch exact := m.setThickness(depths) || kind == "zco"; {
	case w != nil && w.Grid.Dims() != m.Components[0].Grid.Dims():
		return fmt.Errorf("%q must have the points and the levels of %q; -field %[2]s,%s keeps to the levels",
			w.Name, m.Components[0].Name, m.Components[1].Name)
	case w != nil:
		if m.Vertical = w.Name; whole && !onLand && m.Wet != nil {
			m.notef("the mesh has water on its last level, whose bottom is taken as the sea floor")
		}
	case m.Closed[0] && onLand && exact:
		m.Continuity = true
	default:
		m.Thickness, m.FaceThickness = nil, [2]*cgrid.Array{}
		m.keepToLevels(m.Run, "there is no grid_W file, and continuity needs whole columns with e3t_0, e3u_0 and e3v_0")
	}
	return nil
}

// setThickness takes those that change with time, or else those at rest. It reports false if it has only the levels'.
func (m *nemo) setThickness(depths []float64) bool {
	for _, suffix := range []string{"", "_0"} {
		m.Thickness = m.onLevels("e3t"+suffix, m.index)
		m.FaceThickness[0] = m.onLevels("e3u"+suffix, m.index.Lagging(0))
		m.FaceThickness[1] = m.onLevels("e3v"+suffix, m.index.Lagging(1))
		if m.Thickness != nil && m.FaceThickness[0] != nil && m.FaceThickness[1] != nil {
			return true
		}
	}
	m.FaceThickness = [2]*cgrid.Array{}
	m.Thickness = cgrid.Computed([3]int{1, 1, m.levels}, cgrid.Index{}, func(_, _, k int) float64 {
		return depths[k+1] - depths[k]
	})
	return false
}
