package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// NEMO has one shape for all its arrays. u[j,i] is on the east face of the cell T[j,i], v[j,i] on its north face,
// and F[j,i] is the corner between them. So the first row and column lack a face, and are no cells of the grid.
var NEMO = Model{
	Name: "NEMO",
	Usual: [][2]string{
		{"uo", "vo"}, {"uoce", "voce"}, {"vozocrtx", "vomecrty"}, {"un", "vn"}, {"u", "v"}, {"U", "V"},
		{"uos", "vos"}, {"ssu", "ssv"}, {"sozocrtx", "somecrty"},
	},
	MayHaveWritten: func(files Files) bool { return files.find(2, "glamf", "gphif") != nil },
	Staggers: func(c [3]*dataset.Array) bool {
		return c[0] != nil && c[1] != nil && !liesOn(c[0], "TVWF") && !liesOn(c[1], "TUWF")
	},
	Describe: describeNEMO,
}

var (
	nemoDimension = loose.NewPattern(`depth[uv]|x_grid_[uv]|time_counter`)
	partsOfAMesh  = loose.NewPattern(`[uvf]mask.*|e[123].*|g(lam|phi|dep).*|nav_.*|bounds_.*`)
	steadyParts   = loose.NewPattern(`tmask|e3[tuv]_0`)
)

// NeverChanges reports whether an array that a model asks for is the same at all times.
func NeverChanges(name string) bool { return steadyParts.MatchString(name) }

// liesOn reports whether the names of an array's dimensions put it on one of these kinds of points.
func liesOn(a *dataset.Array, kinds string) bool {
	return slices.ContainsFunc(a.Labels[:], func(label dataset.Label) bool {
		return slices.ContainsFunc(strings.Split(kinds, ""), func(kind string) bool {
			return label.Name == "depth"+strings.ToLower(kind) || strings.Contains(label.Name, "grid_"+kind)
		})
	})
}

// NEMOAdvice says what files need that could not be traced, if they look like NEMO's.
func (f Files) NEMOAdvice() string {
	hasItsDimension := func(v dataset.Variable) bool { return slices.ContainsFunc(v.Dims, nemoDimension.MatchString) }
	switch {
	case NEMO.MayHaveWritten(f):
		return "beside NEMO's mesh, give both a grid_U and a grid_V file, and in any -field name u before v"
	case f.first(hasItsDimension) != nil:
		return "give NEMO's mesh file too, with glamf and gphif: mesh_mask.nc, domain_cfg.nc or coordinates.nc"
	}
	return ""
}

type nemo struct {
	Layout
	Run
	// mesh has the shape of all planes, and index finds a cell in them.
	mesh  *plane
	index cgrid.Index
	// levels is the number that u has, and first the mesh's index of the first.
	levels, first int
}

func describeNEMO(ctx context.Context, run Run) (*Layout, error) {
	m := &nemo{levels: run.Components[0].Grid.Axes[2].N}
	m.Run = run.inMetres(&m.Layout)
	if err := cmp.Or(m.placeLoneLevel(ctx), m.checkDepthUnit(), m.checkLevels()); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{m.placeCells, m.stackLevels} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	m.Faces = [3]cgrid.Index{m.index.Lagging(0), m.index.Lagging(1), m.index}
	index, flat, deep := m.index, m.mesh.dims(), run.Components[0].Grid.Dims()
	m.Cells = func(a *dataset.Array) (cgrid.Index, bool) {
		return index, !liesOn(a, "UVWF") && !partsOfAMesh.MatchString(a.Name) &&
			(a.Grid.Dims() == flat || a.Grid.Dims() == deep)
	}
	layout := m.Layout // the rest may go
	return &layout, nil
}

func (m *nemo) placeCells(ctx context.Context) error {
	places, err := m.planes(ctx, nil, "glamf", "gphif")
	if err != nil {
		return err
	}
	if m.mesh = places[0]; m.mesh == nil {
		return errors.New("NEMO's mesh needs both glamf and gphif")
	}
	for _, c := range m.Components {
		if c != nil && (c.Grid.Axes[0].N != m.mesh.nx || c.Grid.Axes[1].N != m.mesh.ny) {
			return misfit(c.Name, c.Grid.Dims(), m.mesh)
		}
	}
	points, err := pointsOf(places, "glamf or gphif")
	if err != nil {
		return err
	}
	for n, p := range points[1:] {
		if p == points[n] && p.X == p.Y && (p.X == 0 || p.X == -1) {
			return errors.New("glamf and gphif have holes where the run left out land; " +
				"give domain_cfg.nc or coordinates.nc before this mesh")
		}
	}
	sizes, err := m.planes(ctx, m.mesh, "e2u", "e1v", "e1t", "e2t")
	if err != nil {
		return err
	}
	unit, err := m.unitOf(points, sizes)
	if err != nil {
		return err
	}
	nx, ny := m.mesh.nx, m.mesh.ny
	if m.index.First = [3]int{1, 1}; unit == "degrees" {
		nx, ny, points = m.wrap(points)
	}
	if err := m.setPlan(nx, ny, points, unit); err != nil {
		return err
	}
	probes := probesOf(nx, ny, points, unit == "degrees")
	if m.doubtHandedness(probes); sizes[0] == nil {
		m.notef("the mesh lacks e1t, e2t, e2u or e1v, so the sizes of the cells follow from their corners")
	}
	size := func(a, i, j int) float64 { return sizes[2+a].at(m.index.Of(0, i), m.index.Of(1, j)) }
	if sizes[0] == nil || unit == "degrees" && !m.sizesFit(probes, "e1t and e2t", size) {
		m.Sizes = cgrid.SizesOfCorners(nx, ny, points, unit == "degrees")
		return nil
	}
	e1t, e2t := sizes[2], sizes[3]
	m.Width = [2]*cgrid.Array{sizes[0].array(m.index.Lagging(0)), sizes[1].array(m.index.Lagging(1))}
	m.Area = cgrid.Computed(e1t.dims(), m.index, func(i, j, _ int) float64 { return e1t.at(i, j) * e2t.at(i, j) })
	return nil
}

// unitOf returns that of glamf and gphif. In an idealized basin it is a length, as the sizes of a cell show.
func (m *nemo) unitOf(points []r3.Vector, sizes []*plane) (string, error) {
	unit, i, j := "degrees", m.mesh.nx/2, m.mesh.ny/2
	if at := j*m.mesh.nx + i; sizes[0] != nil {
		east, north := exact.Norm(points[at].Sub(points[at-m.mesh.nx])), exact.Norm(points[at].Sub(points[at-1]))
		for name, metres := range map[string]float64{"m": 1, "km": 1000} {
			if math.Abs(east*metres/sizes[0].at(i, j)-1) < 0.05 && math.Abs(north*metres/sizes[1].at(i, j)-1) < 0.05 {
				unit = name
			}
		}
	}
	if m.Coords != "" && (m.Coords == "lonlat") != (unit == "degrees") {
		return "", fmt.Errorf("-coords %s does not fit NEMO's mesh, whose glamf and gphif are in %s", m.Coords, unit)
	}
	return unit, nil
}
