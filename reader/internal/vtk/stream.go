package vtk

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// A damageError is a fault at a byte of the file, met while reading decoded bytes.
type damageError struct {
	offset int64
	cause  error
}

func (e *damageError) Error() string { return fmt.Sprintf("at byte %d: %v", e.offset, e.cause) }

// A stream is the bytes that a part of a file holds, as they are or in base64.
type stream struct {
	r          io.ReaderAt
	start, end int64
	base64     bool
	skip       int64 // bytes at the start that do not belong: base64 can be entered only at every third
}

// size returns how many bytes there is room for.
func (s stream) size() int64 {
	if s.base64 {
		return (s.end-s.start)/4*3 - s.skip
	}
	return s.end - s.start - s.skip
}

// damage returns an error at the place in the file that holds byte at of the stream.
func (s stream) damage(at int64, format string, args ...any) error {
	if at += s.skip; s.base64 {
		at = at / 3 * 4
	}
	return &damageError{min(s.start+at, s.end), fmt.Errorf(format, args...)}
}

// need returns an error unless there is room for length bytes from at on.
func (s stream) need(at, length int64) error {
	if at > s.size() || length > s.size()-at {
		return s.damage(s.size(), "the data is cut short: %d bytes are declared, and %d are there",
			length, max(s.size()-at, 0))
	}
	return nil
}

// after returns what follows a header of this length. In base64, a header may be encoded on its own.
func (s stream) after(length int64) (stream, error) {
	if s.skip = length; !s.base64 {
		return s, nil
	}
	var last [1]byte
	end := s.start + (length+2)/3*4
	if err := s.readFile(last[:], end-1); err != nil {
		return s, err
	}
	if last[0] == '=' {
		s.start, s.skip = end, 0
	}
	return s, nil
}

func (s stream) readFile(data []byte, offset int64) error {
	if n, err := s.r.ReadAt(data, offset); n < len(data) {
		if errors.Is(err, io.EOF) {
			err = cutShort("here")
		}
		return &damageError{offset + int64(n), err}
	}
	return nil
}

// ReadAt fills all of data, or fails.
func (s stream) ReadAt(data []byte, at int64) (int, error) {
	err := s.need(at, int64(len(data)))
	switch {
	case err != nil:
	case s.base64:
		err = s.decode(data, at+s.skip)
	default:
		err = s.readFile(data, s.start+s.skip+at)
	}
	if err != nil {
		return 0, err
	}
	return len(data), nil
}

// scratch holds buffers for bytes on their way to being decoded.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

func borrow(size int64) *[]byte {
	buffer := scratch.Get().(*[]byte)
	*buffer = slices.Grow((*buffer)[:0], int(size))[:size]
	return buffer
}

func (s stream) decode(data []byte, at int64) error {
	lead := at % 3
	groups, offset := (lead+int64(len(data))+2)/3, s.start+at/3*4
	buffer := borrow(7 * groups)
	defer scratch.Put(buffer)
	text, plain := (*buffer)[:4*groups], (*buffer)[4*groups:]
	if err := s.readFile(text, offset); err != nil {
		return err
	}
	n, err := base64.StdEncoding.Decode(plain, text)
	// The decoder skips line breaks, which would shift all that follows; they leave n too small for whole groups.
	if err != nil || int64(n) < lead+int64(len(data)) {
		var bad base64.CorruptInputError
		errors.As(err, &bad)
		return &damageError{
			offset + int64(bad), errors.New("the base64 text is damaged, ends early or has line breaks"),
		}
	}
	copy(data, plain[lead:])
	return nil
}
