package writer_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer"
)

// BenchmarkWrite writes each format, and beside it as many bytes with plain sequential writes. "%plain" is the
// format's speed as a share of theirs. "%plain-synced" is that share when both then wait for the disk.
// Set TMPDIR to choose the file system.
func BenchmarkWrite(b *testing.B) {
	attributes := testlines.Plain()
	attributes.Normalization = flow.NormalizeOff
	attributes.Attributes = []flow.Attribute{{Name: "speed", Components: 1}, {Name: "velocity", Components: 3}}
	for _, c := range []struct {
		name                  string
		schema                *flow.Schema
		lines, steps, batches int
	}{
		{"lines", testlines.Plain(), 20_000, 1000, 4},
		{"attributes", attributes, 10_000, 1000, 4},
		{"ends", testlines.Schemas()["last"], 1 << 20, 1000, 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			batch := testlines.Make(c.schema, c.lines, c.steps)
			b.Run("csv", func(b *testing.B) { comparePlain(b, ".csv", testlines.Pick(batch, 0, batch.Len()/4, 1), 1) })
			for _, extension := range []string{".npz", ".nc", ".vtp", ".vtk", ".out"} {
				b.Run(extension[1:], func(b *testing.B) { comparePlain(b, extension, batch, c.batches) })
			}
		})
	}
}

func comparePlain(b *testing.B, extension string, batch *flow.Lines, batches int) {
	path := filepath.Join(b.TempDir(), "lines"+extension)
	var ours, plain struct{ written, synced time.Duration }
	var size int64
	measure := func(total *struct{ written, synced time.Duration }, write func()) {
		start := time.Now()
		write()
		total.written += time.Since(start)
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		must(b, err)
		must(b, file.Sync())
		total.synced += time.Since(start)
		size, err = file.Seek(0, io.SeekEnd)
		must(b, errors.Join(err, file.Close(), os.Remove(path)))
	}
	for b.Loop() {
		measure(&ours, func() {
			save(b, path, writer.Options{Lines: int64(batches * batch.Len())},
				slices.Repeat([]*flow.Lines{batch}, batches)...)
		})
		measure(&plain, func() { writePlain(b, path, hostmem.Bytes(batch.Points.F32), size) })
	}
	b.ReportMetric(float64(ours.written)/float64(b.N), "ns/op")
	b.ReportMetric(float64(size)*float64(b.N)/1e6/ours.written.Seconds(), "MB/s")
	b.ReportMetric(100*plain.written.Seconds()/ours.written.Seconds(), "%plain")
	b.ReportMetric(100*plain.synced.Seconds()/ours.synced.Seconds(), "%plain-synced")
}

func writePlain(b *testing.B, path string, data []byte, size int64) {
	file, err := os.Create(path)
	must(b, err)
	for size > 0 {
		for piece := range slices.Chunk(data[:min(int64(len(data)), size)], 1<<20) {
			_, err := file.Write(piece)
			must(b, err)
			size -= int64(len(piece))
		}
	}
	must(b, file.Close())
}

// BenchmarkMerge reads 200 shards, and writes nothing.
func BenchmarkMerge(b *testing.B) {
	lines, folder := testlines.Make(testlines.Plain(), 40_000, 1000), b.TempDir()
	paths := make([]string, 200)
	for i := range paths {
		paths[i] = filepath.Join(folder, fmt.Sprint(i, ".npz"))
		shard := &writer.Shard{Index: i, Count: len(paths), Seeds: int64(lines.Len())}
		save(b, paths[i], writer.Options{Shard: shard}, testlines.Pick(lines, i, lines.Len(), len(paths)))
	}
	b.SetBytes(4 * int64(lines.Points.Len()))
	for b.Loop() {
		set, err := writer.OpenShards(b.Context(), paths, writer.Options{})
		must(b, err)
		must(b, set.Merge(b.Context(), func(*flow.Lines) error { return nil }))
	}
}
