package vtk

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFlatAxisNeedsNoCoordinate(t *testing.T) {
	legacy := "# vtk DataFile Version 3.0\n\nASCII\nDATASET RECTILINEAR_GRID\nDIMENSIONS 2 1 1\n" +
		"X_COORDINATES 2 float\n0 4\nY_COORDINATES 1 float\n3\n%s\nPOINT_DATA 2\nSCALARS s int\n1 2"
	xml := "<VTKFile type='RectilinearGrid' %s><RectilinearGrid WholeExtent='0 1 0 0 0 0'>" +
		"<Piece Extent='0 1 0 0 0 0'>" +
		"<PointData>" + textArray("s", "", "1 2") + "</PointData><Coordinates>" + textArray("x", "", "0 4") +
		textArray("y", "", "3") + "<DataArray type='Float32' %s</Coordinates></Piece></RectilinearGrid>%s</VTKFile>"
	for _, content := range []string{
		fmt.Sprintf(legacy, "Z_COORDINATES 0 float"),
		fmt.Sprintf(legacy, ""),
		fmt.Sprintf(xml, "", "/>", ""),
		fmt.Sprintf(xml, "", "format='ascii'>\n</DataArray>", ""),
		fmt.Sprintf(xml, "", "format='binary'>AAAAAA==</DataArray>", ""),
		fmt.Sprintf(xml, "compressor='vtkZLibDataCompressor'", "format='binary'>AAAAAACAAAAAAAAA</DataArray>", ""),
		fmt.Sprintf(xml, "", "format='appended' offset='0'/>",
			"<AppendedData encoding='raw'>_\x00\x00\x00\x00</AppendedData>"),
	} {
		set, err := openContent(t.Context(), []byte(content))
		if err != nil {
			t.Fatalf("%s\ngave %v", content, err)
		}
		if got := set.Arrays[0].Grid.Position(1, 0, 0); got.X != 4 || got.Y != 3 || got.Z != 0 {
			t.Errorf("%s\nhas its last point at %v", content, got)
		}
		noX := strings.NewReplacer("2 float\n0 4", "0 float", ">0 4<", "><").Replace(content)
		if _, err := openContent(t.Context(), []byte(noX)); err == nil {
			t.Errorf("%s\nwas accepted", noX)
		}
	}
}
