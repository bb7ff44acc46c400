package writer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

// listen makes a FIFO, and gives all that is written to it.
func listen(t *testing.T, path string) <-chan []byte {
	t.Helper()
	must(t, syscall.Mkfifo(path, 0o600))
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(path)
		received <- data
	}()
	return received
}

func TestAVolumeGoesRawThroughAFIFO(t *testing.T) {
	even, _, _ := testGrids()
	pipe, file := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "a.raw")
	received := listen(t, pipe)
	for _, path := range []string{pipe, file} {
		must(t, writer.WriteVolume(t.Context(), path, positions{flow.Header{Grid: even}}, writer.Options{}))
	}
	if string(<-received) != read(t, file) {
		t.Error("the FIFO gave other bytes than a raw file")
	}
}

func TestEveryFormatGoesThroughAFIFO(t *testing.T) {
	lines := testlines.Make(testlines.Full(), 200, 30)
	for _, extension := range append([]string{""}, dataFormats...) {
		path := filepath.Join(t.TempDir(), "pipe"+extension)
		received := listen(t, path)
		save(t, path, writer.Options{}, lines)
		if extension == "" {
			extension = ".csv"
		}
		if string(<-received) != encode(t, extension, writer.Options{}, lines) {
			t.Errorf("%s gave other bytes than a file", path)
		}
	}
}

func TestAVolumeTooLargeForTheDiskIsRefusedAtOnce(t *testing.T) {
	field, err := flow.Analytic("abc", [3]int{1 << 15, 1 << 15, 1 << 14})
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second) // or a failure would fill the disk
	defer cancel()
	err = writer.WriteVolume(ctx, filepath.Join(t.TempDir(), "huge.raw"), field, writer.Options{})
	if err == nil || !strings.Contains(err.Error(), "it takes 192 TB") {
		t.Errorf("got %v", err)
	}
}

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	must(t, err)
	return len(entries)
}

// A limit on the size of files stands in for a full disk. It strikes in a spool, in the points, or in the last bytes.
func TestFullDiskLeavesTheOldFile(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries many cases")
	}
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	lines := testlines.Make(testlines.Full(), 3000, 60)
	for _, extension := range dataFormats {
		size, folder := len(encode(t, extension, writer.Options{}, lines)), t.TempDir()
		path, before := filepath.Join(folder, "old"+extension), openDescriptors(t)
		must(t, os.WriteFile(path, []byte("kept"), 0o644))
		for _, limit := range []int{size / 8, size * 3 / 4, size - 1} {
			file, err := writer.Create(t.Context(), path, writer.Options{})
			must(t, err)
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(limit), Max: usual.Max}))
			_ = file.Write(lines) // Commit must remember
			err = file.Commit()
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
			if !errors.Is(err, syscall.EFBIG) || read(t, path) != "kept" {
				t.Errorf("%s with room for %d of %d bytes: got %v", extension, limit, size, err)
			}
			wantError(t, err, folder)
		}
		wantFiles(t, folder, "old"+extension)
		if after := openDescriptors(t); after != before {
			t.Errorf("%s: %d descriptors are open, after %d before", extension, after, before)
		}
	}
}
