package vtkfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

func saveBoth(t *testing.T, stem string, lines *flow.Lines) {
	t.Helper()
	modern, errModern := os.Create(stem + ".vtp")
	legacy, errLegacy := os.Create(stem + ".vtk")
	v, l, ctx := NewVTP(modern, column.Config{}), NewLegacy(legacy, column.Config{}), t.Context()
	err := errors.Join(errModern, errLegacy, v.Write(ctx, lines), v.Finish(ctx), l.Write(ctx, lines),
		l.Finish(ctx), modern.Close(), legacy.Close())
	if err != nil {
		t.Fatal(err)
	}
}

// Files of more than 2³¹ indices take other paths, which a lower limit reaches cheaply.
func TestWideIndicesReadTheSame(t *testing.T) {
	folder, usual := t.TempDir(), narrowLimit
	defer func() { narrowLimit = usual }()
	for _, name := range []string{"wrapped", "last-both"} {
		lines := testlines.Make(testlines.Schemas()[name], 30, 9)
		narrowLimit = usual
		saveBoth(t, filepath.Join(folder, name), lines)
		narrowLimit = 10
		saveBoth(t, filepath.Join(folder, name+"-wide"), lines)
	}
	for file, mark := range map[string]string{
		"wrapped-wide.vtk": "Version 5.1", "wrapped-wide.vtp": `"Int64" Name="connectivity"`,
	} {
		if data, _ := os.ReadFile(filepath.Join(folder, file)); !strings.Contains(string(data), mark) {
			t.Errorf("%s lacks %s", file, mark)
		}
	}
	got := testenv.Python(t, "-c", `
import sys, pathlib, numpy, pyvista
for path in pathlib.Path(sys.argv[1]).glob("*-wide.*"):
    a, b = pyvista.read(path), pyvista.read(path.with_name(path.name.replace("-wide", "")))
    parts = [[m.points, m.lines, m.verts, *m.cell_data.values(), *m.point_data.values()] for m in (a, b)]
    numpy.testing.assert_equal(*[[numpy.array(x) for x in p] for p in parts])
    print(a.n_cells > 30, end=" ")`, folder)
	if string(got) != "True True True True " {
		t.Errorf("got %q", got)
	}
}

func TestLegacyNamesAreShortWords(t *testing.T) {
	if got := legacyName("a é%\n"); got != "a%20%C3%A9%25%0A" {
		t.Errorf("got %q", got)
	}
	long := strings.Repeat("😀", 100)
	if a, b := legacyName(long+"a"), legacyName(long+"b"); len(a) > 255 || a == b {
		t.Errorf("long names became %q and %q", a, b)
	}
}
