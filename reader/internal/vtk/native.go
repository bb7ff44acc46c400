package vtk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Idefix and PLUTO write a spherical or a polar grid as Cartesian points, but its components along the grid's own axes,
// as VX1, VX2 and VX3. Idefix has a field GEOMETRY, except in old files. Athena++ writes its axes as they are.

// A geometry is a value of Idefix's GEOMETRY.
type geometry int

const (
	cartesian geometry = iota
	polar              // R, φ, z
	spherical          // r, θ, φ
	poloidal           // R, z, and a third component along φ; Idefix calls it cylindrical
)

// axisNames returns those of the file's three indices.
func (g geometry) axisNames() [3]string {
	return [...][3]string{polar: {"R", "phi", "Z"}, spherical: {"r", "theta", "phi"}, poloidal: {"R", "Z", "phi"}}[g]
}

var numberedComponent = regexp.MustCompile(`(?i)^([vb])x([123])$`)

func isNumbered(array dataset.Array) bool { return numberedComponent.MatchString(array.Name) }

func (d *document) isIdefix() bool { return strings.HasPrefix(d.title, "Idefix") }

// stated returns the values of a field that has so many, or else nil.
func (d *document) stated(ctx context.Context, name string, count int) ([]float64, error) {
	if field := find(d.fields, name, 0); field != nil && field.unreadable == "" && field.count() == int64(count) {
		return field.values(ctx)
	}
	return nil, nil
}

// geometry returns what the file says, or else what the user does of a file that has such components.
func (d *document) geometry(ctx context.Context, arrays []dataset.Array, coords string) (geometry, error) {
	if !d.isIdefix() && !slices.ContainsFunc(arrays, isNumbered) {
		return cartesian, nil // another program's GEOMETRY means something else
	}
	switch stated, err := d.stated(ctx, "GEOMETRY", 1); {
	case err != nil:
		return 0, err
	case stated != nil && !slices.Contains([]float64{0, 1, 2, 3}, stated[0]):
		return 0, fmt.Errorf("%s: GEOMETRY is %g, and Idefix's runs from 0 to 3", d.file.Path, stated[0])
	case stated != nil:
		return geometry(stated[0]), nil
	case !slices.ContainsFunc(arrays, isNumbered):
	case coords == "spherical":
		return spherical, nil
	case coords == "cylindrical" && d.kind == structuredGrid:
		return polar, nil
	case coords == "cylindrical" && (d.isIdefix() || strings.Contains(d.title, "PLUTO")):
		return poloidal, nil
	}
	return cartesian, nil
}

// placeNative gives the arrays of such a file their grid, and reports whether it is one.
func (d *document) placeNative(ctx context.Context, arrays []dataset.Array, coords string) (bool, error) {
	g, err := d.geometry(ctx, arrays, coords)
	if err != nil {
		return false, err
	}
	if g == cartesian {
		for i := range arrays {
			if strings.Contains(d.title, "Athena++") && d.kind == rectilinearGrid {
				arrays[i].Labels = [3]dataset.Label{{Name: "x1"}, {Name: "x2"}, {Name: "x3"}}
			}
		}
		return false, nil
	}
	edges, err := d.nativeEdges(ctx, g)
	if err != nil {
		return false, err
	}
	periodicity, err := d.stated(ctx, "PERIODICITY", 3)
	if err != nil {
		return false, err
	}
	for i := range arrays {
		g.place(&arrays[i], edges)
		if phi := slices.Index(new(g.axisNames())[:], "phi"); periodicity != nil && g != poloidal && arrays[i].Cells {
			axis := &arrays[i].Grid.Axes[phi]
			axis.Periodic = periodicity[phi] == 1 && axis.N > 1 && !axis.GoesRound(2*math.Pi)
		}
		if arrays[i].Components > 1 && d.kind == structuredGrid {
			arrays[i].Marked, arrays[i].Auxiliary = false, true
			arrays[i].Warnings = append(slices.Clip(arrays[i].Warnings), fmt.Sprintf("%s: %q is taken to lie "+
				"along the grid's own axes, although the points are Cartesian; -field VX1,VX2,VX3 names what does",
				d.file.Path, arrays[i].Name))
		}
	}
	return true, nil
}

func (g geometry) place(array *dataset.Array, edges [3]flow.Axis) {
	array.Grid = flow.Grid{Axes: edges, Coordinates: flow.Cylindrical}
	for a, name := range g.axisNames() {
		if array.Labels[a].Name = name; array.Cells {
			array.Grid.Axes[a] = dataset.CellAxis(edges[a])
		}
	}
	if parts := numberedComponent.FindStringSubmatch(array.Name); parts != nil {
		array.Aliases = []string{parts[1] + "_" + g.axisNames()[parts[2][0]-'1']}
	}
	switch g {
	case spherical:
		array.Grid.Coordinates = flow.Spherical
	case poloidal: // φ is flat, so the values keep their order as it changes places with Z
		read, axes, labels := array.Read, &array.Grid.Axes, &array.Labels
		if axes[2].N > 1 || array.Components > 1 {
			array.Unsupported = dataset.Unsupported("on a grid of R and z, only scalars in one plane are supported")
		}
		axes[1], axes[2], labels[1], labels[2] = axes[2], axes[1], labels[2], labels[1]
		array.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
			low, high := dst.Box.Min, dst.Box.Max
			dst.Box = flow.Box{Min: [3]int{low[0], low[2], low[1]}, Max: [3]int{high[0], high[2], high[1]}}
			return read(ctx, snapshot, dst)
		}
	}
}

// nativeEdges returns the coordinates of the points along each index. New files list them, to more digits than follow
// from the points.
func (d *document) nativeEdges(ctx context.Context, g geometry) (edges [3]flow.Axis, err error) {
	if d.kind != structuredGrid {
		grids, err := d.grids(ctx)
		return grids[atPoints].Axes, err
	}
	points, err := d.listedPoints(ctx)
	if err != nil {
		return edges, err
	}
	coords, fits := g.unproject(curvilinear.Grid{Dims: d.extent.Dims(), Points: points})
	if !fits {
		return edges, fmt.Errorf("%s: the points do not form a grid of %s, as GEOMETRY or -coords says",
			d.file.Path, strings.Join(new(g.axisNames())[:], ", "))
	}
	for a, values := range coords {
		listed, err := d.stated(ctx, fmt.Sprintf("X%dL_NATIVE_COORDINATES", a+1), len(values))
		if err != nil {
			return edges, err
		}
		// The points of a slice lie on an edge of its cells. Its r and θ set the scale, so they must be the centre's.
		if listed != nil && (len(values) > 1 || a == 0 || a == 1 && g == spherical) {
			values = listed
		}
		edges[a] = dataset.AxisOf(values, dataset.Float32)
	}
	return edges, nil
}

// unproject returns the coordinates along each index, and reports whether all points lie where those say.
func (g geometry) unproject(grid curvilinear.Grid) (coords [3][]float64, fits bool) {
	system, dims, phi := flow.Cylindrical, grid.Dims, 1
	if g == spherical {
		system, phi = flow.Spherical, 2
	}
	meridional := g == spherical && dims[2] == 1 &&
		!slices.ContainsFunc(grid.Points, func(p r3.Vector) bool { return p.Z != 0 })
	place := func(node [3]int) r3.Vector {
		p := grid.Node(node)
		if meridional && dims[1] > 1 { // drawn in the x-y plane, with the poles along y
			return r3.Vector{X: p.X, Z: p.Y}
		}
		return p
	}
	for a, n := range dims {
		node := [3]int{dims[0] - 1, dims[1] / 2, 0} // off the axis, on which there is no angle
		if dims[1] == 2 && math.Abs(place(node).X)+math.Abs(place(node).Y) < 1e-3*math.Abs(place(node).Z) {
			node[1] = 0
		}
		for node[a] = 0; node[a] < n; node[a]++ {
			coords[a] = append(coords[a], exact.Array(system.FromCartesian(place(node)))[a])
		}
	}
	unwrap(coords[phi])
	size := coords[0][dims[0]-1] + math.Abs(coords[2][0])
	return coords, g != poloidal && curvilinear.Each(dims, func(node [3]int) bool {
		want := system.ToCartesian(r3.Vector{X: coords[0][node[0]], Y: coords[1][node[1]], Z: coords[2][node[2]]})
		return exact.Norm(want.Sub(place(node))) <= 1e-4*size
	})
}

// unwrap takes the jumps out of angles that rise, and ends them within the first turn.
func unwrap(angles []float64) {
	const turn, rounding = 2 * math.Pi, 1e-4
	for i := 1; i < len(angles); i++ {
		angles[i] += float64(turn * math.Ceil((angles[i-1]-angles[i]+rounding/100)/turn))
	}
	if angles[len(angles)-1] > turn+rounding {
		for i := range angles {
			angles[i] -= turn
		}
	}
}

// askForGeometry refuses the numbered components of a file that does not say its geometry, if its points show one.
func (d *document) askForGeometry(arrays []dataset.Array, points []r3.Vector) {
	if !slices.ContainsFunc(arrays, isNumbered) {
		return
	}
	grid := curvilinear.Grid{Dims: d.extent.Dims(), Points: points}
	_, isPolar := polar.unproject(grid)
	_, isSpherical := spherical.unproject(grid)
	for i, array := range arrays {
		if isNumbered(array) && (isPolar || isSpherical) {
			arrays[i].Unsupported = errors.New("the points form a polar or a spherical grid, along whose axes it may " +
				"lie, and the file has no GEOMETRY; say -coords cylindrical or -coords spherical")
		}
	}
}
