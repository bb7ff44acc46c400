package reader_test

import (
	"testing"

	"github.com/flowtrace/flowtrace/reader"
)

func TestUnitsInTextHeaders(t *testing.T) {
	const nrrd, amira = nrrdStart + "encoding: raw\n", "# AmiraMesh BINARY-LITTLE-ENDIAN 2.1\ndefine Lattice 5 4 6\n"
	const lattice, speed = "\nLattice { float[3] Data } @1\n@1\n", "sample units: cm/s\n\n"
	const directions = "space directions: none (0,1,0) (1,0,0) (0,0,1)\n"
	for header, want := range map[string]float64{
		nrrd + `space units: "mm" "mm" "mm"` + "\n" + speed:                           0.1,
		nrrd + directions + `space units: "mm" "mm" "mm"` + "\n" + speed:              0.1,
		nrrd + "space origin: (1,1,1)\n" + `units: "m/s" "mm" "mm" "mm"` + "\n\n":     0.001,
		metaStart + "DistanceUnits = mm\nElementDataFile = LOCAL\n":                   0,
		amira + "Parameters {\n Units {\n  Coordinates \"mm\"\n }\n}" + lattice:       0,
		amira + `Parameters { Units { Coordinates "mm" } Coordinates "x" }` + lattice: 0,
	} {
		info := openVolume(t, reader.Options{},
			fileSet{"v": after(header, floats32(rampVectors))}.write(t, "v")...).Info()
		if info.AxisUnits != [3]string{"mm", "mm", "mm"} || info.Grid.Axes[2].Unit != want {
			t.Errorf("%s: the axes are in %q, which is %v", header, info.AxisUnits, info.Grid.Axes[2].Unit)
		}
	}
	mixed := after(nrrd+directions+`space units: "mm" "m" "m"`+"\n\n", floats32(rampVectors))
	wantError(t, tryLoad(t.Context(), reader.Options{}, fileSet{"v": mixed}.write(t, "v")...), "different units")
}
