package netcdf_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf"
)

// classicFile returns a file of this version with float u(time=2, y=4, x=5) and v alike.
// Its values count from 0 in the order of storage.
func classicFile(version byte) []byte {
	countBytes, offsetBytes := map[byte]int{1: 4, 2: 4, 5: 8}[version], map[byte]int{1: 4, 2: 8, 5: 8}[version]
	header := func(begin int) []byte {
		out := []byte{'C', 'D', 'F', version}
		put := func(width int, numbers ...int) {
			for _, n := range numbers {
				out = append(out, binary.BigEndian.AppendUint64(nil, uint64(n))[8-width:]...)
			}
		}
		name := func(text string) {
			put(countBytes, len(text))
			out = append(append(out, text...), make([]byte, -len(text)&3)...)
		}
		list := func(tag, count int) { put(4, tag); put(countBytes, count) }
		put(countBytes, 2)
		list(10, 3)
		for i, dim := range []string{"time", "y", "x"} {
			name(dim)
			put(countBytes, []int{0, 4, 5}[i])
		}
		list(0, 0)
		list(11, 2)
		for i, variable := range []string{"u", "v"} {
			name(variable)
			put(countBytes, 3, 0, 1, 2)
			list(12, 1)
			name("units")
			put(4, 2)
			name("m/s")
			put(4, 5)
			put(countBytes, 80)
			put(offsetBytes, begin+80*i)
		}
		return out
	}
	file := header(len(header(0)))
	for value := range 80 {
		file = binary.BigEndian.AppendUint32(file, math.Float32bits(float32(value)))
	}
	return file
}

func save(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkClassicFile(t *testing.T, path string) {
	t.Helper()
	volume, err := reader.Open(t.Context(), reader.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	for i := range 20 {
		want = append(want, float64(40+i), float64(60+i), 0)
	}
	checkBox(t, volume, 1, flow.Box{Max: [3]int{5, 4, 1}}, want)
}

func TestClassicIsReadWholeOrNotAtAll(t *testing.T) {
	needLibrary(t)
	for _, version := range []byte{1, 2, 5} {
		file := classicFile(version)
		path := save(t, "file.nc", file)
		checkClassicFile(t, path)
		volume := must(reader.Open(t.Context(), reader.Options{}, path))
		for size := len(file) - 1; size >= 4; size-- {
			if err := os.Truncate(path, int64(size)); err != nil {
				t.Fatal(err)
			}
			_, openErr := reader.Open(t.Context(), reader.Options{}, path)
			_, loadErr := flow.Load(t.Context(), volume, 1)
			for _, err := range []error{openErr, loadErr} {
				if err == nil || !strings.Contains(err.Error(), "cut short") || !strings.Contains(err.Error(), path) {
					t.Fatalf("version %d, cut to %d bytes: got %v", version, size, err)
				}
			}
		}
	}
}

func FuzzClassicHeader(f *testing.F) {
	for _, version := range []byte{1, 2, 5} {
		f.Add(classicFile(version))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		err := netcdf.CheckClassic("file.nc", bytes.NewReader(file), int64(len(file)))
		if err != nil && !strings.HasPrefix(err.Error(), "file.nc: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
		longer := append(bytes.Clone(file), 0)
		if err == nil && netcdf.CheckClassic("", bytes.NewReader(longer), int64(len(longer))) != nil {
			t.Error("a sound file is refused once it is longer")
		}
	})
}

// None of these names has a host. Each is a file here, which libnetcdf would look for elsewhere or in another format.
func TestPathsAreNeverTakenForURLs(t *testing.T) {
	if needLibrary(t); runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	t.Chdir(t.TempDir())
	for _, name := range []string{
		"file:///absent/a.nc", "file:/absent/b.nc#mode=nczarr,file", "[log]file:///absent/c.nc",
		"d.nc?x#mode=zarr", " e.nc", `f\g.nc`, "c:/h.nc",
	} {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, classicFile(1), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		checkClassicFile(t, name)
	}
	_, err := reader.Open(t.Context(), reader.Options{}, "file://"+save(t, "real.nc", classicFile(1)))
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the URL of a file: got %v", err)
	}
}

func TestOtherContentIsNamed(t *testing.T) {
	streamed := classicFile(1)
	copy(streamed[4:], "\xff\xff\xff\xff")
	for want, content := range map[string][]byte{
		"HDF4": []byte("\x0e\x03\x13\x01more"), "neither NetCDF nor HDF5": []byte("\x00more"), "streamed": streamed,
	} {
		_, err := reader.Open(t.Context(), reader.Options{}, save(t, "file.nc", content))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	needLibrary(t)
	path := save(t, "file.nc", classicFile(1))
	volume := must(reader.Open(t.Context(), reader.Options{}, path))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, openErr := reader.Open(ctx, reader.Options{}, path)
	if _, err := flow.Load(ctx, volume, 0); !errors.Is(err, context.Canceled) || !errors.Is(openErr, context.Canceled) {
		t.Errorf("got %v and %v", openErr, err)
	}
}

// TestMain lets a test read files in a process of its own, to see all that it prints.
func TestMain(m *testing.M) {
	pattern := os.Getenv("FLOWTRACE_TEST_READ")
	if pattern == "" {
		os.Exit(m.Run())
	}
	for _, path := range must(filepath.Glob(pattern)) {
		volume, err := reader.Open(context.Background(), reader.Options{}, path)
		if err == nil {
			_, err = flow.Load(context.Background(), volume, 0)
		}
		fmt.Printf("%s %q\n", filepath.Base(path), fmt.Sprint(err))
	}
}

// readApart returns a line for each file that matches pattern, with its name and its error.
func readApart(t *testing.T, pattern string, environment ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), must(os.Executable()))
	command.Env = append(append(os.Environ(), "FLOWTRACE_TEST_READ="+pattern), environment...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%v after:\n%s\n%.2000s", err, output[max(0, len(output)-500):], &stderr)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

func TestMissingLibraryNamesThePackage(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "libnetcdf.so")
	line := readApart(t, save(t, "file.nc", classicFile(1)), "FLOWTRACE_NETCDF="+absent)[0]
	if !strings.Contains(line, "apt install libnetcdf") || !strings.Contains(line, "file.nc: ") {
		t.Errorf("got %s", line)
	}
}
