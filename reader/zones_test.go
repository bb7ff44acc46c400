package reader_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader"
)

const zoneVariables = "VARIABLES = X Y Z U V W\n"

// blockZone has these settings, and the ramp on so many nodes or cells.
func blockZone(settings string, place placer, values [3]int) string {
	return fmt.Sprintf("ZONE I=5 J=4 K=6 %s\n%s", settings, asText(slices.Concat(
		place.coords(rampDims, 0), place.coords(rampDims, 1), place.coords(rampDims, 2),
		rampValues(values, 0), rampValues(values, 1), rampValues(values, 2))))
}

func zoneFile(t *testing.T, text string) string {
	return fileSet{"v.dat": []byte(text)}.write(t, "v.dat")[0]
}

func TestCurvilinearZones(t *testing.T) {
	slightly := func(i, j, k float64) r3.Vector { return r3.Vector{X: i + j/32, Y: j, Z: k} }
	onALattice := func(i, j, k float64) r3.Vector { return r3.Vector{X: i + j, Y: j, Z: k} }
	for _, place := range []placer{warped, slightly, onALattice} {
		path := zoneFile(t, zoneVariables+blockZone("DATAPACKING=BLOCK", place, rampDims))
		wantRampOn(t, openVolume(t, reader.Options{}, path), rampDims, place, 3)
	}
	text := "VARIABLES = x y u v\nZONE I=5 J=4 F=POINT\n"
	for n, p := range placer(sheared).points(planeDims) {
		text += fmt.Sprintln(p.X, p.Y, ramp(n%5, n/5, 0, 0), ramp(n%5, n/5, 0, 1))
	}
	wantRampOn(t, openVolume(t, reader.Options{}, zoneFile(t, text)), planeDims, sheared, 2)
}

func TestCurvilinearZonesInTime(t *testing.T) {
	text := zoneVariables + blockZone("SOLUTIONTIME=2", warped, rampDims) +
		"ZONE I=5 J=4 K=6 SOLUTIONTIME=1 VARSHARELIST=([1-3])\n360*7\n"
	volume := openVolume(t, reader.Options{}, zoneFile(t, text))
	if wantRamp(t, volume, 1, rampDims, 3); nodesIn(t, volume, volume.Header().Grid.Box())[9][1] != 7 {
		t.Error("the second zone is not the first snapshot")
	}
}

func TestCellsOfAZoneAreAsVTKs(t *testing.T) {
	cells := [3]int{4, 3, 5}
	paths := fileSet{
		"v.dat": []byte(zoneVariables + blockZone("VARLOCATION=([4-6]=CELLCENTERED)", warped, cells)),
		"v.vtk": structuredGrid(rampDims, warped, rampData("CELL_DATA", cells)),
	}.write(t, "v.dat", "v.vtk")
	got, gotField := load(t, reader.Options{}, paths[0])
	want, wantField := load(t, reader.Options{}, paths[1])
	if !reflect.DeepEqual(got.Grid, want.Grid) || !slices.Equal(gotField.Nodes(), wantField.Nodes()) {
		t.Errorf("got %v on %v", gotField.Nodes(), got.Grid)
	}
}

func TestZonesThatAreNoOneGrid(t *testing.T) {
	beside := func(i, j, k float64) r3.Vector { return warped(i+4, j, k) }
	for cause, zones := range map[string]string{
		"multi-block": blockZone("", warped, rampDims) + blockZone("", beside, rampDims),
		"moving":      blockZone("SOLUTIONTIME=1", warped, rampDims) + blockZone("SOLUTIONTIME=2", beside, rampDims),
		"DATAPACKING": blockZone("F=POINT", warped, rampDims),
	} {
		wantUnsupported(t, tryLoad(t.Context(), reader.Options{}, zoneFile(t, zoneVariables+zones)), "v.dat", cause)
	}
}
