package netcdf_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

var mutants = flag.Int("mutants", 25, "the number of damaged copies to read of each kind of file")

// writeVolumes returns a folder with the files of write_volumes.py, of size³ nodes each.
func writeVolumes(t testing.TB, size int) string {
	t.Helper()
	needLibrary(t)
	folder := t.TempDir()
	testenv.Python(t, filepath.Join("testdata", "write_volumes.py"), folder, fmt.Sprint(size))
	return folder
}

func TestDamageNeitherPrintsNorCrashes(t *testing.T) {
	sound, damaged, random := writeVolumes(t, 6), t.TempDir(), rand.New(rand.NewPCG(3, 4))
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(damaged, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, entry := range must(os.ReadDir(sound)) {
		file := must(os.ReadFile(filepath.Join(sound, entry.Name())))
		write("cut_half_"+entry.Name(), file[:len(file)/2])
		write("cut_end_"+entry.Name(), file[:len(file)-1])
		for i := range *mutants {
			mutant, at := bytes.Clone(file), 0
			for at < 8 || bytes.Equal(file[at-4:at], make([]byte, 4)) { // much of a small file is unused
				at = random.IntN(len(file))
			}
			mutant[at] ^= byte(1 + random.IntN(255))
			write(fmt.Sprintf("%d_%s", i, entry.Name()), mutant)
		}
	}
	for _, line := range readApart(t, filepath.Join(damaged, "*")) {
		name, message, _ := strings.Cut(line, " ")
		t.Log(line)
		if strings.HasPrefix(name, "cut_") && !strings.Contains(message, "cut short") ||
			message != `"<nil>"` && !strings.Contains(message, name) {
			t.Errorf("%s: got %s", name, message)
		}
	}
}

func TestDamagedChunkIsAnError(t *testing.T) {
	file := must(os.ReadFile(filepath.Join(writeVolumes(t, 16), "zlib.nc")))
	file[len(file)-100] ^= 1
	volume := must(reader.Open(t.Context(), reader.Options{}, save(t, "file.nc", file)))
	_, err := flow.Load(t.Context(), volume, 0)
	if err == nil || !strings.Contains(err.Error(), "file.nc: w: at index [") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedStorageIsAnError(t *testing.T) {
	needLibrary(t)
	folder := t.TempDir()
	testenv.Python(t, filepath.Join("testdata", "write_damaged.py"), folder)
	for _, entry := range must(os.ReadDir(folder)) {
		t.Run(entry.Name(), func(t *testing.T) {
			// Some are refused with the header, whose errors give the dataset's whole path.
			want := regexp.MustCompile(entry.Name() + `: (u|cannot read its header: /u): `)
			if line := readApart(t, filepath.Join(folder, entry.Name()))[0]; !want.MatchString(line) {
				t.Errorf("got %s", line)
			}
		})
	}
}

// BenchmarkRead reads 256³ nodes whole, and in bricks.
// "write_volumes.py FOLDER 256 time" times netCDF4 on the same files.
func BenchmarkRead(b *testing.B) {
	const size = 256
	folder := writeVolumes(b, size)
	for _, entry := range must(os.ReadDir(folder)) {
		path := filepath.Join(folder, entry.Name())
		b.Run("whole/"+entry.Name(), func(b *testing.B) {
			b.SetBytes(12 * size * size * size)
			for b.Loop() {
				must(flow.Load(b.Context(), must(reader.Open(b.Context(), reader.Options{}, path)), 0))
			}
		})
		b.Run("brick/"+entry.Name(), func(b *testing.B) {
			volume := must(reader.Open(b.Context(), reader.Options{}, path))
			box := flow.Box{Min: [3]int{0, 32, 64}, Max: [3]int{size, 65, 97}}
			nodes := make([]flow.Node, box.Len())
			b.SetBytes(12 * int64(len(nodes)))
			for b.Loop() {
				if err := volume.ReadVectors(b.Context(), 0, box, nodes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestManyGoroutinesReadTheSame(t *testing.T) {
	folder := writeVolumes(t, 24)
	load := func(name string) []flow.Node {
		volume := must(reader.Open(t.Context(), reader.Options{}, filepath.Join(folder, name)))
		return must(flow.Load(t.Context(), volume, 0)).Nodes()
	}
	want := load("classic.nc")
	var group sync.WaitGroup
	for _, name := range slices.Repeat([]string{"classic.nc", "plain.nc", "zlib.nc", "chunks.h5", "gzip.h5"}, 4) {
		group.Go(func() {
			if !slices.Equal(load(name), want) {
				t.Errorf("%s differs", name)
			}
		})
	}
	group.Wait()
}
