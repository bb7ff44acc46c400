package shard

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// repack returns an archive whose files have been through edit, with the right checksums. A nil drops the file.
func repack(data []byte, method uint16, edit func(name string, data []byte) []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, entry := range archive.File {
		raw, err := entry.OpenRaw()
		if err != nil {
			return nil
		}
		content, _ := io.ReadAll(raw)
		if content = edit(entry.Name, content); content != nil {
			if file, err := w.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: method}); err == nil {
				_, _ = file.Write(content)
			}
		}
	}
	_ = w.Close()
	return packed.Bytes()
}

func unchanged(_ string, data []byte) []byte { return data }

func TestFaultyShardsAreNamed(t *testing.T) {
	lines := testlines.Make(testlines.Full(), 20, 5)
	good := split(t, Job{Count: 5, Digest: "a"}, lines)
	whole, err := os.ReadFile(good[0])
	must(t, err)
	t.Chdir(t.TempDir())
	with := func(name string, data []byte) []string {
		must(t, os.WriteFile(name, data, 0o644))
		return append([]string{name}, good[1:]...)
	}
	edited := func(member string, edit func([]byte) []byte) []byte {
		return repack(whole, zip.Store, func(name string, data []byte) []byte {
			if name == member+".npy" {
				return edit(data)
			}
			return data
		})
	}
	drop := func([]byte) []byte { return nil }
	spoil := func(data []byte) []byte { return append(data[:len(data)-1], 0x7f) }
	newer := func(data []byte) []byte { return bytes.Replace(data, []byte(`"format":1`), []byte(`"format":9`), 1) }
	foreign := func(name string, job Job, lines *flow.Lines) []string {
		return append([]string{save(t, name, job, lines)}, good[1:]...)
	}
	for want, paths := range map[string][]string{
		"no shards":                                        nil,
		"shard 4 of 5 is missing":                          good[:4],
		"4 of 5 shards are missing: 0, 2-4":                good[1:2],
		"shard 0 of 5 is given twice: copy and " + good[0]: append(with("copy", whole), good[0]),
		"digest belongs to another job than":               foreign("digest", Job{Count: 5, Digest: "b"}, lines),
		"schema belongs to another job": foreign("schema", Job{Count: 5, Digest: "a"},
			testlines.Make(testlines.Plain(), 20, 5)),
		"one of 6 shards, not of 5": foreign("count", Job{Count: 6, Digest: "a"}, lines),
		"has 4 seeds, not 20":       foreign("seeds", Job{Count: 5, Digest: "a"}, testlines.Pick(lines, 0, 4, 1)),

		"absent":                                   {"absent"},
		". is not a shard":                         {"."},
		"text is not a shard":                      with("text", []byte("id,step\n")),
		"cut is cut short":                         with("cut", whole[:len(whole)-1]),
		"empty is cut short":                       with("empty", nil),
		"plain is not a shard, but a plain .npz":   with("plain", edited("shard", drop)),
		"newer is a shard of format 9":             with("newer", edited("shard", newer)),
		"squeezed has been compressed":             with("squeezed", repack(whole, zip.Deflate, unchanged)),
		"lacking is damaged (the array stop is mi": with("lacking", edited("stop", drop)),
		"order is damaged (the offset at byte":     with("order", edited("offsets", spoil)),
		"stop is damaged (its line 3":              with("stop", edited("stop", spoil)),
		"source is damaged (its line 3":            with("source", edited("source", spoil)),
	} {
		if _, _, err := merge(t.Context(), paths...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestNoChangedByteChangesTheResult(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries many cases")
	}
	shrinkBatches(t, 2, 1000)
	want := testlines.Make(testlines.Full(), 6, 2)
	paths := split(t, Job{Count: 2}, want)
	file, err := os.OpenFile(paths[1], os.O_RDWR, 0)
	must(t, err)
	defer file.Close()
	whole, err := io.ReadAll(file)
	must(t, err)
	for at := 0; at < len(whole); at += 3 {
		_, err := file.WriteAt([]byte{whole[at] ^ 1<<(at%8)}, int64(at))
		must(t, err)
		_, batches, err := merge(t.Context(), paths...)
		if err == nil && spelled(testlines.Join(batches)) != spelled(want) ||
			err != nil && !strings.Contains(err.Error(), paths[1]) {
			t.Fatalf("with byte %d changed, got wrong lines or the error %v", at, err)
		}
		_, err = file.WriteAt(whole[at:at+1], int64(at))
		must(t, err)
	}
}

func TestShardCutWhileItIsRead(t *testing.T) {
	shrinkBatches(t, 2, 1000)
	paths := split(t, Job{Count: 2}, testlines.Make(testlines.Plain(), 8, 5))
	set, err := Open(t.Context(), paths, 0)
	must(t, err)
	err = set.Merge(t.Context(), func(*flow.Lines) error { return os.Truncate(paths[1], 200) })
	if err == nil || !strings.Contains(err.Error(), "part1.npz was cut short") {
		t.Errorf("got %v", err)
	}
}

func TestShardNeedsAllItsLines(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "part.npz"))
	must(t, err)
	defer file.Close()
	w, err := NewWriter(file, column.Config{}, Job{Index: 1, Count: 3, Seeds: 11})
	must(t, err)
	err = errors.Join(w.Write(t.Context(), testlines.Make(testlines.Plain(), 3, 5)), w.Finish(t.Context()))
	if err == nil || !strings.Contains(err.Error(), "needs 4 lines, not 3") {
		t.Errorf("got %v", err)
	}
}

// FuzzMerge also mends the checksums, which would otherwise keep it from the checks behind them.
func FuzzMerge(f *testing.F) {
	shrinkBatches(f, 3, 200)
	for _, name := range []string{"plain", "full", "last", "thinned", "section-both"} {
		data, err := os.ReadFile(split(f, Job{Count: 1}, testlines.Make(testlines.Schemas()[name], 4, 2))[0])
		must(f, err)
		f.Add(data)
	}
	path := filepath.Join(f.TempDir(), "fuzz.npz")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, data := range [][]byte{data, repack(data, zip.Store, unchanged)} {
			must(t, os.WriteFile(path, data, 0o644))
			set, batches, err := merge(t.Context(), path)
			if err != nil {
				continue
			}
			// What merges must be fit to be written, and then merge to the same.
			lines := testlines.Join(batches)
			_, again, err := merge(t.Context(), save(t, path, set.Job, lines))
			if err != nil || spelled(testlines.Join(again)) != spelled(lines) {
				t.Fatalf("the lines did not survive a second round: %v", err)
			}
		}
	})
}
