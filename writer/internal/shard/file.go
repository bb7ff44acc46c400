package shard

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
)

// A member is what is left to read of one array. A copy of it reads on by itself.
type member struct {
	name         string
	header       []byte
	offset, size int64
	crc, wantCRC uint32
}

// read fills dst with the next bytes. With the last of them it checks the sum of all.
func (m *member) read(r io.ReaderAt, dst []byte) error {
	if int64(len(dst)) > m.size {
		return damaged("the array %s ends early, at byte %d", m.name, m.offset+m.size)
	}
	if _, err := r.ReadAt(dst, m.offset); errors.Is(err, io.EOF) {
		return fmt.Errorf("was cut short while it was read, at about byte %d", m.offset)
	} else if err != nil {
		return fmt.Errorf("cannot be read at byte %d: %w", m.offset, err)
	}
	m.offset, m.size = m.offset+int64(len(dst)), m.size-int64(len(dst))
	m.crc = crc32.Update(m.crc, crc32.IEEETable, dst)
	if m.size == 0 && m.crc != m.wantCRC {
		return damaged("the array %s, which ends at byte %d, fails its checksum", m.name, m.offset)
	}
	return nil
}

// readAll returns the array's data.
func (m member) readAll(r io.ReaderAt) ([]byte, error) {
	data, err := hostmem.Make[byte](m.size)
	if err != nil {
		return nil, fmt.Errorf("has an array %s that is too large: %w", m.name, err)
	}
	return data, m.read(r, data)
}

// A file is a shard whose record has been read, and whose arrays have the shapes that this implies.
// It is not kept open, since a job may have more shards than a process may have descriptors.
type file struct {
	path string
	*record
	members map[string]member
	points  int64
}

// with runs work on the open file. The errors of work are the rest of a sentence that starts with the path.
func (f *file) with(work func(*os.File) error) error {
	opened, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer opened.Close()
	if err := work(opened); err != nil {
		return fmt.Errorf("%s %w", f.path, err)
	}
	return nil
}

func openFile(path string) (*file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() { // opening a FIFO would hang
		return nil, fmt.Errorf("%s is not a shard: it is not a regular file", path)
	}
	f := &file{path: path}
	return f, f.with(func(r *os.File) error {
		if err := f.readDirectory(r, info.Size()); err != nil {
			return err
		}
		text, err := f.members[recordArray].readAll(r)
		if err != nil {
			return err
		}
		if f.record, err = decodeRecord(text); err != nil {
			return err
		}
		return f.checkShapes()
	})
}

func (f *file) readDirectory(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		start := make([]byte, 2)
		if n, _ := r.ReadAt(start, 0); !bytes.HasPrefix([]byte("PK"), start[:n]) {
			return errors.New("is not a shard: it is not an .npz file")
		}
		return fmt.Errorf("is cut short or damaged: its %d bytes do not end in a zip directory", size)
	}
	if !slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return entry.Name == recordArray+".npy" }) {
		return errors.New("is not a shard, but a plain .npz; shards are written with -shard")
	}
	f.members = map[string]member{}
	left := uint64(size) // arrays that overlap could hold more than the file does
	for _, entry := range archive.File {
		name := strings.TrimSuffix(entry.Name, ".npy")
		if entry.Method != zip.Store {
			return errors.New("has been compressed; only a shard as it was written can be merged")
		}
		offset, err := entry.DataOffset()
		if err != nil || entry.UncompressedSize64 > left || offset < 0 ||
			offset > size-int64(entry.UncompressedSize64) {
			return damaged("the array %q is not where the directory says", name)
		}
		left -= entry.UncompressedSize64
		m := member{
			name: name, header: make([]byte, npz.HeaderSize), offset: offset,
			size: int64(entry.UncompressedSize64), wantCRC: entry.CRC32,
		}
		if err := m.read(r, m.header); err != nil {
			return err
		}
		f.members[name] = m
	}
	return nil
}

func (f *file) layout() npz.Layout {
	layout := npz.NewLayout(&f.Schema, true)
	if f.hasTimes() {
		return layout.WithTimes()
	}
	return layout
}

func (f *file) hasTimes() bool {
	_, ok := f.members[npz.TimesArray]
	return ok && f.Schema.Weighted
}

// checkShapes compares each header with the one that would have been written, so none has to be parsed.
func (f *file) checkShapes() error {
	layout, lines := f.layout(), f.linesBefore(f.Seeds)
	f.points = f.members["points"].size / int64(layout.PerPoint[0].RowSize())
	var first error
	check := func(rows int64, columns ...column.Column) {
		for _, c := range columns {
			m := f.members[c.Name]
			if first == nil && (!bytes.Equal(m.header, npz.RowsHeader(c, rows)) || m.size != rows*int64(c.RowSize())) {
				first = damaged("the array %s is missing, or does not have %d rows of the right type", c.Name, rows)
			}
		}
	}
	check(f.points, layout.PerPoint...)
	check(lines+1, layout.Offsets)
	check(lines, layout.PerLine...)
	if len(f.Meshes) > 0 {
		var vertices, triangles int64
		for _, mesh := range f.Meshes {
			vertices, triangles = vertices+int64(mesh.Vertices), triangles+int64(mesh.Triangles)
		}
		check(vertices, column.Column{Name: verticesArray, Type: column.TypeOf[float64](), Width: 3})
		check(triangles, column.Column{Name: trianglesArray, Type: column.TypeOf[int32](), Width: 3})
	}
	if f.Grid.Points > 0 && f.Index == 0 {
		check(f.Grid.Points, column.Column{Name: gridArray, Type: column.TypeOf[float64](), Width: 3})
	}
	if f.Grid.Heights > 0 && f.Index == 0 {
		check(f.Grid.Heights, column.Column{Name: heightsArray, Type: column.TypeOf[float32](), Width: 1})
	}
	return first
}

// Read returns the job of the finished shard at path.
func Read(path string) (Job, error) {
	f, err := openFile(path)
	if err != nil {
		return Job{}, err
	}
	return f.Job, nil
}

// Finished reports whether path holds this very shard. It reads the record and the arrays' headers, not their data.
func Finished(path string, job Job) bool {
	f, err := openFile(path)
	return err == nil && f.Index == job.Index && f.Count == job.Count && f.Seeds == job.Seeds && f.Digest == job.Digest
}
