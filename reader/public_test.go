package reader_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader"
)

// TestPublicFiles compares files from other projects with what their usual readers find in them.
func TestPublicFiles(t *testing.T) {
	text, err := os.ReadFile(testenv.Data(t, "expected.json"))
	must(t, err)
	var entries []struct {
		Files     []string
		Flags     string
		Refused   bool
		Points    [][3]float64
		Vectors   []*[3]float64 // nil where the value is missing
		Tolerance float64       `json:"vector_tolerance"`
	}
	must(t, json.Unmarshal(text, &entries))
	for _, entry := range entries {
		t.Run(entry.Files[0], func(t *testing.T) {
			var paths []string
			for _, name := range entry.Files {
				paths = append(paths, testenv.Data(t, name))
			}
			field, isField := strings.CutPrefix(entry.Flags, "-field ")
			if !isField && entry.Flags != "" {
				t.Fatalf("the flags %q are not understood", entry.Flags)
			}
			opts := reader.Options{Field: field}
			err := tryLoad(t.Context(), opts, paths...)
			switch {
			case entry.Refused:
				wantError(t, err, filepath.Base(paths[0]))
				return
			case err != nil && strings.Contains(err.Error(), "libnetcdf"):
				t.Skip(err)
			}
			_, loaded := load(t, opts, paths...)
			for i, point := range entry.Points {
				got, ok := loaded.Sample(exact.Vector(point))
				want := entry.Vectors[i]
				if ok != (want != nil) || ok && !(got.Distance(exact.Vector(*want)) <= entry.Tolerance) {
					t.Errorf("at %v: got %v (inside: %v), want %v", point, got, ok, want)
				}
			}
		})
	}
}
