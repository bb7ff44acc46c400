package reader_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// This file tests the files of codes that work in spherical and cylindrical coordinates.

// idefixFile has VX1 to VX3 on the cells of a grid, with the ramp in them. A negative geometry is left out.
func idefixFile(geometry int, dims [3]int, place placer) []byte {
	cells := [3]int{dims[0] - 1, max(dims[1]-1, 1), max(dims[2]-1, 1)}
	data := fmt.Sprintf("CELL_DATA %d\n", cells[0]*cells[1]*cells[2])
	for c := range 3 {
		data += fmt.Sprintf("SCALARS VX%d float\nLOOKUP_TABLE default\n%s", c+1, asText(rampValues(cells, c)))
	}
	text := string(structuredGrid(dims, place, data))
	if geometry >= 0 {
		field := fmt.Sprintf("FIELD FieldData 1\nGEOMETRY 1 1 int\n%d\n", geometry)
		text = strings.Replace(text, "DIMENSIONS", field+"DIMENSIONS", 1)
	}
	return []byte(text)
}

func TestIdefix(t *testing.T) {
	const pi = math.Pi
	disk := func(i, j, k float64) r3.Vector {
		return flow.Cylindrical.ToCartesian(r3.Vector{X: 1 + i*i, Y: -pi + j*pi/2, Z: k})
	}
	ball := func(i, j, k float64) r3.Vector {
		return flow.Spherical.ToCartesian(r3.Vector{X: i, Y: j * pi / 4, Z: k * pi / 2})
	}
	meridian := func(i, j, _ float64) r3.Vector { p := ball(i+1, j, 0); return r3.Vector{X: p.X, Y: p.Z} }
	for name, c := range map[string]struct {
		geometry, nz int
		place        placer
		coords       string
		want         flow.Coordinates
		bounds       []float64
	}{
		"polar":         {1, 3, disk, "", flow.Cylindrical, []float64{1, 10, -pi, pi, 0, 2}},
		"spherical":     {2, 5, ball, "", flow.Spherical, []float64{0, 3, 0, pi, 0, 2 * pi}},
		"meridional":    {2, 1, meridian, "", flow.Spherical, []float64{1, 4, 0, pi, 0, 0}},
		"old polar":     {-1, 1, disk, "cylindrical", flow.Cylindrical, []float64{1, 10, -pi, pi, 0, 0}},
		"old spherical": {-1, 5, ball, "spherical", flow.Spherical, []float64{0, 3, 0, pi, 0, 2 * pi}},
	} {
		t.Run(name, func(t *testing.T) {
			paths := fileSet{"v.vtk": idefixFile(c.geometry, [3]int{4, 5, c.nz}, c.place)}.write(t, "v.vtk")
			volume, err := reader.Open(t.Context(), reader.Options{Coords: c.coords}, paths...)
			wantSaid(t, volume, err, "")
			grid := volume.Header().Grid
			for a, span := range grid.Bounds() {
				if math.Abs(span.Lo-c.bounds[2*a])+math.Abs(span.Hi-c.bounds[2*a+1]) > 1e-6 ||
					grid.Coordinates != c.want {
					t.Fatalf("got a %v grid over %v", grid.Coordinates, grid.Bounds())
				}
			}
			if wantRamp(t, volume, 0, [3]int{3, 4, max(c.nz-1, 1)}, 3); c.geometry < 0 {
				wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "GEOMETRY", "-coords spherical")
			}
		})
	}
	paths := fileSet{"v.vtk": idefixFile(2, [3]int{4, 5, 3}, disk)}.write(t, "v.vtk")
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "v.vtk", "do not form a grid of r, theta, phi")
}

func TestIdefixWedgesAndSlices(t *testing.T) {
	open := func(dims [3]int, fields string) flow.Grid {
		wedge := func(i, j, k float64) r3.Vector {
			return flow.Spherical.ToCartesian(r3.Vector{X: 1 + i, Y: 1 + j/4, Z: k * math.Pi / 8})
		}
		text := strings.Replace(string(idefixFile(2, dims, wedge)), "FieldData 1\n", "FieldData 2\n"+fields+"\n", 1)
		return openVolume(t, reader.Options{}, fileSet{"v.vtk": []byte(text)}.write(t, "v.vtk")...).Header().Grid
	}
	for flags, want := range map[string]bool{"0 0 1": true, "1 1 0": false} {
		axes := open([3]int{4, 3, 5}, "PERIODICITY 1 3 int\n"+flags).Axes
		if axes[0].Periodic || axes[1].Periodic || axes[2].Periodic != want {
			t.Errorf("PERIODICITY %s gives %+v", flags, axes)
		}
	}
	if theta := open([3]int{4, 1, 5}, "X2L_NATIVE_COORDINATES 1 1 float\n1.125").Axes[1].At(0); theta != 1.125 {
		t.Errorf("the slice lies at θ = %g", theta)
	}
}

func TestIdefixThatMiscountsItsPeriodicity(t *testing.T) {
	file := "# vtk DataFile Version 2.0\nIdefix v0.8 VTK Data\nBINARY\nDATASET STRUCTURED_POINTS\nFIELD FieldData 1\n" +
		"PERIODICITY 1 1 int\n" + string(encoded[int32](binary.BigEndian, []float64{1, 0, 1})) +
		"\nDIMENSIONS 5 4 6\nPOINT_DATA 120\nVECTORS V float\n" +
		string(encoded[float32](binary.BigEndian, rampValues(rampDims, 0, 1, 2)))
	wantRamp(t, openVolume(t, reader.Options{}, fileSet{"v.vtk": []byte(file)}.write(t, "v.vtk")...), 0, rampDims, 3)
}

func TestGeometryOfAnotherProgram(t *testing.T) {
	for _, value := range []string{"2", "7"} {
		file := rectilinearFile("t", "FIELD FieldData 1\nGEOMETRY 1 1 int\n"+value+"\n", "0 1 2 3 4", "u", "v")
		if grid := openVolume(t, reader.Options{}, file.write(t, "v.vtk")...).Header().Grid; grid.Coordinates != 0 {
			t.Errorf("GEOMETRY %s makes the grid %v", value, grid.Coordinates)
		}
	}
}

// rectilinearFile has cells in a plane, with these edges along y.
func rectilinearFile(title, fields, edges string, names ...string) fileSet {
	text := "# vtk DataFile Version 2.0\n" + title + "\nASCII\nDATASET RECTILINEAR_GRID\n" + fields +
		"DIMENSIONS 4 5 1\nX_COORDINATES 4 float\n0 1 2 3\nY_COORDINATES 5 float\n" + edges +
		"\nZ_COORDINATES 1 float\n0\nCELL_DATA 12\n"
	for c, name := range names {
		text += fmt.Sprintf("SCALARS %s float\nLOOKUP_TABLE default\n%s", name, asText(rampValues([3]int{3, 4, 1}, c)))
	}
	return fileSet{"v.vtk": []byte(text)}
}

func TestIdefixWithRAndZ(t *testing.T) {
	for coords, fields := range map[string]string{"": "FIELD FieldData 1\nGEOMETRY 1 1 int\n3\n", "cylindrical": ""} {
		title := map[string]string{"": "Idefix VTK Data", "cylindrical": "gPLUTO 0.88 VTK Data"}[coords]
		paths := rectilinearFile(title, fields, "0 2 4 6 8", "VX1", "VX2", "VX3").write(t, "v.vtk")
		volume := openVolume(t, reader.Options{Coords: coords}, paths...)
		wantBounds(t, volume.Header().Grid, 0, 3, 0, 0, 0, 8)
		wantNode(t, volume, [3]int{1, 0, 2}, r3.Vector{X: 22, Y: 2022, Z: 1022})
		wantNode(t, openVolume(t, reader.Options{Coords: coords, Field: "VX1,VX2"}, paths...),
			[3]int{1, 0, 2}, r3.Vector{X: 22, Z: 1022})
	}
}

func TestAthenaHasNoMark(t *testing.T) {
	for edges, want := range map[string]string{
		"0 0.3926991 0.7853982 1.178097 1.570796": "warning: -coords", "0 1 2 3 4": "",
	} {
		paths := rectilinearFile("# Athena++ data at time=0", "", edges, "vx", "vy").write(t, "v.vtk")
		volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
		wantSaid(t, volume, err, want)
	}
}

// mgrid has three field periods, and these groups of coils.
func mgrid(planes int, groups ...string) reader.Dataset {
	data := reader.Dataset{Name: "mgrid"}
	for name, value := range map[string]float64{"rmin": 1, "rmax": 3, "zmin": -1, "zmax": 2, "nfp": 3} {
		data.Variables = append(data.Variables, lent(name, nil, nil, []float64{value}))
	}
	for _, group := range groups {
		for c, name := range []string{"br_", "bp_", "bz_", "ar_", "ap_", "az_"} {
			data.Variables = append(data.Variables, lent(name+group, []string{"phi", "zee", "rad"}, []int{planes, 4, 5},
				rampValues([3]int{5, 4, planes}, c)))
		}
	}
	return data
}

func TestMgrid(t *testing.T) {
	volume, err := reader.OpenDataset(t.Context(), reader.Options{}, mgrid(6, "001"))
	wantSaid(t, volume, err, "")
	wantBounds(t, volume.Header().Grid, 1, 3, 0, 2*math.Pi/3*5/6, -1, 2)
	wantNode(t, volume, [3]int{1, 2, 3}, r3.Vector{X: 232, Y: 1232, Z: 2232})
	part, err := reader.OpenDataset(t.Context(), reader.Options{Crop: flow.Box{Max: [3]int{5, 3, 4}}}, mgrid(6, "001"))
	if must(t, err); !volume.Header().Grid.Axes[1].Periodic || part.Header().Grid.Axes[1].Periodic {
		t.Error("a field period must wrap, and a part of one must not")
	}

	volume, err = reader.OpenDataset(t.Context(), reader.Options{}, mgrid(1, "001"))
	wantSaid(t, volume, err, "")
	wantVector(t, volume, r3.Vector{X: 1.5, Y: 4, Z: 2}, r3.Vector{X: 32, Y: 1032, Z: 2032}, 0)
	if volume.Header().Grid.Axes[1].N == 1 {
		t.Error("nothing moves round a tokamak")
	}

	_, err = reader.OpenDataset(t.Context(), reader.Options{}, mgrid(6, "001", "002"))
	wantError(t, err, "-field br_001,bp_001,bz_001 or -field br_002,bp_002,bz_002")
	volume, err = reader.OpenDataset(t.Context(), reader.Options{Field: "br_002,bp_002,bz_002"}, mgrid(6, "001", "002"))
	if wantSaid(t, volume, err, ""); len(volume.Info().Choices) != 2 {
		t.Errorf("got the choices %q", volume.Info().Choices)
	}
}
