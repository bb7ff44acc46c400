package reader_test

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func TestOneFilePerComponent(t *testing.T) {
	for _, c := range []struct {
		names      []string
		components []int
		snapshots  int
	}{
		{[]string{"u.raw", "v.raw", "w.raw"}, []int{0, 1, 2}, 1},
		{[]string{"bz.raw", "bx.raw", "by.raw"}, []int{2, 0, 1}, 1},
		{[]string{"vel.z", "vel.y", "vel.x"}, []int{2, 1, 0}, 1},
		{[]string{"B1.bin", "B2.bin", "B3.bin"}, []int{0, 1, 2}, 1},
		{[]string{"u1.bin", "rho.bin", "u2.bin", "u3.bin"}, []int{0, 0, 1, 2}, 1},
		{[]string{"first", "second", "last"}, []int{0, 1, 2}, 1},
		{[]string{"p.raw", "w.raw", "v.raw", "u.raw"}, []int{0, 2, 1, 0}, 1},
		{[]string{"u_8.raw", "u_9.raw", "v_8.raw", "v_9.raw", "w_8.raw", "w_9.raw"}, []int{0, 0, 1, 1, 2, 2}, 2},
	} {
		t.Run(c.names[0], func(t *testing.T) {
			files := fileSet{}
			for i, name := range c.names {
				files[name] = floats32(rampValues(rampDims, c.components[i]))
			}
			volume := openVolume(t, reader.Options{Dims: rampDims}, files.write(t, c.names...)...)
			if got := volume.Header().Snapshots(); got != c.snapshots {
				t.Fatalf("got %d snapshots, want %d", got, c.snapshots)
			}
			wantRamp(t, volume, c.snapshots-1, rampDims, 3)
		})
	}
}

func TestThinVolumeOrVectorsOnAPlane(t *testing.T) {
	thin, plane := [3]int{5, 4, 3}, [3]int{5, 4, 1}
	files := fileSet{
		"plane.npy": npyFile("<f4", "5, 4, 2", floats32(slices.Concat(rampValues(plane, 0), rampValues(plane, 1)))),
	}
	for c, name := range []string{"u.npy", "v.npy", "w.npy"} {
		files[name] = npyFile("<f4", "5, 4, 3", floats32(rampValues(thin, c)))
	}
	paths := files.write(t, "u.npy", "v.npy", "w.npy", "plane.npy")
	wantRamp(t, openVolume(t, reader.Options{}, paths[:3]...), 0, thin, 3)
	wantRamp(t, openVolume(t, reader.Options{}, paths[3], paths[3]), 1, plane, 2)
}

// steady is a raw file of one node.
func steady(u float64) []byte {
	return append(rawHeader(binary.LittleEndian, [3]int{1, 1, 1}), floats32([]float64{u, 0, 0})...)
}

func firstU(t *testing.T, src flow.Source, snapshot int) float32 {
	t.Helper()
	field, err := flow.Load(t.Context(), src, snapshot)
	must(t, err)
	return field.Nodes()[0][0]
}

func TestTimeStepsKeepTheOrderGiven(t *testing.T) {
	files := fileSet{
		"1.vec": steady(1), "10.vec": steady(10), "2.vec": steady(2), "ramp.vec": rawRamp(),
		"list": []byte("1 1 1 2\n0.5\n10.vec\n2.vec\n"),
	}
	paths := files.write(t, "1.vec", "10.vec", "2.vec", "ramp.vec", "list")
	volume := openVolume(t, reader.Options{DT: "6h"}, paths[:3]...)
	info := volume.Info()
	if !slices.Equal(info.Times, []float64{0, 21600, 43200}) || info.TimeUnit != "s" || firstU(t, volume, 1) != 10 {
		t.Errorf("got the times %v in %q, and u = %v", info.Times, info.TimeUnit, firstU(t, volume, 1))
	}
	wantText(t, volume.Info().Warnings, "10.vec comes before")
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths[2:4]...), "2.vec", "ramp.vec", "grids differ")
	if list := openVolume(t, reader.Options{}, paths[4]); firstU(t, list, 0) != 5 || firstU(t, list, 1) != 1 {
		t.Error("the list's factor is not applied to each step")
	}
}

func TestStepCutToTheSizeOfAScalar(t *testing.T) {
	data := floats32(rampVectors)
	files := fileSet{"v1.raw": data, "v2.raw": data[:len(data)/3], "v3.raw": data}
	paths := files.write(t, "v1.raw", "v2.raw", "v3.raw")
	wantError(t, tryLoad(t.Context(), reader.Options{Dims: rampDims}, paths...), "v2.raw: ", "cut short")
}

func TestIgnoredOptionsGetAWarning(t *testing.T) {
	files := fileSet{"v.raw": rawRamp(), "v.npy": npyFile("<f4", "3, 5, 4, 6", floats32(rampVectors))}
	paths := files.write(t, "v.raw", "v.npy")
	wantText(t, openVolume(t, reader.Options{Axes: "zyx"}, paths[0]).Info().Warnings, "-axes is ignored")
	wantText(t, openVolume(t, reader.Options{Endian: "big"}, paths[0]).Info().Warnings, "-endian")
	wantText(t, openVolume(t, reader.Options{Dims: rampDims}, paths[1]).Info().Warnings, "-dims")
}

func TestCoordinatesThatDoNotFitTheArrays(t *testing.T) {
	open := func(x ...float64) (*reader.Volume, error) {
		files := fileSet{
			"u": rampComponent(0), "v": rampComponent(1), "x": npyFile("<f8", fmt.Sprint(len(x), ","), floats64(x)),
		}
		return reader.Open(t.Context(), reader.Options{},
			fileSet{"v.npz": zipped(zip.Store, files)}.write(t, "v.npz")...)
	}
	_, err := open(1, 2, 3)
	wantError(t, err, "v.npz", "-axes")
	_, err = open(1, 2, 3, 4, 5, 6) // as many as z has nodes: the indices are probably z, y, x
	wantError(t, err, "v.npz", "-axes")
}

func TestLongSeriesHoldsNoFileOpen(t *testing.T) {
	openFiles := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Skip("open files cannot be counted here")
		}
		return len(entries)
	}
	files, names := fileSet{}, []string{}
	for i := range 2000 {
		names = append(names, fmt.Sprintf("%04d.raw", i))
		files[names[i]] = steady(float64(i))
	}
	paths, before := files.write(t, names...), openFiles()
	volume := openVolume(t, reader.Options{}, paths...)
	for i := range paths {
		if got := firstU(t, volume, i); got != float32(i) {
			t.Fatalf("snapshot %d has u = %v", i, got)
		}
	}
	if now := openFiles(); now > before+10 {
		t.Errorf("%d files are open, after %d", now, before)
	}
}

func TestBoxOfAFileWithMoreThan32BitsOfValues(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not sparse here")
	}
	dims := [3]int{2048, 1024, 1024}
	path := fileSet{"v.raw": rawHeader(binary.LittleEndian, dims)}.write(t, "v.raw")[0]
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	if _, err := file.WriteAt(floats32([]float64{7, 8, 9}), 12*2048*1024*1024); err != nil {
		t.Skipf("no sparse file of 24 GB can be made here: %v", err)
	}
	corner := flow.Box{Min: [3]int{2048 - 257, 1024 - 33, 1024 - 33}, Max: dims}
	_, field := load(t, reader.Options{Crop: corner}, path)
	if got, ok := field.Sample(r3.Vector{X: 2047, Y: 1023, Z: 1023}); !ok || got != (r3.Vector{X: 7, Y: 8, Z: 9}) {
		t.Errorf("the last node is %v", got)
	}
}

func TestMasks(t *testing.T) {
	land := slices.Repeat([]float64{1}, 20)
	land[7] = 0
	paths := fileSet{"v.npz": zipped(zip.Store, fileSet{
		"flow": npyFile("<f4", "3, 5, 4, 6", floats32(rampVectors)), "sea": npyFile("<f4", "5, 4", floats32(land)),
		"other": npyFile("<f4", "4, 5", floats32(land)),
	})}.write(t, "v.npz")
	slow := fmt.Sprint("speed:", math.Hypot(math.Hypot(2.5, 1002.5), 2002.5))
	for mask, want := range map[string][]int{"sea": {7, 27, 47, 67, 87, 107}, slow: {0, 1}} {
		_, field := load(t, reader.Options{Mask: mask}, paths...)
		var missing []int
		for i, node := range field.Nodes() {
			if math.IsNaN(float64(node[0])) {
				missing = append(missing, i)
			}
		}
		if !slices.Equal(missing, want) {
			t.Errorf("-mask %s: the nodes %v are missing, want %v", mask, missing, want)
		}
	}
	wantError(t, tryLoad(t.Context(), reader.Options{Mask: "other"}, paths...), "-mask", "does not lie on the grid")
}

func TestInspectListsWhatOpenCannotChoose(t *testing.T) {
	vectors := npyFile("<f4", "3, 5, 4, 6", floats32(rampVectors))
	paths := fileSet{
		"v.npz": zipped(zip.Deflate, fileSet{"B": vectors, "J": vectors, "rho": rampComponent(0)}),
	}.write(t, "v.npz")
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "v.npz", "-field B or -field J")
	info, err := reader.Inspect(t.Context(), reader.Options{}, paths...)
	must(t, err)
	wantError(t, info.Refusal, "-field B")
	if len(info.Fields) != 3 || info.Fields[2].Components != 1 || info.Grid.Dims() != rampDims ||
		!slices.Equal(info.Choices, []string{"B", "J"}) {
		t.Errorf("got %+v", info)
	}
	got := openVolume(t, reader.Options{Field: "J"}, paths...).Header()
	if got.Name != "J" || !slices.Equal(got.Scalars, []string{"rho"}) {
		t.Errorf("got %+v", got)
	}
}

func TestOverridesOnCellsAndTurnedGrids(t *testing.T) {
	opts := reader.Options{Origin: &r3.Vector{X: 100}, Spacing: &r3.Vector{X: 2, Y: 2, Z: 2}}
	for name, want := range map[string][]float64{
		"bov zonal": {100, 110, 0, 8, 0, 12}, "metaimage turned": {94, 100, 0, 8, 0, 10},
		"amira rectilinear": {100, 108, 0, 6, 0, 10},
	} {
		samples := allSamples()
		s := samples[slices.IndexFunc(samples, func(s sample) bool { return s.name == name })]
		wantBounds(t, openVolume(t, opts, s.write(t)).Header().Grid, want...)
	}
}
