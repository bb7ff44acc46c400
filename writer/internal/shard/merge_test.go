package shard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save writes one shard of the job that has these lines.
func save(t testing.TB, path string, job Job, all *flow.Lines) string {
	t.Helper()
	file, err := os.Create(path)
	must(t, err)
	job.Seeds = int64(all.Len())
	w, err := NewWriter(file, column.Config{}, job)
	must(t, err)
	defer w.Close()
	must(t, errors.Join(w.Write(t.Context(), testlines.Pick(all, job.Index, all.Len(), job.Count)),
		w.Finish(t.Context()), file.Close()))
	return path
}

func split(t testing.TB, job Job, all *flow.Lines) (paths []string) {
	folder := t.TempDir()
	for job.Index = range job.Count {
		paths = append(paths, save(t, filepath.Join(folder, fmt.Sprintf("part%d.npz", job.Index)), job, all))
	}
	return paths
}

func merge(ctx context.Context, paths ...string) (set *Set, batches []*flow.Lines, err error) {
	if set, err = Open(ctx, paths, 0); err != nil {
		return nil, nil, err
	}
	err = set.Merge(ctx, func(lines *flow.Lines) error {
		batches = append(batches, lines.Clone())
		return nil
	})
	return set, batches, err
}

// spelled gives equal text for equal lines, NaNs included.
func spelled(lines *flow.Lines) string {
	arrays := *lines
	arrays.Schema = nil
	return fmt.Sprint(arrays)
}

func shrinkBatches(t testing.TB, lines, bytes int64) {
	usualLines, usualBytes := batchLines, batchBytes
	t.Cleanup(func() { batchLines, batchBytes = usualLines, usualBytes })
	batchLines, batchBytes = lines, bytes
}

func TestMergeGivesTheLinesBack(t *testing.T) {
	shrinkBatches(t, 11, 900)
	for name, schema := range testlines.Schemas() {
		for _, size := range [][2]int{{1, 30}, {3, 31}, {17, 40}, {5, 2}, {2, 0}} {
			want := testlines.Make(schema, size[1], 20)
			set, batches, err := merge(t.Context(), split(t, Job{Count: size[0]}, want)...)
			must(t, err)
			if spelled(testlines.Join(batches)) != spelled(want) || !reflect.DeepEqual(set.Schema, schema) {
				t.Errorf("%s: %d lines in %d shards came back changed", name, size[1], size[0])
			}
			for _, batch := range batches {
				if batch.Len() > 11 || batch.Len() > 1 && 4*batch.Points.Len() > 900 {
					t.Errorf("%s: a batch has %d lines and %d coordinates", name, batch.Len(), batch.Points.Len())
				}
			}
		}
	}
}

func TestHundredsOfShardsWithOddNamesAndAnExtra(t *testing.T) {
	schema := testlines.Full()
	schema.Meshes[0].Name, schema.Sources[0], schema.Attributes[0].Name = "caf\xe9.stl", `C:\new`, "shard"
	schema.Grid.Radius, schema.Periods = 3389500, [3]float64{9, 0, 8}
	want := testlines.Make(schema, 1000, 5)
	job := Job{Count: 300, Seeds: 1000, Digest: "\xff\x00", Extra: json.RawMessage(`{"T":[1,2.5]}`)}
	set, batches, err := merge(t.Context(), split(t, job, want)...)
	must(t, err)
	if spelled(testlines.Join(batches)) != spelled(want) ||
		!reflect.DeepEqual(set.Schema, schema) || !reflect.DeepEqual(set.Job, job) {
		t.Errorf("the job came back changed, as %+v", set.Job)
	}
}

func TestFinished(t *testing.T) {
	job := Job{Index: 1, Count: 3, Seeds: 9, Digest: "a"}
	path := split(t, job, testlines.Make(testlines.Plain(), 9, 5))[1]
	for _, other := range []Job{{0, 3, 9, "a", nil}, {1, 4, 9, "a", nil}, {1, 3, 8, "a", nil}, {1, 3, 9, "b", nil}} {
		if Finished(path, other) {
			t.Errorf("%+v is taken for %+v", job, other)
		}
	}
	if !Finished(path, job) {
		t.Error("the shard is not finished")
	}
	must(t, os.Truncate(path, 1000))
	if Finished(path, job) {
		t.Error("a cut shard is finished")
	}
}

// Never write these files again: they are what users have on their disks.
func TestFormat1MergesForEver(t *testing.T) {
	folder := filepath.Join("..", "..", "..", "testdata", "shards")
	set, batches, err := merge(t.Context(), filepath.Join(folder, "part2.npz"),
		filepath.Join(folder, "part0.npz"), filepath.Join(folder, "part1.npz"))
	must(t, err)
	want, err := os.ReadFile(filepath.Join(folder, "merged.txt"))
	must(t, err)
	if got := describe(set, testlines.Join(batches)); got != string(want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// describe names each field that format 1 knows, so that new ones do not change its text.
func describe(set *Set, lines *flow.Lines) string {
	s := set.Schema
	text := fmt.Sprintln(set.Job.Count, set.Job.Seeds, set.Job.Digest, string(set.Job.Extra))
	text += fmt.Sprintln(s.Grid.Dims(), exact.Array(s.Grid.Position(1, 1, 1)), s.Direction, s.Normalization,
		s.Step, s.Timed, s.Last, s.Every, s.Wide)
	text += fmt.Sprintln(s.Faces, s.Weighted, s.Sources, s.Seam)
	for _, mesh := range s.Meshes {
		text += fmt.Sprintln(mesh.Name, hostmem.View[float64](hostmem.Bytes(mesh.Vertices)), mesh.Triangles)
	}
	for line, ends := range lines.Ends {
		text += fmt.Sprintln("line", lines.IDs[line], lines.Count(line), lines.Sources[line], lines.Weights[line])
		for _, end := range ends {
			text += fmt.Sprintln("  end", end.T, end.Steps, end.Stop, end.Face, end.Surface)
		}
	}
	text += fmt.Sprintln("points", lines.Points.F64) + fmt.Sprintln("times", lines.T)
	for a, values := range lines.Values {
		text += fmt.Sprintln(s.Attributes[a].Name, values.F32, values.F64)
	}
	return text
}
