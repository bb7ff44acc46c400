package native

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

func TestSlabsTileTheSpanAndKeepFilteredChunksWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var v Variable
		var want Span
		var least []int
		s, mode := &v.Storage, rapid.IntRange(0, 3).Draw(t, "mode")
		for range rapid.IntRange(1, 4).Draw(t, "rank") {
			length := rapid.IntRange(1, 300).Draw(t, "length")
			start := rapid.IntRange(0, length-1).Draw(t, "start")
			s.Extent, least = append(s.Extent, length), append(least, rapid.IntRange(1, 16).Draw(t, "least"))
			want.Start = append(want.Start, start)
			want.Count = append(want.Count, rapid.IntRange(1, length-start).Draw(t, "count"))
			if mode > 0 {
				s.Chunk = append(s.Chunk, rapid.IntRange(1, 200).Draw(t, "chunk"))
			}
		}
		if mode > 1 {
			s.Filters, s.Direct = []filter.ID{filter.Deflate}, mode == 3
		}
		slabs := newPlan(want, &v, least)
		for d, edges := range slabs {
			if edges[0] != want.Start[d] || edges[len(edges)-1] != want.Start[d]+want.Count[d] {
				t.Fatalf("the edges %v do not span dimension %d of %v", edges, d, want)
			}
			for i, edge := range edges[1:] {
				splits := mode > 1 && i+2 < len(edges) && edge%s.Chunk[d] != 0
				joins := s.Direct && edges[i]/s.Chunk[d] != (edge-1)/s.Chunk[d]
				if edge <= edges[i] || splits || joins {
					t.Fatalf("the edges %v do not suit the chunks %v", edges, s.Chunk)
				}
			}
		}
		if size := 4 * slabs.slab(slabs.count()/2).Len(); mode < 2 && size > slabBytes {
			t.Fatalf("a slab has %d bytes", size)
		}
	})
}

func TestOnlyPlainPathsAreHarmless(t *testing.T) {
	for path, harmless := range map[string]bool{
		`C:\data\a b.nc`: true, "/data/12:00.nc": true, "/a.nc#mode=zarr": false,
		"/x/file:///a.nc": false, "[log]a.nc": false,
	} {
		if err := checkHarmless(path); (err == nil) != harmless {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func needHDF5(t *testing.T) {
	t.Helper()
	if err := withLibrary(func() error { return library.noHDF5 }); err != nil {
		t.Skip(err)
	}
}

// endlessFile returns an HDF5 file whose heap of strings has free space of size 0,
// on which libhdf5 1.10 loops for ever.
func endlessFile(t *testing.T) string {
	t.Helper()
	needHDF5(t)
	path := filepath.Join(t.TempDir(), "endless.h5")
	testenv.Python(t, "-c", "import h5py, sys; h5py.File(sys.argv[1], 'w').attrs['a'] = 'text'", path)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clear(file[bytes.Index(file, []byte("GCOL"))+16:][:64])
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEndlessLoopEnds(t *testing.T) {
	path := endlessFile(t)
	_, err := ask(t.Context(), request{Path: path, Patience: 100 * time.Millisecond}, nil)
	if err == nil {
		t.Fatal("the damage went unnoticed")
	} else if !strings.Contains(err.Error(), "does not come to an end") {
		t.Skipf("this libhdf5 notices the damage itself: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	patient := request{Path: path, Patience: time.Hour}
	if _, err := ask(ctx, patient, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestALinkedFileThatChangesIsAnError(t *testing.T) {
	needHDF5(t)
	t.Chdir(t.TempDir())
	testenv.Python(t, "-c", "import h5py; h5py.File('data.h5', 'w')['u'] = [1.]; "+
		"h5py.File('index.h5', 'w')['u'] = h5py.ExternalLink('data.h5', 'u')")
	ctx := new(dataset.Watch).In(t.Context())
	file, err := Open(ctx, "index.h5", false)
	if err != nil {
		t.Fatal(err)
	}
	scan := func() error {
		return file.Scan(ctx, &file.Variables[0], Span{Start: []int{0}, Count: []int{1}}, []int{1}, func(Slab) {})
	}
	if err := errors.Join(scan(), os.Chtimes("data.h5", time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	if err := scan(); err == nil || !strings.Contains(err.Error(), "data.h5: the file has changed") {
		t.Errorf("got %v", err)
	}
}

func deadChild(t *testing.T) *child {
	t.Helper()
	c, err := startChild(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c.kill()
	return c
}

func TestDeathOfTheChildIsAnError(t *testing.T) {
	if _, err := deadChild(t).ask(t.Context(), request{Patience: patience}, nil); !errors.Is(err, errCrashed) {
		t.Errorf("got %v", err)
	}
}

func TestDeathOfAUsedChildIsNotBlamedOnTheNextFile(t *testing.T) {
	needHDF5(t)
	path := filepath.Join(t.TempDir(), "sound.h5")
	testenv.Python(t, "-c", "import h5py, sys; h5py.File(sys.argv[1], 'w')['u'] = [1.]", path)
	c := deadChild(t)
	idle, c.retire = c, time.AfterFunc(time.Hour, c.end)
	if _, err := Open(t.Context(), path, false); err != nil {
		t.Error(err)
	}
}
