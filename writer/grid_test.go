package writer_test

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/writer"
)

// positions is a field whose vector is the node's position, plus the time. It cannot be read from the time 100 on.
type positions struct{ header flow.Header }

func (p positions) Header() flow.Header { return p.header }

func (p positions) ReadVectors(_ context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	time, dims := p.header.Time(snapshot), box.Dims()
	if time >= 100 {
		return errors.New("unreadable")
	}
	for n := range dst {
		at := p.header.Grid.Position(box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1])
		dst[n] = flow.Node{float32(at.X + time), float32(at.Y + time), float32(at.Z + time)}
	}
	return nil
}

func (positions) ReadScalar(context.Context, string, int, flow.Box, []float32) error {
	return errors.ErrUnsupported
}

func testGrids() (even, uneven, turned flow.Grid) {
	even = flow.UniformGrid([3]int{4, 3, 2}, r3.Vector{X: 10, Y: -20, Z: 5}, r3.Vector{X: 2, Y: -0.5, Z: 4})
	uneven, turned = even, even
	uneven.Axes[0].Coords = []float64{0, 1, 5, 5.5}
	turned.Directions, turned.Offset = [3]r3.Vector{{X: 0.6, Y: 0.8}, {X: -0.8, Y: 0.6}, {Z: 1}}, r3.Vector{X: 100}
	return even, uneven, turned
}

func TestVTKAndNumPyReadVolumesAndScalars(t *testing.T) {
	folder := t.TempDir()
	even, uneven, turned := testGrids()
	const name = `a<b> & "c"`
	for file, grid := range map[string]flow.Grid{
		"even.vti": even, "even.npy": even, "even.vtr": even, "uneven.vtr": uneven, "turned.vti": turned,
	} {
		must(t, writer.WriteVolume(t.Context(), filepath.Join(folder, "vector-"+file),
			positions{flow.Header{Name: name, Grid: grid}}, writer.Options{}))

		scalar, err := writer.CreateScalar(t.Context(),
			filepath.Join(folder, "scalar-"+file), name, grid, writer.Options{})
		must(t, err)
		values := []float32{float32(math.NaN())}
		for n := 1; n < 24; n++ {
			values = append(values, float32(grid.Position(n%4, n/4%3, n/12).Dot(r3.Vector{X: 1, Y: 10, Z: 100})))
		}
		must(t, scalar.Write(values))
		must(t, scalar.Commit())
	}
	for file, grid := range map[string]flow.Grid{"even & more.pvd": even, "uneven.pvd": uneven} {
		must(t, writer.WriteVolume(t.Context(), filepath.Join(folder, file),
			positions{flow.Header{Grid: grid, Times: []float64{0.5, 3}}}, writer.Options{}))
	}
	if got := string(testenv.Python(t, "testdata/check_grids.py", folder, name)); got != "12\n" {
		t.Errorf("checked %q files, want 12", got)
	}
}

func TestRawSeries(t *testing.T) {
	folder := t.TempDir()
	grid := flow.UniformGrid([3]int{2, 1, 1}, r3.Vector{}, r3.Vector{X: 4, Y: 1, Z: 1})
	must(t, writer.WriteVolume(t.Context(), filepath.Join(folder, "my flow.list"),
		positions{flow.Header{Grid: grid, Times: []float64{0, 1}}}, writer.Options{}))
	wantFiles(t, folder, "my flow.list my_flow_0000.vec my_flow_0001.vec")
	if got := read(t, filepath.Join(folder, "my flow.list")); got != "2\nmy_flow_0000.vec\nmy_flow_0001.vec\n" {
		t.Errorf("the list is %q", got)
	}
	want, _ := binary.Append(nil, binary.LittleEndian, []int32{2, 1, 1})
	want, _ = binary.Append(want, binary.LittleEndian, []float32{1, 1, 1, 5, 1, 1})
	if got := read(t, filepath.Join(folder, "my_flow_0001.vec")); got != string(want) {
		t.Errorf("the second snapshot is %x, want %x", got, want)
	}
}

func TestVolumesThatCannotBeWrittenLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	even, uneven, turned := testGrids()
	for _, c := range []struct {
		name   string
		header flow.Header
		want   string
	}{
		{"a.vti", flow.Header{Grid: uneven}, "use .vtr"},
		{"a.vtr", flow.Header{Grid: turned}, "turned"},
		{"a.npz", flow.Header{Grid: turned}, "turned"},
		{"a.nc", flow.Header{Grid: even}, ".raw .npz .vti .vtr .vts .npy .pvd .list"},
		{"a.raw", flow.Header{Grid: even, Times: []float64{0, 1}}, ".pvd or .list"},
		{"a.pvd", flow.Header{Grid: even, Times: []float64{0, 1, 100}}, "unreadable"},
	} {
		wantError(t, writer.WriteVolume(t.Context(), filepath.Join(folder, c.name),
			positions{c.header}, writer.Options{}), c.want)
	}
	wantFiles(t, folder, "")
}

func TestScalarFilesRefuseWhatDoesNotFit(t *testing.T) {
	folder := t.TempDir()
	even, uneven, _ := testGrids()
	_, err := writer.CreateScalar(t.Context(), filepath.Join(folder, "a.vti"), "ftle", uneven, writer.Options{})
	wantError(t, err, "a.vti", "use .vtr")
	_, err = writer.CreateScalar(t.Context(), filepath.Join(folder, "a.png"), "ftle", even, writer.Options{Width: 1})
	wantError(t, err, "pixels")
	file, err := writer.CreateScalar(t.Context(), filepath.Join(folder, "a.npy"), "ftle", even, writer.Options{})
	must(t, err)
	wantError(t, file.Write(make([]float32, 23)), "23 values for 24 nodes")
	wantError(t, file.Commit(), "23 values")
	wantFiles(t, folder, "")
}

func TestScalarPicture(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.png")
	even, _, _ := testGrids()
	file, err := writer.CreateScalar(t.Context(), path, "ftle", even, writer.Options{Width: 200, Height: 100})
	must(t, err)
	must(t, file.Write(make([]float32, 24)))
	must(t, file.Commit())
	if !strings.Contains(read(t, path), "IHDR\x00\x00\x00\xc8\x00\x00\x00\x64") {
		t.Error("the file is not a PNG of 200 by 100 pixels")
	}
}
