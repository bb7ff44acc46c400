package stream

import (
	"bytes"
	"context"
	"io"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
)

// spoolMemory is the most that a Spool keeps in memory. Small outputs need no temporary file.
const spoolMemory = 1 << 20

// A Spool keeps bytes until they can be written out: a few in memory, more in a temporary file.
type Spool struct {
	folder string
	memory []byte
	file   *atomicfile.Scratch
	size   int64
}

// NewSpool returns a Spool that puts its file in folder, or in the system's temporary folder if that is "".
func NewSpool(folder string) *Spool { return &Spool{folder: folder} }

// Write appends to the spool. It must not follow Reader or Drain.
func (s *Spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= spoolMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = atomicfile.NewScratch(s.folder); err != nil {
			return 0, err
		}
		if _, err := s.file.Write(s.memory); err != nil {
			return 0, err
		}
		s.memory = nil
	}
	return s.file.Write(p)
}

// Reader returns a reader of all that was written.
func (s *Spool) Reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.memory)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

// Drain copies all that was written to w, and closes the spool, which gives its room on the disk back.
func (s *Spool) Drain(ctx context.Context, w io.Writer) error {
	defer s.Close()
	if s.file == nil {
		return WriteBytes(ctx, w, s.memory)
	}
	return Copy(ctx, w, s.file.File, s.size)
}

// Close discards what the spool holds. It may be called more than once.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // its contents no longer matter
	}
	*s = Spool{}
}
