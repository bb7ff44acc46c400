package npy

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Archive is a .npz file: named arrays in a zip archive.
var Archive = dataset.Format{
	Name: "NumPy .npz", Extensions: []string{".npz"}, Open: openArchive,
	Magic: func(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) },
}

// An entry is one array in an archive.
type entry struct {
	Header
	path, name string
	start      int64 // of the stored bytes in the archive
	stored     int64
	deflated   bool
	checksum   uint32
}

func openArchive(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	set := &dataset.Dataset{}
	var entries []entry
	err := dataset.WithFile(path, func(file *os.File, size int64) error {
		archive, err := zip.NewReader(file, size)
		if err != nil {
			return dataset.At(path, size, "the archive is cut short or damaged: %w", err)
		}
		for _, member := range archive.File {
			if !strings.HasSuffix(member.Name, ".npy") || ctx.Err() != nil {
				continue
			}
			switch e, err := readEntry(path, file, size, member); {
			case errors.Is(err, errors.ErrUnsupported):
				set.Arrays = append(set.Arrays, dataset.Array{Name: e.name, Unsupported: err})
			case err != nil:
				return err
			default:
				entries = append(entries, e)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	coords, err := findCoordinates(entries, hints)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if len(e.Shape) > 1 && ctx.Err() == nil {
			set.Arrays = append(set.Arrays, coords.describe(e, hints, set))
		}
	}
	set.Contents = contents(entries, hints.Axes)
	return set, ctx.Err()
}

func (e entry) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: array %q, which starts at byte %d: %w", e.path, e.name, e.start, err)
}

func readEntry(path string, file *os.File, size int64, member *zip.File) (e entry, err error) {
	e = entry{
		path: path, name: strings.TrimSuffix(member.Name, ".npy"), stored: int64(member.CompressedSize64),
		deflated: member.Method == zip.Deflate, checksum: member.CRC32,
	}
	if !e.deflated && member.Method != zip.Store {
		return e, dataset.Unsupported("zip compression method %d is not supported", member.Method)
	}
	if e.start, err = member.DataOffset(); err != nil {
		return e, e.wrap(err)
	}
	if err := dataset.CheckSize(path, size, e.start, e.stored); err != nil {
		return e, err
	}
	if e.Header, err = ReadHeader(e.open(file)); errors.Is(err, errors.ErrUnsupported) {
		return e, err
	} else if err != nil {
		return e, e.wrap(err)
	}
	need := e.Offset + e.Bytes
	if uint64(need) != member.UncompressedSize64 ||
		need/dataset.DeflateRatio > e.stored || !e.deflated && need != e.stored {
		return e, e.wrap(fmt.Errorf("its shape %v needs %d bytes, and the archive has %d, stored in %d",
			e.Shape, need, member.UncompressedSize64, e.stored))
	}
	return e, nil
}

// open returns the entry's .npy file.
func (e entry) open(file *os.File) io.Reader {
	stored := io.NewSectionReader(file, e.start, e.stored)
	if e.deflated {
		return flate.NewReader(bufio.NewReaderSize(stored, 1<<16))
	}
	return stored
}

// verified hands use the entry's data, which use must read to its end, and then compares the checksum.
func (e entry) verified(use func(data io.Reader) error) error {
	return e.wrap(dataset.WithFile(e.path, func(file *os.File, _ int64) error {
		sum := crc32.NewIEEE()
		data := io.TeeReader(e.open(file), sum)
		if _, err := io.CopyN(io.Discard, data, e.Offset); err != nil {
			return err
		}
		if err := use(data); err != nil {
			return err
		}
		if err := dataset.ExpectEnd(data); err != nil {
			return err
		}
		if sum.Sum32() != e.checksum {
			return errors.New("the data is damaged: its checksum is wrong")
		}
		return nil
	}))
}

func (e entry) read(ctx context.Context, layout dataset.Layout, dst dataset.Target) error {
	if e.deflated {
		return e.verified(func(data io.Reader) error { return layout.ReadStream(ctx, data, dst) })
	}
	group, _ := parallel.NewGroup(ctx)
	if dst.Box == layout.Box { // a part cannot be verified without reading all
		group.Go(func() error {
			return e.verified(func(data io.Reader) error { return layout.ReadStream(ctx, data, dataset.Target{}) })
		})
	}
	group.Go(func() error { return layout.ReadFile(ctx, e.path, e.start+e.Offset, dst) })
	return group.Wait()
}
