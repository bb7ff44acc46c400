package npz

import (
	"archive/zip"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

func TestJoinCRC(t *testing.T) {
	data := make([]byte, 70_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, cut := range []int{0, 1, 128, 4464, 69_999, 70_000} {
		joined := joinCRC(crc32.ChecksumIEEE(data[:cut]), crc32.ChecksumIEEE(data[cut:]), int64(len(data)-cut))
		if joined != crc32.ChecksumIEEE(data) {
			t.Errorf("wrong sum when cut at %d", cut)
		}
	}
}

func TestAttributesHideNothing(t *testing.T) {
	schema := testlines.Plain()
	for _, name := range []string{"points", "attr_points", "shard", "", "id.npy", "../up", "group/p", "\xe9"} {
		schema.Attributes = append(schema.Attributes, flow.Attribute{Name: name, Components: 1})
	}
	want := []string{"attr_points", "attr_attr_points", "attr_shard", "attr_", "id_npy", ".._up", "group/p", "_"}
	if got := NewLayout(schema, false).Attributes; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A sparseFile leaves a hole for each large write, which must be of zeros.
type sparseFile struct{ *os.File }

func (f sparseFile) Write(p []byte) (int, error) {
	if len(p) < 1<<20 {
		return f.File.Write(p)
	}
	_, err := f.Seek(int64(len(p)), io.SeekCurrent)
	return len(p), err
}

// The file has more than 2³¹ values and 8 GB, but takes a few kB of the disk.
func TestHugeArchive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files here have no holes unless asked")
	}
	const points, batches = 1 << 19, 1400
	path := filepath.Join(t.TempDir(), "huge.npz")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	w := NewWriter(sparseFile{file}, column.Config{})
	lines := testlines.Make(testlines.Plain(), 1, 0)
	lines.Offsets[1], lines.Points.F32 = points, make([]float32, 3*points)
	for lines.IDs[0] = 0; lines.IDs[0] < batches && err == nil; lines.IDs[0]++ {
		err = w.Write(t.Context(), lines)
	}
	if err := errors.Join(err, w.Finish(t.Context()), file.Close()); err != nil {
		t.Fatal(err)
	}

	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	sum := crc32.ChecksumIEEE(Header(column.TypeOf[float32](), points*batches, 3))
	for block, i := crc32.ChecksumIEEE(make([]byte, 12*points)), 0; i < batches; i++ {
		sum = joinCRC(sum, block, 12*points)
	}
	if first := archive.File[0]; first.UncompressedSize64 != HeaderSize+12*points*batches || first.CRC32 != sum {
		t.Errorf("the points have %d bytes and the sum %x, want %x", first.UncompressedSize64, first.CRC32, sum)
	}
	got := testenv.Python(t, "-c", `
import sys, numpy
z = numpy.load(sys.argv[1])
with z.zip.open("points.npy") as f:
    numpy.lib.format.read_magic(f)
    print(numpy.lib.format.read_array_header_1_0(f)[0], z["offsets"][-1], z["id"][-1], z["stop_names"][1])`, path)
	if want := "(734003200, 3) 734003200 1399 steps\n"; string(got) != want {
		t.Errorf("NumPy read %q, want %q", got, want)
	}
}
