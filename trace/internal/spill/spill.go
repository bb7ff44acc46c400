package spill

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A Piece is the header of some points of one line.
type Piece struct {
	// Line is the line's number.
	Line int64
	// Offset is the place of the first point, counted from the line's seed, and Count the number of points.
	Offset, Count int64
}

const (
	pieceBytes = 24
	// firstBytes is the memory that a spill starts with. Clearing all of it would take longer than a small call does.
	firstBytes = 1 << 18
)

// A run is pieces whose lines ascend.
type run struct {
	// next and end are offsets in the spill, and line is that of the piece at next.
	next, end, line int64
}

// A Spill is a log of pieces. It is written whole, and then read in order of lines.
type Spill struct {
	folder     string
	pointBytes int64
	// memory holds the start of the log, up to memoryBytes, and file the rest.
	memoryBytes int64
	memory      []byte
	file        *os.File
	writer      *bufio.Writer
	reader      *bufio.Reader
	size        int64
	runs        []run
	last        int64
}

// New returns a spill that keeps so many bytes in memory, and the rest in a file in folder.
func New(folder string, memoryBytes, pointBytes int64) (*Spill, error) {
	memory, err := hostmem.Make[byte](min(memoryBytes, firstBytes))
	return &Spill{
		folder: folder, pointBytes: pointBytes, memoryBytes: memoryBytes, memory: memory[:0],
		reader: bufio.NewReaderSize(nil, 1<<15),
	}, err
}

// Add appends a piece. Where two pieces of a line have the same point, the later one counts.
func (s *Spill) Add(piece Piece, points []byte) error {
	if len(s.runs) == 0 || piece.Line <= s.last {
		s.runs = append(s.runs, run{next: s.size, line: piece.Line})
	}
	for _, data := range [][]byte{hostmem.Bytes([]Piece{piece}), points} {
		if err := s.write(data); err != nil {
			return fmt.Errorf("keeping lines on disk: %w", err)
		}
	}
	s.runs[len(s.runs)-1].end, s.last = s.size, piece.Line
	return nil
}

func (s *Spill) write(data []byte) (err error) {
	if s.size += int64(len(data)); s.size > int64(cap(s.memory)) && int64(cap(s.memory)) < s.memoryBytes {
		if all, err := hostmem.Make[byte](s.memoryBytes); err == nil {
			s.memory = append(all[:0], s.memory...)
		}
		s.memoryBytes = int64(cap(s.memory)) // if memory has become short, the file takes the rest
	}
	fits := min(len(data), cap(s.memory)-len(s.memory))
	if s.memory, data = append(s.memory, data[:fits]...), data[fits:]; len(data) == 0 {
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.folder, "flowtrace-*.spill"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where an open file can be removed, not even a kill leaves it behind
		s.writer = bufio.NewWriterSize(s.file, 1<<20)
	}
	_, err = s.writer.Write(data)
	return err
}

func (s *Spill) from(offset, end int64) io.Reader {
	held := int64(len(s.memory))
	head := bytes.NewReader(s.memory[min(offset, held):min(end, held)])
	if end <= held {
		return head
	}
	offset = max(offset, held)
	return io.MultiReader(head, io.NewSectionReader(s.file, offset-held, end-offset))
}

// Collect reads the pieces of all lines before end that it has not read yet. Each goes where target says.
func (s *Spill) Collect(ctx context.Context, end int64, target func(Piece) []byte) error {
	if s.writer != nil {
		if err := s.writer.Flush(); err != nil {
			return fmt.Errorf("keeping lines on disk: %w", err)
		}
	}
	for i := range s.runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.collectRun(&s.runs[i], end, target); err != nil {
			return fmt.Errorf("reading lines back from disk: %w", err)
		}
	}
	return nil
}

func (s *Spill) collectRun(r *run, end int64, target func(Piece) []byte) error {
	if r.line >= end || r.next == r.end {
		return nil
	}
	s.reader.Reset(s.from(r.next, r.end))
	for piece := make([]Piece, 1); r.next < r.end; r.next += pieceBytes + piece[0].Count*s.pointBytes {
		if _, err := io.ReadFull(s.reader, hostmem.Bytes(piece)); err != nil {
			return err
		}
		if r.line = piece[0].Line; r.line >= end {
			break
		}
		if _, err := io.ReadFull(s.reader, target(piece[0])); err != nil {
			return err
		}
	}
	return nil
}

// Reset empties the spill, and removes its file.
func (s *Spill) Reset() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed
		_ = os.Remove(s.file.Name())
	}
	s.memory, s.file, s.writer, s.size, s.runs = s.memory[:0], nil, nil, 0, nil
}
