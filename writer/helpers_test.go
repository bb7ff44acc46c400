package writer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

var (
	dataFormats = []string{".csv", ".npz", ".nc", ".vtp", ".vtk", ".out"}
	lineFormats = append([]string{".png", ".html"}, dataFormats...)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func save(t testing.TB, path string, opts writer.Options, batches ...*flow.Lines) {
	t.Helper()
	file, err := writer.Create(t.Context(), path, opts)
	must(t, err)
	defer file.Close()
	for _, lines := range batches {
		must(t, file.Write(lines))
	}
	must(t, file.Commit())
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// encode returns the bytes of a file of lines.
func encode(t *testing.T, extension string, opts writer.Options, batches ...*flow.Lines) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lines"+extension)
	opts.Width, opts.Height = 200, 150
	save(t, path, opts, batches...)
	return read(t, path)
}

func wantFiles(t *testing.T, folder, want string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}
