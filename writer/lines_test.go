package writer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

// manyLines outgrow the memory of every spool, and need several chunks and blocks for every array.
// With -short, as under the race detector, only the arrays of points do.
func manyLines() *flow.Lines {
	count := 270_000
	if testing.Short() {
		count = 80_000
	}
	return testlines.Make(testlines.Schemas()["thinned"], count, 2)
}

func TestVTKAndNumPyReadWhatTheCSVSays(t *testing.T) {
	folder := t.TempDir()
	cases := map[string]*flow.Lines{"empty": testlines.Make(testlines.Full(), 0, 0), "many": manyLines()}
	for name, schema := range testlines.Schemas() {
		cases[name] = testlines.Make(schema, 60, 12)
	}
	cases["long"] = testlines.Make(testlines.Plain(), 4, 200_000)
	for name, lines := range cases {
		for _, extension := range dataFormats {
			save(t, filepath.Join(folder, name+extension), writer.Options{}, lines)
		}
	}
	got, want := string(testenv.Python(t, "testdata/check_lines.py", folder)), fmt.Sprintln(len(cases))
	if got != want {
		t.Errorf("checked %q cases, want %q", got, want)
	}
}

func TestNoByteDependsOnBatchesOrThreads(t *testing.T) {
	check := func(t *testing.T, lines *flow.Lines, extensions []string, sizes ...int) {
		batches := map[int][]*flow.Lines{}
		for _, size := range sizes {
			batches[size] = testlines.Cut(lines, size)
		}
		for _, extension := range extensions {
			want := encode(t, extension, writer.Options{Threads: 1}, lines)
			for _, size := range sizes {
				opts := writer.Options{Threads: 7, Lines: int64(lines.Len())}
				if encode(t, extension, opts, batches[size]...) != want {
					t.Errorf("%s differs in batches of %d", extension, size)
				}
			}
		}
	}
	for name, schema := range testlines.Schemas() {
		formats := lineFormats
		if testing.Short() && name != "wrapped" { // one picture and one page will do
			formats = dataFormats
		}
		t.Run(name, func(t *testing.T) { check(t, testlines.Make(schema, 40, 12), formats, 1, 7) })
	}
	t.Run("many", func(t *testing.T) { check(t, manyLines(), dataFormats, 50_001) })
}

func TestMergedShardsEqualTheSingleRun(t *testing.T) {
	for name, schema := range testlines.Schemas() {
		lines, folder := testlines.Make(schema, 23, 12), t.TempDir()
		var paths []string
		for _, i := range []int{2, 0, 1} {
			shard := writer.Shard{Index: i, Count: 3, Seeds: 23, Digest: name}
			path := filepath.Join(folder, fmt.Sprint(i, ".npz"))
			if shard.Finished(path) {
				t.Errorf("%s is finished before it was begun", path)
			}
			save(t, path, writer.Options{Shard: &shard}, testlines.Pick(lines, i, 23, 3))
			if !shard.Finished(path) {
				t.Errorf("%s is not finished", path)
			}
			paths = append(paths, path)
		}
		set, err := writer.OpenShards(t.Context(), paths, writer.Options{})
		must(t, err)
		var merged []*flow.Lines
		must(t, set.Merge(t.Context(), func(batch *flow.Lines) error {
			merged = append(merged, batch.Clone())
			return nil
		}))
		for _, extension := range lineFormats {
			if encode(t, extension, writer.Options{}, merged...) != encode(t, extension, writer.Options{}, lines) {
				t.Errorf("%s: the merged %s differs", name, extension)
			}
		}
	}
}

func TestCreateRefusesAtOnce(t *testing.T) {
	folder := t.TempDir()
	for _, c := range []struct {
		name string
		opts writer.Options
		want string
	}{
		{"lines.xyz", writer.Options{},
			"lines.xyz: unknown format; end the name in one of .csv .npz .nc .vtp .vtk .out .png .html"},
		{"lines", writer.Options{}, "unknown format"},
		{"lines.vti", writer.Options{}, "unknown format"},
		{"", writer.Options{}, "is a directory"},
		{"absent/lines.csv", writer.Options{}, "lines.csv"},
		{"lines.npz", writer.Options{TempDir: filepath.Join(folder, "absent")}, "temporary file in"},
		{"lines.png", writer.Options{View: "sideways"}, "sideways"},
		{"lines.csv", writer.Options{Shard: &writer.Shard{Count: 2}}, "shard, which is an .npz"},
		{"lines.npz", writer.Options{Shard: &writer.Shard{Index: 2, Count: 2}}, "no shard 2 of 2"},
	} {
		_, err := writer.Create(t.Context(), filepath.Join(folder, c.name), c.opts)
		wantError(t, err, c.want)
	}
	wantFiles(t, folder, "")
}

func TestOldFileStaysUntilCommit(t *testing.T) {
	for _, extension := range lineFormats {
		folder := t.TempDir()
		path := filepath.Join(folder, "old"+extension)
		must(t, os.WriteFile(path, []byte("kept"), 0o644))
		ctx, cancel := context.WithCancel(t.Context())
		file, err := writer.Create(ctx, path, writer.Options{})
		must(t, err)
		must(t, file.Write(testlines.Make(testlines.Full(), 10, 10)))
		cancel()
		if err := file.Commit(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: Commit after cancelling gave %v", extension, err)
		}
		must(t, file.Close())
		wantError(t, file.Write(testlines.Make(testlines.Full(), 1, 1)), "closed")
		if read(t, path) != "kept" {
			t.Errorf("%s was replaced", path)
		}
		wantFiles(t, folder, "old"+extension)
	}
}

func TestOneFailureCommitsNothing(t *testing.T) {
	folder := t.TempDir()
	var files []*writer.File
	for _, name := range []string{"a.csv", "b.NPZ", "c.out"} {
		file, err := writer.Create(t.Context(), filepath.Join(folder, name), writer.Options{Lines: 4})
		must(t, err)
		must(t, file.Write(testlines.Make(testlines.Plain(), 3, 5)))
		files = append(files, file)
	}
	wantError(t, writer.Commit(files...), "4 lines were announced, but 3")
	wantFiles(t, folder, "")
}

func TestWrongNumberOfEndsIsAnError(t *testing.T) {
	for _, announced := range []int64{2, 4} {
		file, err := writer.Create(t.Context(),
			filepath.Join(t.TempDir(), "ends.npz"), writer.Options{Lines: announced})
		must(t, err)
		must(t, file.Write(testlines.Make(testlines.Schemas()["last"], 3, 5)))
		wantError(t, file.Commit(), "were announced, but 3")
	}
}

func TestBadBatchesAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*flow.Lines){
		"no schema":      func(l *flow.Lines) { l.Schema = nil },
		"differs":        func(l *flow.Lines) { l.Schema.Faces = false },
		"fit 5 lines":    func(l *flow.Lines) { l.Weights = nil },
		"no points":      func(l *flow.Lines) { l.Offsets[1] = 0 },
		"positions":      func(l *flow.Lines) { l.Points.F64 = l.Points.F64[3:] },
		`"speed"`:        func(l *flow.Lines) { l.Values[0] = l.Values[1] },
		"ends on a mesh": func(l *flow.Lines) { l.Ends[2][1] = flow.End{Stop: flow.StopSurface, Surface: 2} },
	} {
		file, err := writer.Create(t.Context(), filepath.Join(t.TempDir(), "a.vtp"), writer.Options{})
		must(t, err)
		must(t, file.Write(testlines.Make(testlines.Full(), 5, 5)))
		lines := testlines.Make(testlines.Full(), 5, 5)
		spoil(lines)
		wantError(t, file.Write(lines), want)
		wantError(t, file.Commit(), want)
	}
}
