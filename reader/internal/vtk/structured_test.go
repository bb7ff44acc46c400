package vtk

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const legacyStructured = "# vtk DataFile Version 3.0\nt\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS 3 2 1\n" +
	"BLANKING 6 unsigned_char\n1 1 0 1 1 1\nPOINTS 6 float\n0 0 0 1 0 0 2 0 0 1 1 0 2 1 0 4 2 0\n" +
	"POINT_DATA 6\nSCALARS p int\n0 1 2 3 4 5\nCELL_DATA 2\nSCALARS c int\n7 8\n"

func structuredPiece(extent, points, atPoints, flags, atCells string) string {
	return `<Piece Extent="` + extent + `"><PointData>` + textArray("p", "", atPoints) +
		textArray("vtkGhostType", "", flags) + `</PointData><CellData>` + textArray("c", "", atCells) +
		`</CellData><Points>` + textArray("", "NumberOfComponents='3'", points) + `</Points></Piece>`
}

// structuredPieces has the same as legacyStructured.
var structuredPieces = `<VTKFile type="StructuredGrid"><StructuredGrid WholeExtent="4 6 0 1 0 0">` +
	structuredPiece("5 6 0 1 0 0", "1 0 0 2 0 0 2 1 0 4 2 0", "1 2 4 5", "1 2 1 0", "8") +
	structuredPiece("4 5 0 1 0 0", "0 0 0 1 0 0 1 1 0 2 1 0", "0 1 3 4", "0 0 0 0", "7") + `</StructuredGrid></VTKFile>`

func TestStructuredGridsAreBlankedAndJoined(t *testing.T) {
	want := map[string]string{
		"p": "[0 1 NaN 3 4 5] to (4, 2)", "c": "[7 7 NaN NaN 7 7 NaN NaN 7 7 NaN NaN] to (4, 2)",
	}
	for _, content := range []string{legacyStructured, structuredPieces} {
		set, err := openContent(t.Context(), []byte(content))
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		for _, a := range set.Arrays {
			values, err := readBox(t.Context(), a, 0, a.Grid.Box())
			if err != nil {
				t.Fatal(err)
			}
			last := a.Grid.Points[len(a.Grid.Points)-1]
			got[a.Name] = fmt.Sprintf("%v to (%g, %g)", values, last.X, last.Y)
		}
		if got["p"] != want["p"] || got["c"] != want["c"] {
			t.Errorf("%.30q gives %q", content, got)
		}
	}
}

func TestComponentsKeepTheirNames(t *testing.T) {
	named := strings.ReplaceAll(structuredPieces, "<CellData><DataArray", "<CellData><DataArray ComponentName0='vr'")
	set, err := openContent(t.Context(), []byte(named))
	if err != nil || set.Arrays[len(set.Arrays)-1].ComponentNames[0] != "vr" {
		t.Errorf("got %v and %v", set, err)
	}
}

func TestPointsThatMoveAreRefused(t *testing.T) {
	later := textArray("", "NumberOfComponents='3' TimeStep='1'", "0 0 1 1 0 1 1 1 1 2 1 1") + "</Points>"
	_, err := openContent(t.Context(), []byte(strings.Replace(structuredPieces, "</Points>", later, 1)))
	if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "moving") {
		t.Errorf("got %v", err)
	}
}
