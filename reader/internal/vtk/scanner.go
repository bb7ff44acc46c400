package vtk

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const (
	windowBytes = 32 << 10
	maxWord     = 4 << 10
)

// A place is a byte of a file and its line. The line is 0 where binary data has made lines meaningless.
type place struct {
	offset int64
	line   int
}

func (p place) errorf(file File, format string, args ...any) error {
	if p.line == 0 {
		return dataset.At(file.Path, p.offset, format, args...)
	}
	return dataset.AtLine(file.Path, p.line, format, args...)
}

// A scanner walks through the text of a file; setting its place moves it. It keeps its first error,
// and from then on acts as if the file had ended.
type scanner struct {
	place
	ctx    context.Context
	file   File
	r      io.ReaderAt
	size   int64
	buffer []byte
	start  int64 // of buffer, in the file
	err    error
}

func newScanner(ctx context.Context, file File, r io.ReaderAt, size int64) *scanner {
	return &scanner{
		place: place{line: 1}, ctx: ctx, file: file, r: r, size: size, buffer: make([]byte, 0, min(windowBytes, size)),
	}
}

// fail records an error at the scanner's place.
func (s *scanner) fail(format string, args ...any) {
	s.check(s.errorf(s.file, format, args...))
}

func (s *scanner) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

// window returns some of the bytes ahead. It is empty only at the end.
func (s *scanner) window() []byte {
	if s.err != nil || s.offset >= s.size {
		return nil
	}
	if s.offset < s.start || s.offset >= s.start+int64(len(s.buffer)) {
		s.start, s.buffer = s.offset, s.buffer[:min(int64(cap(s.buffer)), s.size-s.offset)]
		if n, err := s.r.ReadAt(s.buffer, s.start); n < len(s.buffer) {
			s.fail("%w", err)
		}
		if s.check(s.ctx.Err()); s.err != nil {
			return nil
		}
	}
	return s.buffer[s.offset-s.start:]
}

// pass moves over text, which is the start of the window.
func (s *scanner) pass(text []byte) {
	s.offset += int64(len(text))
	if s.line > 0 {
		s.line += bytes.Count(text, []byte{'\n'})
	}
}

// ReadByte lets an xml.Decoder read without reading ahead.
func (s *scanner) ReadByte() (byte, error) {
	window := s.window()
	if len(window) == 0 {
		return 0, io.EOF
	}
	s.pass(window[:1])
	return window[0], nil
}

func (s *scanner) Read(data []byte) (int, error) {
	n := copy(data, s.window())
	if s.pass(data[:n]); n == 0 && len(data) > 0 {
		return 0, io.EOF
	}
	return n, nil
}

// skipTo moves to the next such byte, or to the end.
func (s *scanner) skipTo(stop byte) {
	for window := s.window(); len(window) > 0; window = s.window() {
		if at := bytes.IndexByte(window, stop); at >= 0 {
			s.pass(window[:at])
			return
		}
		s.pass(window)
	}
}

// take moves over at most limit bytes that belong, and returns them.
func (s *scanner) take(limit int, belongs func(byte) bool) string {
	var taken []byte
	for window := s.window(); len(window) > 0 && len(taken) < limit && belongs(window[0]); window = s.window() {
		taken = append(taken, window[0])
		s.pass(window[:1])
	}
	return string(taken)
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (s *scanner) skipSpace() {
	for window := s.window(); len(window) > 0 && isSpace(window[0]); window = s.window() {
		s.pass(window[:1])
	}
}

// word returns the next word, or "" at the end.
func (s *scanner) word() string {
	s.skipSpace()
	return s.take(maxWord, func(c byte) bool { return !isSpace(c) })
}

// restOfLine returns what is left of the line, and moves to the next.
func (s *scanner) restOfLine() string {
	text := s.take(maxWord, func(c byte) bool { return c != '\n' })
	s.skipTo('\n')
	_, _ = s.ReadByte() // the last line needs no ending
	return text
}

func cutShort(what string) error {
	return fmt.Errorf("the file is cut short %s: %w", what, io.ErrUnexpectedEOF)
}
