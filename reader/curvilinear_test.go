package reader_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/reader"
)

// A placer gives the point of a node.
type placer func(i, j, k float64) r3.Vector

func warped(i, j, k float64) r3.Vector {
	return r3.Vector{X: i + j*j/16, Y: j + k/4, Z: k + i*i/32}
}

// sheared is a plane of constant z.
func sheared(i, j, _ float64) r3.Vector { return r3.Vector{X: i + j*j/16, Y: j + i/4} }

func (place placer) points(dims [3]int) (points []r3.Vector) {
	curvilinear.Each(dims, func(at [3]int) bool {
		points = append(points, place(float64(at[0]), float64(at[1]), float64(at[2])))
		return true
	})
	return points
}

// coords lists these coordinates of the points, node by node.
func (place placer) coords(dims [3]int, axes ...int) (values []float64) {
	for _, p := range place.points(dims) {
		for _, a := range axes {
			values = append(values, [3]float64{p.X, p.Y, p.Z}[a])
		}
	}
	return values
}

// structuredGrid is a legacy VTK file with these points, and then this data.
func structuredGrid(dims [3]int, place placer, data string) []byte {
	return fmt.Appendf(nil, "# vtk DataFile Version 3.0\nt\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS %d %d %d\n"+
		"POINTS %d double\n%s%s", dims[0], dims[1], dims[2], dims[0]*dims[1]*dims[2],
		asText(place.coords(dims, 0, 1, 2)), data)
}

// rampData is the ramp as vectors, in a section such as POINT_DATA.
func rampData(section string, dims [3]int) string {
	return fmt.Sprintf("%s %d\nVECTORS V float\n%s",
		section, dims[0]*dims[1]*dims[2], asText(rampValues(dims, 0, 1, 2)))
}

func rampOn(t *testing.T, place placer) []string {
	t.Helper()
	return fileSet{"v.vtk": structuredGrid(rampDims, place, rampData("POINT_DATA", rampDims))}.write(t, "v.vtk")
}

// wantRampOn fails unless a volume has so many components of the ramp at these points, and no warning.
func wantRampOn(t *testing.T, volume *reader.Volume, dims [3]int, place placer, components int) {
	t.Helper()
	wantRamp(t, volume, 0, dims, components)
	if got := volume.Header().Grid.Points; !slices.Equal(got, place.points(dims)) {
		t.Errorf("got the points %v", got)
	}
	if info := volume.Info(); len(info.Warnings) > 0 || info.Refusal != nil {
		t.Errorf("got %q and %v", info.Warnings, info.Refusal)
	}
}

func wantUnsupported(t *testing.T, err error, parts ...string) {
	t.Helper()
	if wantError(t, err, parts...); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("%v is not ErrUnsupported", err)
	}
}

func nodesIn(t *testing.T, src flow.Source, box flow.Box) []flow.Node {
	t.Helper()
	nodes := make([]flow.Node, box.Len())
	must(t, src.ReadVectors(t.Context(), 0, box, nodes))
	return nodes
}

func TestAStructuredGridKeepsItsPoints(t *testing.T) {
	wantRampOn(t, openVolume(t, reader.Options{}, rampOn(t, warped)...), rampDims, warped, 3)
}

func TestStraightPointsAreRectilinear(t *testing.T) {
	noisy := func(i, j, k float64) r3.Vector { // x follows j, y follows k and descends, and z follows i
		return r3.Vector{X: j * j * (1 + 1e-7*math.Mod(i, 2)), Y: 7 - k, Z: 2*i + 1e-17*j}
	}
	volume := openVolume(t, reader.Options{}, rampOn(t, noisy)...)
	grid := volume.Header().Grid
	if wantBounds(t, grid, 0, 9, 2, 7, 0, 8); grid.Points != nil || grid.Dims() != [3]int{4, 6, 5} {
		t.Fatalf("got the grid %+v", grid)
	}
	box := flow.Box{Min: [3]int{1, 2, 3}, Max: [3]int{3, 6, 5}}
	for n, node := range nodesIn(t, volume, box) {
		if want := ramp(3+n/8, 1+n%2, 2+n/2%4, 2); float64(node[2]) != want {
			t.Fatalf("node %d is %v, want a w of %v", n, node, want)
		}
	}
}

func TestAThinCellIsNotStraightened(t *testing.T) {
	thin := func(i, j, k float64) r3.Vector {
		return r3.Vector{X: i, Y: []float64{0, 1e-6, 1, 2}[int(j)] + 1e-7*i, Z: k}
	}
	wantRampOn(t, openVolume(t, reader.Options{}, rampOn(t, thin)...), rampDims, thin, 3)
}

func TestAPlaneIsFlatAlongItsNormal(t *testing.T) {
	upright := func(i, j, _ float64) r3.Vector { return r3.Vector{X: i + j*j, Y: 3, Z: j} }
	dims := [3]int{5, 4, 1}
	file := fileSet{"v.vtk": structuredGrid(dims, upright, rampData("POINT_DATA", dims))}
	_, field := load(t, reader.Options{}, file.write(t, "v.vtk")...)
	grid := field.Header().Grid
	if got := nodesIn(t, field, grid.Box()); grid.Dims() != [3]int{5, 1, 4} || got[7][0] != float32(ramp(2, 1, 0, 0)) ||
		grid.Position(2, 0, 1) != upright(2, 1, 0) {
		t.Errorf("got %v on %+v", got, grid)
	}
}

func TestCellDataIsPaddedToTheBoundary(t *testing.T) {
	cells := [3]int{4, 3, 5}
	file := fileSet{"v.vtk": structuredGrid(rampDims, warped, rampData("CELL_DATA", cells))}
	volume := openVolume(t, reader.Options{}, file.write(t, "v.vtk")...)
	grid, corners := volume.Header().Grid, flow.CurvilinearGrid(rampDims, placer(warped).points(rampDims))
	if grid.Dims() != [3]int{6, 5, 7} {
		t.Fatalf("got %v nodes", grid.Dims())
	}
	for _, c := range []struct {
		node, cell [3]int
		among      [3]float64
	}{
		{[3]int{0, 0, 0}, [3]int{0, 0, 0}, [3]float64{0, 0, 0}},
		{[3]int{2, 3, 1}, [3]int{1, 2, 0}, [3]float64{1.5, 2.5, 0.5}},
		{[3]int{5, 2, 3}, [3]int{3, 1, 2}, [3]float64{4, 1.5, 2.5}},
		{[3]int{1, 4, 6}, [3]int{0, 2, 4}, [3]float64{0.5, 3, 5}},
	} {
		i, j, k := c.node[0], c.node[1], c.node[2]
		got := nodesIn(t, volume, flow.Box{Min: c.node, Max: [3]int{i + 1, j + 1, k + 1}})[0]
		if float64(got[1]) != ramp(c.cell[0], c.cell[1], c.cell[2], 1) ||
			grid.Position(i, j, k) != corners.World(c.among) {
			t.Errorf("node %v has %v at %v", c.node, got, grid.Position(i, j, k))
		}
	}
}

func TestCellDataIsInterpolatedAcrossASeam(t *testing.T) {
	// A square ring, whose first cell is a third as long as its last.
	ring := func(i, j, _ float64) r3.Vector {
		way := [][2]float64{{1, 0.5}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 0.5 + 1e-7}}[int(j)]
		return r3.Vector{X: (1 + i) * way[0], Y: (1 + i) * way[1]}
	}
	file := fileSet{"v.vtk": structuredGrid([3]int{3, 6, 1}, ring, rampData("CELL_DATA", [3]int{2, 5, 1}))}
	volume := openVolume(t, reader.Options{}, file.write(t, "v.vtk")...)
	grid, want := volume.Header().Grid, 0.75*ramp(1, 0, 0, 0)+0.25*ramp(1, 4, 0, 0)
	for _, j := range []int{0, 6} {
		got := nodesIn(t, volume, flow.Box{Min: [3]int{2, j, 0}, Max: [3]int{3, j + 1, 1}})[0]
		if math.Abs(float64(got[0])-want) > 1e-5 || grid.Position(2, j, 0) != (r3.Vector{X: 2.5, Y: 1.25}) {
			t.Errorf("layer %d has %v at %v, want a u of %v", j, got, grid.Position(2, j, 0), want)
		}
	}
}

func TestWhatDoesNotGoWithACurvilinearGrid(t *testing.T) {
	paths := rampOn(t, warped)
	wantUnsupported(t, tryLoad(t.Context(), reader.Options{Origin: &r3.Vector{}}, paths...), "v.vtk", "-origin")
	wantUnsupported(t, tryLoad(t.Context(), reader.Options{Coords: "lonlat"}, paths...), "v.vtk", "-coords lonlat")
	moved := rampOn(t, func(i, j, k float64) r3.Vector { return warped(i, j, k+i/100) })
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths[0], moved[0]), "node 1,0,0", "moving")

	scalar := "SCALARS %s float\n" + string(asText(rampValues(rampDims, 0)))
	native := structuredGrid(rampDims, warped, "POINT_DATA 120\n"+fmt.Sprintf(scalar+scalar, "vr", "vtheta"))
	paths = fileSet{"v.vtk": native}.write(t, "v.vtk")
	wantUnsupported(t, tryLoad(t.Context(), reader.Options{Field: "vr,vtheta"}, paths...), `"vr"`, "-coords cartesian")
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "vr")
	must(t, tryLoad(t.Context(), reader.Options{Field: "vr,vtheta", Coords: "cartesian"}, paths...))
	const names = "METADATA\nCOMPONENT_NAMES\nx\nr\ntheta\n\n"
	native = structuredGrid(rampDims, warped, rampData("POINT_DATA", rampDims)+names)
	wantUnsupported(t, tryLoad(t.Context(), reader.Options{}, fileSet{"v.vtk": native}.write(t, "v.vtk")...), `"r"`)
}

func TestASeriesHoldsItsPointsOnce(t *testing.T) {
	const files, nodes = 30, 24 * 24 * 24
	data := fmt.Sprintf("POINT_DATA %d\nVECTORS V float\n%s", nodes, strings.Repeat("1 0 0\n", nodes))
	path := fileSet{"v.vtk": structuredGrid([3]int{24, 24, 24}, warped, data)}.write(t, "v.vtk")
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := held()
	volume := openVolume(t, reader.Options{DT: "1"}, slices.Repeat(path, files)...)
	if grown := held() - before; grown > 24*nodes*files/3 || volume.Header().Snapshots() != files {
		t.Errorf("%d snapshots hold %d bytes", volume.Header().Snapshots(), grown)
	}
}
