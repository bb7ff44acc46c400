package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// shallowest is the least depth at rest, in metres, so that the levels keep their order on a tidal flat.
const shallowest = 0.1

// An sCoordinate places the w levels of ROMS, from the bottom up.
type sCoordinate struct {
	s, stretching []float64
	hc            float64
	transform     int
}

// share returns how far a level lies below the surface, as a part of the column: from -1 to 0.
func (c sCoordinate) share(k int, depth float64) float64 {
	s, stretched := c.s[k], c.stretching[k]
	if depth = max(depth, shallowest); c.transform == 1 {
		return stretched + float64((s-stretched)*min(c.hc/depth, 1))
	}
	return (float64(c.hc*s) + float64(depth*stretched)) / (c.hc + depth)
}

// whole reports whether the first level is the bottom, and whether the last is the surface.
func (c sCoordinate) whole() [2]bool { return [2]bool{c.s[0] < -1+1e-6, c.s[len(c.s)-1] > -1e-6} }

func (m *roms) readSCoordinate(ctx context.Context) (c sCoordinate, err error) {
	lacks := func(name string) error {
		return fmt.Errorf("the heights of ROMS's levels need %s, as a variable or an attribute; "+
			"give a file that has it", name)
	}
	var errs [4]error
	var hc, transform []float64
	c.stretching, errs[0] = m.numbers(ctx, 1, "Cs_w")
	c.s, errs[1] = m.numbers(ctx, 1, "sc_w", "s_w")
	hc, errs[2] = m.numbers(ctx, 0, "hc")
	transform, errs[3] = m.numbers(ctx, 0, "Vtransform")
	if c.transform = m.impliedTransform(); transform != nil {
		c.transform = int(transform[0])
	}
	switch n := len(c.stretching); {
	case cmp.Or(errs[:]...) != nil:
		return c, cmp.Or(errs[:]...)
	case n == 0:
		return c, lacks("Cs_w")
	case hc == nil || !(hc[0] >= 0):
		return c, lacks("hc")
	case c.transform != 1 && c.transform != 2:
		return c, lacks("Vtransform, which is 1 or 2")
	case (c.s == nil || slices.Max(c.s) > 1) && c.stretching[0] < -1+1e-6 && c.stretching[n-1] > -1e-6:
		c.s = coordinates(flow.Axis{N: n, Origin: -1, Spacing: 1 / float64(n-1)})
	case len(c.s) != n:
		return c, lacks("an s_w as long as Cs_w")
	}
	for _, values := range [][]float64{c.s, c.stretching} {
		if !slices.IsSorted(values) || !(values[0] > -1.001 && slices.Max(values) < 0.001) {
			return c, errors.New("s_w and Cs_w must rise from -1 at the bottom to 0 at the surface")
		}
	}
	c.hc = hc[0]
	return c, nil
}

// impliedTransform returns what stands for a variable Vtransform, or 0.
func (m *roms) impliedTransform() int {
	text, _ := m.attribute("Vtransform")
	if kind, _ := m.attribute("VertCoordType"); text == "" && kind == "NEW" {
		return 2
	}
	if s := m.find(1, "s_w", "s_rho"); text == "" && s != nil {
		text, _, _ = strings.Cut(strings.TrimPrefix(s.StandardName, "ocean_s_coordinate_g"), "_")
	}
	transform, _ := strconv.Atoi(text)
	return transform
}

// firstLayer returns the w level below the first of u's layers, which may be only some of the model's.
func (c sCoordinate) firstLayer(u *dataset.Array) (int, error) {
	layers := coordinates(u.Grid.Axes[2])
	if len(c.s) == len(layers)+1 && !(slices.Max(layers) < 0) {
		return 0, nil
	}
	first := sort.SearchFloat64s(c.s, layers[0]) - 1
	for k, s := range layers {
		if first < 0 || first+k+1 >= len(c.s) || !(c.s[first+k] < s && s < c.s[first+k+1]) {
			return 0, fmt.Errorf("the %d layers of %q do not lie between consecutive levels of the %d in s_w; "+
				"they need their s_rho, with none left out in between", len(layers), u.Name, len(c.s))
		}
	}
	return first, nil
}

// stackLayers gives the grid its levels, and the cells their thickness.
func (m *roms) stackLayers(ctx context.Context) error {
	u := m.Components[0]
	layers := u.Grid.Axes[2].N
	depths, err := m.planes(ctx, m.rho, "h")
	switch {
	case err != nil:
		return err
	case layers == 1:
		if depths[0] != nil && depthAveraged.MatchString(u.Name) {
			m.setThickness(depths[0], sCoordinate{s: []float64{-1, 0}, stretching: []float64{-1, 0}})
		}
		return nil
	case depths[0] == nil:
		return errors.New("the heights of ROMS's levels need the depth h; " + romsGridFile)
	}
	c, err := m.readSCoordinate(ctx)
	if err != nil {
		return err
	}
	first, err := c.firstLayer(u)
	if err != nil {
		return err
	}
	levels := len(c.s)
	c.s, c.stretching = c.s[first:][:layers+1], c.stretching[first:][:layers+1]
	if err := cmp.Or(m.placeLevels(depths[0], c), m.chooseVertical(c, first, levels)); err != nil {
		return err
	}
	if m.Continuity || m.Vertical != "" {
		m.setThickness(depths[0], c)
	}
	return nil
}

// placeLevels gives each corner the mean of the heights round it. The typical ones are those at the mean depth.
func (m *roms) placeLevels(h *plane, c sCoordinate) error {
	known := slices.DeleteFunc(slices.Clone(h.values), math.IsNaN)
	heightAt := func(k int, depth float64) float64 { return float64(max(depth, shallowest) * c.share(k, depth)) }
	var mean float64
	for _, depth := range known {
		mean += depth / float64(len(known))
	}
	typical := make([]float64, len(c.s))
	for k := range typical {
		typical[k] = heightAt(k, mean)
	}
	label := dataset.Label{Name: "height", Unit: "m"}
	m.notef("z is height in m, with the surface at rest")
	if len(known) == 0 || slices.Min(known) == slices.Max(known) {
		return m.setLevels(typical, label, nil)
	}
	return m.setLevels(typical, label, func(i, j, k int) float64 {
		var sum, count float64
		for _, depth := range [4]float64{h.at(i, j), h.at(i+1, j), h.at(i, j+1), h.at(i+1, j+1)} {
			if !math.IsNaN(depth) {
				sum, count = sum+heightAt(k, depth), count+1
			}
		}
		if count == 0 {
			return heightAt(k, 0)
		}
		return sum / count
	})
}

// chooseVertical finds the flow through the levels, of which the file has so many, and the grid those from first on.
func (m *roms) chooseVertical(c sCoordinate, first, levels int) error {
	named := m.Components[2]
	if m.Closed = c.whole(); named == nil && !m.Unasked {
		return nil
	}
	omega, _ := m.Series("omega")
	trueW := named != nil && (named.Name == "w" || named.Name == "wrho")
	if named != nil && !trueW {
		omega = named
	}
	// Many releases of ROMS say m³/s of an omega that is in m/s, and the oldest mean it.
	isSpeed := omega != nil && (omega.Unit == "" || units.ParseRate(omega.Unit).Dimension == units.Length)
	fits := omega != nil && omega.Grid.Dims() == [3]int{m.rho.nx, m.rho.ny, levels}
	why := fmt.Sprintf("the file has only %d of the model's layers, and no omega in m/s", len(c.s)-1)
	switch {
	case fits && isSpeed:
		m.Vertical, m.Faces[2] = omega.Name, cgrid.Index{First: [3]int{1, 1, first}}
	case omega == named && named != nil && !fits:
		return fmt.Errorf("%q does not lie on the %d levels s_w above the rho points, as omega does",
			named.Name, levels)
	case m.Closed == [2]bool{true, true}:
		if m.Continuity = true; omega == named && named != nil {
			m.notef("%q is in %q, which ROMS also says of m/s, and is not used", named.Name, named.Unit)
		}
	case named == nil:
		m.keepToLevels(m.Run, why)
	default:
		return fmt.Errorf("the flow through the levels is not known, as %s; -field %s,%s keeps to the levels",
			why, m.Components[0].Name, m.Components[1].Name)
	}
	if trueW {
		m.warnf("%q is the true vertical velocity, and not the flow through the levels, so %s is used in its place; "+
			"leave out -field to confirm that", named.Name, cmp.Or(m.Vertical, "continuity"))
	}
	return nil
}

// setThickness shares each column among its layers, up to the surface zeta where the files have that.
func (m *roms) setThickness(h *plane, c sCoordinate) {
	zeta := m.series("zeta", h.dims(), inRing)
	if zeta == nil {
		m.notef("there is no zeta at the times of the velocities, so the cells are as thick as at rest")
	}
	read := func(ctx context.Context, snapshot int, box flow.Box, dst []float32) error {
		top := box
		top.Min[2], top.Max[2] = 0, 1
		surface := make([]float32, top.Len())
		if zeta != nil {
			if err := zeta.Read(ctx, snapshot, top, surface); err != nil {
				return err
			}
		}
		cgrid.Fill(box, dst, func(i, j, k int) float64 {
			depth, raised := h.at(i, j), float64(surface[top.Index(i, j, 0)])
			if math.IsNaN(raised) {
				raised = 0
			}
			return (depth + raised) * (c.share(k+1, depth) - c.share(k, depth))
		})
		return nil
	}
	m.Thickness = &cgrid.Array{Dims: [3]int{h.nx, h.ny, len(c.s) - 1}, Read: read, Index: inRing}
}
