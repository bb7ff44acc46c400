package netcdf_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A fileCase is what a script in testdata expects of a file that it wrote. Members that are unset are not checked.
type fileCase struct {
	File, Field, Order, Select, DT string
	// Values names a file of float32, indexed by snapshot, z, y, x and component.
	Values        string
	Dims          [3]int
	Snapshots     int
	Axes          [3][]float64
	Times         []float64
	UnitX, Radius float64
	LonLat        bool
	// Warning and Error are parts of messages.
	Warning, Error string
	Unsupported    bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// needLibrary skips a test where libnetcdf is not installed.
func needLibrary(t testing.TB) {
	t.Helper()
	_, err := reader.Open(t.Context(), reader.Options{}, save(t, "probe.nc", classicFile(1)))
	if err != nil && strings.Contains(err.Error(), "need the netCDF C library") {
		t.Skip(err)
	}
}

func writeCases(t testing.TB, script string) (folder string, cases []fileCase) {
	t.Helper()
	needLibrary(t)
	folder = t.TempDir()
	testenv.Python(t, "-B", filepath.Join("testdata", script), folder)
	err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "cases.json"))), &cases)
	if err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	return folder, cases
}

func TestFilesOfNetCDF4AndH5py(t *testing.T) {
	for _, script := range []string{"write_netcdf.py", "write_meaning.py", "write_hdf5.py"} {
		folder, cases := writeCases(t, script)
		for _, c := range cases {
			t.Run(c.File, func(t *testing.T) { c.check(t, folder) })
		}
	}
}

func (c fileCase) check(t *testing.T, folder string) {
	opts := reader.Options{Field: c.Field, Axes: c.Order, Select: c.Select, DT: c.DT}
	volume, err := reader.Open(t.Context(), opts, filepath.Join(folder, c.File))
	if c.File == "blosc.nc" && err == nil {
		t.Skip("a plugin for Blosc is installed")
	}
	if c.Error != "" {
		if err == nil || !strings.Contains(err.Error(), c.Error) || !strings.Contains(err.Error(), c.File) ||
			errors.Is(err, errors.ErrUnsupported) != c.Unsupported {
			t.Fatalf("got the error %v, want one with %q", err, c.Error)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	defer volume.Close()
	c.checkHeader(t, volume.Header())
	warnings := strings.Join(volume.Info().Warnings, "\n")
	if !strings.Contains(warnings, c.Warning) || c.Warning == "" && warnings != "" {
		t.Errorf("got the warnings %q, want %q", warnings, c.Warning)
	}
	want := dataset.Element{}.Values(must(os.ReadFile(filepath.Join(folder, c.Values))))
	whole, random := flow.Box{Max: c.Dims}, rand.New(rand.NewPCG(1, 2))
	for snapshot := range c.Snapshots {
		for _, box := range []flow.Box{whole, randomBox(random, c.Dims), randomBox(random, c.Dims)} {
			checkBox(t, volume, snapshot, box, want[3*whole.Len()*snapshot:])
		}
	}
}

func (c fileCase) checkHeader(t *testing.T, header flow.Header) {
	grid := header.Grid
	if grid.Dims() != c.Dims || header.Snapshots() != c.Snapshots ||
		grid.LonLat != c.LonLat || grid.Axes[0].Unit != c.UnitX || grid.Radius != c.Radius {
		t.Fatalf("got %d snapshots on %+v, want %+v", header.Snapshots(), grid, c)
	}
	if c.Times != nil && !slices.Equal(header.Times, c.Times) {
		t.Errorf("got the times %v, want %v", header.Times, c.Times)
	}
	for a, coords := range c.Axes {
		for i, want := range coords {
			if got := grid.Axes[a].At(i); got != want {
				t.Errorf("node %d of axis %d lies at %v, want %v", i, a, got, want)
			}
		}
	}
}

func randomBox(random *rand.Rand, dims [3]int) (box flow.Box) {
	for a, n := range dims {
		box.Min[a] = random.IntN(n)
		box.Max[a] = box.Min[a] + 1 + random.IntN(n-box.Min[a])
	}
	return box
}

func checkBox(t *testing.T, volume *reader.Volume, snapshot int, box flow.Box, want []float64) {
	t.Helper()
	nodes, dims := slices.Repeat([]flow.Node{{-7, -7, -7}}, box.Len()), box.Dims()
	if err := volume.ReadVectors(t.Context(), snapshot, box, nodes); err != nil {
		t.Fatal(err)
	}
	whole := volume.Header().Grid.Box()
	for n, node := range nodes {
		at := whole.Index(box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1])
		for c, value := range want[3*at:][:3] {
			if got := float64(node[c]); got != value && (!math.IsNaN(got) || !math.IsNaN(value)) {
				t.Fatalf("snapshot %d, box %v, node %d, component %d: got %v, want %v", snapshot, box, n, c, got, value)
			}
		}
	}
}

func TestPublicFiles(t *testing.T) {
	needLibrary(t)
	var entries []struct {
		Files     []string
		Flags     string
		Points    [][3]float64
		Vectors   []*[3]float64
		Tolerance float64 `json:"vector_tolerance"`
	}
	if err := json.Unmarshal(must(os.ReadFile(testenv.Data(t, "expected.json"))), &entries); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, entry := range entries {
		if !slices.Contains([]string{"netcdf", "hdf5"}, filepath.Dir(entry.Files[0])) {
			continue
		}
		var paths []string
		for _, name := range entry.Files {
			paths = append(paths, testenv.Data(t, name))
		}
		opts := reader.Options{Field: strings.TrimPrefix(entry.Flags, "-field ")}
		volume := must(reader.Open(t.Context(), opts, paths...))
		field := must(flow.Load(t.Context(), volume, 0))
		for i, p := range entry.Points {
			got, ok := field.Sample(r3.Vector{X: p[0], Y: p[1], Z: p[2]})
			want := entry.Vectors[i]
			if ok != (want != nil) ||
				ok && got.Distance(r3.Vector{X: want[0], Y: want[1], Z: want[2]}) > entry.Tolerance {
				t.Errorf("%s at %v: got %v (%t), want %v", entry.Files[0], p, got, ok, want)
			}
		}
		checked++
	}
	if checked < 3 {
		t.Errorf("only %d entries were checked", checked)
	}
}
