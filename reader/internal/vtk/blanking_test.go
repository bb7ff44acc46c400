package vtk

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/flow"
)

func TestBlankingAlongALine(t *testing.T) {
	const head = "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 7 1 1\n" +
		"POINT_DATA 7\nSCALARS p int\n1 1 1 1 1 1 1\n%s\nCELL_DATA 6\nSCALARS c int\n1 1 1 1 1 1\n%s\n"
	flags := func(text string) string {
		if name, digits, ok := strings.Cut(text, " "); ok {
			return fmt.Sprintf("SCALARS %s unsigned_char\n%s", name, digits)
		}
		return ""
	}
	for _, c := range []struct {
		pointFlags, cellFlags string
		points, cells         string // x is missing
		warns                 bool
	}{
		{"vtkGhostType 1 1 0 0 0 0 1", "vtkGhostType 1 2 4 16 0 1", ".......", "......", false},
		{"", "avtGhostZones 1 2 4 0 0 1", ".......", "......", false},
		{"", "vtkGhostType 0 32 33 8 0 0", "..xx...", ".xxx..", false},
		{"", "avtGhostZones 16 0 32 32 0 16", "x..x..x", "x.xx.x", false},
		{"", "vtkGhostType 0 0 32 0 0 0", "..xx...", "..x...", true},
		{"vtkGhostType 0 0 2 0 0 0 0", "", "..x....", ".xx...", false},
		{"avtGhostNodes 0 0 0 0 0 1 2", "", "......x", ".....x", false},
		{"vtkValidPointMask 0 1 1 1 0 1 1", "vtkGhostType 32 0 0 32 32 0", "x...x..", "x..xx.", false},
		{"vtkValidPointMask 1 0 1 1 1 1 1", "vtkGhostType 0 0 32 0 0 0", ".xx....", "xxx...", false},
	} {
		set, err := openContent(t.Context(), fmt.Appendf(nil, head, flags(c.pointFlags), flags(c.cellFlags)))
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range set.Arrays {
			want, checked := map[string]string{"p": c.points, "c": c.cells}[a.Name]
			values, err := readBox(t.Context(), a, 0, a.Grid.Box())
			got := strings.NewReplacer("NaN", "x", "1", ".", " ", "", "[", "", "]", "").Replace(fmt.Sprint(values))
			if err != nil || checked && (got != want || (a.Warnings != nil) != (c.warns && a.Name == "p")) {
				t.Errorf("%+v: %s is %s, with %q and %v", c, a.Name, got, a.Warnings, err)
			}
		}
	}
}

// indices lists those of a box, x fastest.
func indices(box flow.Box) (all [][3]int) {
	for first, n := range rows(box, box) {
		for i := range n {
			all = append(all, [3]int{first[0] + i, first[1], first[2]})
		}
	}
	return all
}

func drawBox(t *rapid.T, within flow.Box) (box flow.Box) {
	for a, n := range within.Max {
		box.Min[a] = rapid.IntRange(0, n-1).Draw(t, "min")
		box.Max[a] = rapid.IntRange(box.Min[a]+1, n).Draw(t, "max")
	}
	return box
}

// blankedImage returns a file of two pieces that meet at x = seam, with the cells in these boxes blanked.
func blankedImage(points flow.Box, seam int, blanked func([3]int) bool) []byte {
	extent := func(b flow.Box) string { return fmt.Sprint(b.Min[0], b.Max[0]-1, 0, b.Max[1]-1, 0, b.Max[2]-1) }
	file := fmt.Sprintf("<VTKFile type='ImageData'><ImageData WholeExtent='%s'>", extent(points))
	left, right := points, points
	left.Max[0], right.Min[0] = seam+1, seam
	for _, part := range []flow.Box{left, right} {
		var flags string
		for _, cell := range indices(boxAt(atCells, part)) {
			flags += map[bool]string{false: "0 ", true: "32 "}[blanked(cell)]
		}
		file += fmt.Sprintf("<Piece Extent='%s'><PointData>%s</PointData><CellData>%s</CellData></Piece>", extent(part),
			textArray("p", "", strings.Repeat("1 ", part.Len())), textArray("vtkGhostType", "", flags))
	}
	return []byte(file + "</ImageData></VTKFile>")
}

func TestBlankedCellsAreClosedAndOthersOnlyWithAWarning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points := flow.Box{Max: [3]int{9, 7, rapid.SampledFrom([]int{1, 2, 6}).Draw(t, "nz")}}
		cells := boxAt(atCells, points)
		hidden := slices.Concat(indices(drawBox(t, cells)), indices(drawBox(t, cells)))
		blanked := func(cell [3]int) bool { return slices.Contains(hidden, cell) }
		set, err := openContent(t.Context(), blankedImage(points, rapid.IntRange(1, 7).Draw(t, "seam"), blanked))
		if err != nil {
			t.Fatal(err)
		}
		p, part := set.Arrays[0], drawBox(t, points)
		whole, _ := readBox(t.Context(), p, 0, points)
		missing := func(at [3]int) bool { return whole[points.Index(at[0], at[1], at[2])] != 1 }
		exact := true
		for _, cell := range indices(cells) {
			corners, _ := intersect(flow.Box{Min: cell, Max: [3]int{cell[0] + 2, cell[1] + 2, cell[2] + 2}}, points)
			closed := slices.ContainsFunc(indices(corners), missing)
			if exact = exact && closed == blanked(cell); blanked(cell) && !closed {
				t.Fatalf("the cell %v is open", cell)
			}
		}
		if exact != (p.Warnings == nil) {
			t.Fatalf("exact is %v, with the warnings %q", exact, p.Warnings)
		}
		values, _ := readBox(t.Context(), p, 0, part)
		for i, at := range indices(part) {
			if (values[i] != 1) != missing(at) {
				t.Fatalf("the point %v differs when only %v is read", at, part)
			}
		}
	})
}
