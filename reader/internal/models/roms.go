package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// ROMS is also CROCO. Its rho points are the centres of the cells, and of a ring of boundary cells round them.
// u[j,i] lies between rho[j,i] and rho[j,i+1], and v[j,i] between rho[j,i] and rho[j+1,i].
var ROMS = Model{
	Name:  "ROMS",
	Usual: [][2]string{{"u", "v"}, {"u_eastward", "v_northward"}, {"ubar", "vbar"}, {"u_sur", "v_sur"}},
	MayHaveWritten: func(files Files) bool {
		return files.find(2, "lon_rho", "nav_lon_rho") != nil ||
			files.first(func(v dataset.Variable) bool { return slices.Contains(v.Dims, "xi_u") }) != nil
	},
	Staggers: func(c [3]*dataset.Array) bool {
		return c[0] != nil && c[1] != nil && offCentre(c[0]) == [2]bool{true, false} &&
			offCentre(c[1]) == [2]bool{false, true}
	},
	Describe: describeROMS,
}

// Files that XIOS writes for CROCO have x and y in place of xi and eta.
var (
	romsFaces     = [2]loose.Pattern{loose.NewPattern(`(xi|x)_(u|psi)`), loose.NewPattern(`(eta|y)_(v|psi)`)}
	depthAveraged = loose.NewPattern(`(.*/)?ubar.*`)
)

func offCentre(a *dataset.Array) [2]bool {
	return [2]bool{romsFaces[0].MatchString(a.Labels[0].Name), romsFaces[1].MatchString(a.Labels[1].Name)}
}

const romsGridFile = "give the grid file too"

// inRing is the index of a plane of rho points.
var inRing = cgrid.Index{First: [3]int{1, 1}}

type roms struct {
	Layout
	Run
	// rho has the points' x or longitude, and centres both of their coordinates.
	rho     *plane
	centres []r3.Vector
	// names are those of the coordinates, up to the kind of point, as in "lon_".
	names [2]string
}

func describeROMS(ctx context.Context, run Run) (*Layout, error) {
	m := new(roms)
	m.Run = run.inMetres(&m.Layout)
	if err := run.checkLevels(); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{m.placeCells, m.placeFaces, m.findLand, m.stackLayers} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	rho, layers := m.rho.dims(), run.Components[0].Grid.Axes[2].N
	m.Cells = func(a *dataset.Array) (cgrid.Index, bool) {
		return inRing, offCentre(a) == [2]bool{} &&
			(a.Grid.Dims() == rho || a.Grid.Dims() == [3]int{rho[0], rho[1], layers})
	}
	layout := m.Layout // the rest may go
	return &layout, nil
}

// readCentres finds longitudes and latitudes or, where a run has none that differ, x and y.
func (m *roms) readCentres(ctx context.Context) (unit string, err error) {
	for _, m.names = range [][2]string{{"lon_", "lat_"}, {"nav_lon_", "nav_lat_"}, {"x_", "y_"}} {
		if unit = "degrees"; m.names[0] == "x_" {
			unit = "m"
		}
		if m.Coords != "" && (m.Coords == "lonlat") != (unit == "degrees") {
			continue
		}
		planes, err := m.planes(ctx, nil, m.names[0]+"rho", m.names[1]+"rho")
		if err != nil {
			return "", err
		}
		if m.rho = planes[0]; m.rho != nil && slices.Min(m.rho.values) != slices.Max(m.rho.values) {
			m.centres, err = pointsOf(planes, m.names[0]+"rho or "+m.names[1]+"rho")
			return unit, err
		}
	}
	if m.Coords == "cartesian" {
		return "", errors.New("-coords cartesian needs x_rho and y_rho for ROMS's grid; " + romsGridFile)
	}
	return "", errors.New("ROMS's grid needs lon_rho and lat_rho, or x_rho and y_rho; " + romsGridFile)
}

// placeCells puts each corner amid four rho points. A file's own lon_psi and lat_psi may be mere zeros.
func (m *roms) placeCells(ctx context.Context) error {
	unit, err := m.readCentres(ctx)
	if err != nil {
		return err
	}
	nx, ny, lonLat, inSpace := m.rho.nx-1, m.rho.ny-1, unit == "degrees", m.centres
	if lonLat {
		inSpace = curvilinear.NewMap(nx+1, ny+1, m.centres).Points
	}
	corners := make([]r3.Vector, nx*ny)
	for n := range corners {
		at := n + n/nx
		sum := inSpace[at].Add(inSpace[at+1]).Add(inSpace[at+nx+1].Add(inSpace[at+nx+2]))
		if corners[n] = exact.Scale(sum, 0.25); lonLat {
			corners[n] = cgrid.LonLatNear(sum, m.centres[at].X)
		}
	}
	if err := m.setPlan(nx, ny, corners, unit); err != nil {
		return err
	}
	metrics, err := m.planes(ctx, m.rho, "pm", "pn")
	if err != nil {
		return err
	}
	pm, pn, probes := metrics[0], metrics[1], probesOf(nx, ny, corners, lonLat)
	if m.doubtHandedness(probes); pm == nil {
		m.notef("there are no pm and pn, so the sizes of the cells follow from their corners")
	}
	size := func(a, i, j int) float64 { return 1 / metrics[a].at(i+1, j+1) }
	if pm == nil || !m.sizesFit(probes, "pm and pn", size) {
		m.Sizes = cgrid.SizesOfCorners(nx, ny, corners, lonLat)
		return nil
	}
	m.Width[0] = cgrid.Computed([3]int{nx, ny + 1, 1}, inRing.Lagging(0), func(i, j, _ int) float64 {
		return 2 / (pn.at(i, j) + pn.at(i+1, j))
	})
	m.Width[1] = cgrid.Computed([3]int{nx + 1, ny, 1}, inRing.Lagging(1), func(i, j, _ int) float64 {
		return 2 / (pm.at(i, j) + pm.at(i, j+1))
	})
	m.Area = cgrid.Computed(pm.dims(), inRing, func(i, j, _ int) float64 { return 1 / (pm.at(i, j) * pn.at(i, j)) })
	return nil
}

// placeFaces allows for a region that was cut with the faces outside its outer rho points, on one side or both.
func (m *roms) placeFaces(ctx context.Context) error {
	rho := m.rho.dims()
	for a, component := range m.Components[:2] {
		dims := component.Grid.Dims()
		surplus := dims[a] - rho[a] + 1
		if dims[1-a] != rho[1-a] || surplus < 0 || surplus > 2 {
			return misfit(component.Name, dims, m.rho)
		}
		offset, err := m.firstFace(ctx, a)
		if err != nil {
			return err
		}
		if surplus == 1 && offset == nil {
			return fmt.Errorf("%q has as many points as the rho grid, and needs %s and %s to show on which side of "+
				"them it lies; or cut it as the model writes it, one shorter",
				component.Name, m.faceNames(a)[0], m.faceNames(a)[1])
		}
		expected := -0.5
		if m.Faces[a] = inRing; surplus == 0 || surplus == 1 && offset[a] >= 0 {
			m.Faces[a], expected = inRing.Lagging(a), 0.5
		}
		if offset != nil && max(math.Abs(offset[a]-expected), math.Abs(offset[1-a])) > 0.75 {
			return fmt.Errorf("by %s and %s, %q starts %.1f, %.1f cells from the first rho point, and so on none of "+
				"its faces; all variables must be cut to the same region",
				m.faceNames(a)[0], m.faceNames(a)[1], component.Name, offset[0], offset[1])
		}
	}
	return nil
}

// faceNames returns those of the coordinates of the faces across an axis.
func (m *roms) faceNames(a int) []string {
	return []string{m.names[0] + "uv"[a:a+1], m.names[1] + "uv"[a:a+1]}
}

// firstFace returns how many cells along x and y the first face across an axis lies from the first rho point.
// It is nil unless the files have the places of these faces.
func (m *roms) firstFace(ctx context.Context, a int) ([]float64, error) {
	planes, err := m.planes(ctx, nil, m.faceNames(a)...)
	if err != nil || planes[0] == nil {
		return nil, err
	}
	x, y, dims := planes[0].values, planes[1].values, m.Components[a].Grid.Dims()
	if planes[0].nx != dims[0] || planes[0].ny != dims[1] || !(slices.Min(x) < slices.Max(x)) {
		return nil, nil
	}
	points := []r3.Vector{m.centres[0], m.centres[1], m.centres[m.rho.nx], {X: x[0], Y: y[0]}}
	if m.Header.Grid.LonLat {
		points = curvilinear.NewMap(len(points), 1, points).Points
	}
	alongX, alongY, face := points[1].Sub(points[0]), points[2].Sub(points[0]), points[3].Sub(points[0])
	normal := exact.Cross(alongX, alongY)
	share := func(p, q r3.Vector) float64 { return exact.Dot(exact.Cross(p, q), normal) / exact.Dot(normal, normal) }
	return []float64{share(face, alongY), share(alongX, face)}, nil
}

func (m *roms) findLand(ctx context.Context) error {
	mask, err := m.planes(ctx, m.rho, "mask_rho")
	if err != nil {
		return err
	}
	if m.Wet = mask[0].array(inRing); m.Wet == nil {
		m.notef("there is no mask_rho, so land is where the velocities are missing")
	}
	return nil
}
