package writer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

// saveExpecting announces so many points, and then writes the lines in batches. It takes away any TempDir first.
func saveExpecting(t *testing.T, path string, opts writer.Options, lines *flow.Lines, points int64) error {
	t.Helper()
	opts.Lines = int64(lines.Len())
	file, err := writer.Create(t.Context(), path, opts)
	must(t, err)
	defer file.Close()
	if file.Expect(points); opts.TempDir != "" {
		must(t, os.Remove(opts.TempDir))
	}
	for _, batch := range testlines.Cut(lines, 1+lines.Len()/6) {
		if err := file.Write(batch); err != nil {
			return err
		}
	}
	return file.Commit()
}

func TestExpectedPointsChangeNoByteAndNeedNoTemporaryFile(t *testing.T) {
	for name, schema := range testlines.Schemas() {
		lines := testlines.Make(schema, 40, 12)
		for _, extension := range dataFormats {
			path := filepath.Join(t.TempDir(), "lines"+extension)
			must(t, saveExpecting(t, path, writer.Options{}, lines, lines.Offsets[lines.Len()]))
			if read(t, path) != encode(t, extension, writer.Options{}, lines) {
				t.Errorf("%s%s differs", name, extension)
			}
		}
	}
	folder, lines := t.TempDir(), manyLines()
	nowhere := writer.Options{TempDir: t.TempDir()}
	must(t, saveExpecting(t, filepath.Join(folder, "lines.npz"), nowhere, lines, lines.Offsets[lines.Len()]))
}

func TestAWrongNumberOfPointsLeavesNoFile(t *testing.T) {
	lines := testlines.Make(testlines.Schemas()["thinned"], 40, 12)
	for _, extension := range []string{".npz", ".nc", ".vtp"} {
		for _, off := range []int64{-1, 1} {
			folder := t.TempDir()
			path := filepath.Join(folder, "lines"+extension)
			wantError(t, saveExpecting(t, path, writer.Options{}, lines, lines.Offsets[40]+off), "were announced")
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("%v is left behind", left)
			}
		}
	}
}
