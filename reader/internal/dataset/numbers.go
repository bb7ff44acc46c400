package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"unsafe"
)

const textBufferBytes = 64 << 10

// Numbers reads words and numbers that are set apart by white space or commas, and counts lines.
type Numbers struct {
	r      io.Reader
	path   string
	line   int
	buffer []byte
	rest   []byte // the unread part of buffer
	filled int64
	err    error
}

// NewNumbers returns a scanner of r, which starts at this line of the file at path. It reads ahead.
func NewNumbers(r io.Reader, path string, line int) *Numbers {
	return &Numbers{r: r, path: path, line: line, buffer: make([]byte, textBufferBytes)}
}

// Line returns the line of the last word.
func (n *Numbers) Line() int { return n.line }

// Offset returns how many bytes of r lie before the end of the last word.
func (n *Numbers) Offset() int64 { return n.filled - int64(len(n.rest)) }

func isSeparator(b byte) bool { return b <= ' ' || b == ',' }

// Word returns the next word, which is valid until the next call, or io.EOF.
func (n *Numbers) Word() ([]byte, error) {
	for {
		rest, start := n.rest, 0
		for ; start < len(rest) && isSeparator(rest[start]); start++ {
			if rest[start] == '\n' {
				n.line++
			}
		}
		end := start
		for end < len(rest) && !isSeparator(rest[end]) {
			end++
		}
		if end < len(rest) || end > start && errors.Is(n.err, io.EOF) {
			n.rest = rest[end:]
			return rest[start:end], nil
		}
		if n.rest = rest[start:]; n.err != nil {
			return nil, n.err
		}
		n.refill()
	}
}

func (n *Numbers) refill() {
	kept := copy(n.buffer, n.rest)
	if kept == len(n.buffer) {
		n.err = AtLine(n.path, n.line, "a word is longer than %d bytes", kept)
		return
	}
	count, err := n.r.Read(n.buffer[kept:])
	n.rest, n.filled, n.err = n.buffer[:kept+count], n.filled+int64(count), err
	if err != nil && !errors.Is(err, io.EOF) {
		n.err = AtLine(n.path, n.line, "%w", err)
	}
}

// Float returns the next number. The end of the text is an error, with its place like any other.
func (n *Numbers) Float() (float64, error) { return n.parse(64) }

func (n *Numbers) parse(bitSize int) (float64, error) {
	word, err := n.Word()
	if errors.Is(err, io.EOF) {
		return 0, AtLine(n.path, n.line, "%w", cutShort(err))
	} else if err != nil {
		return 0, err
	}
	value, err := strconv.ParseFloat(unsafe.String(&word[0], len(word)), bitSize)
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, strconv.ErrRange):
		return 0, AtLine(n.path, n.line, "%.40s is too large for float%d", word, bitSize)
	case bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(word, "+-")), []byte("nan")): // C prints -nan and nan(ind)
		return math.NaN(), nil
	}
	return 0, AtLine(n.path, n.line, "%.40q is not a number", word)
}

// parsed turns text into native float32 or float64. Reads must be for whole values.
type parsed struct {
	text *Numbers
	kind Kind
	err  error
}

func (p *parsed) Read(data []byte) (int, error) {
	size := p.kind.Size()
	for at := 0; at < len(data); at += size {
		value, err := p.text.parse(8 * size)
		switch {
		case err != nil:
			p.err = err
			return at, err
		case p.kind == Float32:
			binary.NativeEndian.PutUint32(data[at:], math.Float32bits(float32(value)))
		default:
			binary.NativeEndian.PutUint64(data[at:], math.Float64bits(value))
		}
	}
	return len(data), nil
}
