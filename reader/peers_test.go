package reader_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader"
)

func TestFilesOfNumPyPynrrdAndVTKReadBackExactly(t *testing.T) {
	folder := t.TempDir()
	var cases []struct {
		File, Axes string
		Dims       [3]int
		LastNode   [3]float64
	}
	must(t, json.Unmarshal(testenv.Python(t, filepath.Join("testdata", "write_volumes.py"), folder), &cases))
	if len(cases) == 0 {
		t.Fatal("no files were written")
	}
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			info, field := load(t, reader.Options{Axes: c.Axes}, filepath.Join(folder, c.File))
			if info.Grid.Dims() != c.Dims || info.Warnings != nil {
				t.Fatalf("got %v nodes, want %v; warnings: %q", info.Grid.Dims(), c.Dims, info.Warnings)
			}
			last := info.Grid.Position(c.Dims[0]-1, c.Dims[1]-1, c.Dims[2]-1)
			if !(last.Distance(exact.Vector(c.LastNode)) < 1e-12) {
				t.Errorf("the last node lies at %v, want %v", last, c.LastNode)
			}
			data, err := os.ReadFile(filepath.Join(folder, c.File+".want"))
			must(t, err)
			want := make([][3]float32, len(field.Nodes()))
			_, err = binary.Decode(data, binary.LittleEndian, want)
			must(t, err)
			for i, node := range field.Nodes() {
				if [3]float32(node[:3]) != want[i] {
					t.Fatalf("node %d is %v, want %v", i, node[:3], want[i])
				}
			}
		})
	}
}
