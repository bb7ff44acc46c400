package textblock

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	blockBytes   = 256 << 10
	maxLineBytes = 16 << 20
)

// ByteOrderMark is what some programs put at the start of UTF-8 text.
const ByteOrderMark = "\ufeff"

// A Block is whole lines of UTF-8. Each ends in LF, but for the last of the file, and may have a CR before it.
type Block struct {
	Text []byte
	// Line is the number of the first line, from 1.
	Line int
}

// Cut removes the first line from the block, and returns it without its ending, and its number.
func (b *Block) Cut() (text []byte, line int) {
	if end := bytes.IndexByte(b.Text, '\n'); end >= 0 {
		text, b.Text = b.Text[:end], b.Text[end+1:]
	} else {
		text, b.Text = b.Text, nil
	}
	if last := len(text) - 1; last >= 0 && text[last] == '\r' {
		text = text[:last]
	}
	b.Line++
	return text, b.Line - 1
}

// A Reader delivers the blocks of one text, in order.
type Reader struct {
	// Continued keeps a line that ends in a backslash in one block with the next.
	Continued bool

	name    string
	source  io.Reader
	pending []byte // read from source, and not yet delivered
	line    int    // the number of the first pending line
	drained bool
}

// NewReader returns a reader of the text in r, which messages call name.
func NewReader(name string, r io.Reader) *Reader {
	return &Reader{name: name, source: asUTF8(r), line: 1}
}

// asUTF8 tells UTF-16 by its byte order mark, or else by the zero halves of its first letters.
func asUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return failedReader{err}
	}
	if bytes.HasPrefix(head, []byte(ByteOrderMark)) {
		_, _ = buffered.Discard(len(ByteOrderMark)) // these bytes are in the buffer
	}
	if len(head) < 2 {
		return buffered
	}
	order := unicode.LittleEndian
	switch half := len(head) == 4; {
	case head[0] == 0xff && head[1] == 0xfe, half && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
	case head[0] == 0xfe && head[1] == 0xff, half && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		order = unicode.BigEndian
	default:
		return buffered
	}
	return transform.NewReader(buffered, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// Errorf returns an error at a line of the text.
func (r *Reader) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.name, line, fmt.Errorf(format, args...))
}

// Next returns the next block, in the memory of buffer if that is large enough. After the last it returns io.EOF.
func (r *Reader) Next(buffer []byte) (Block, error) {
	text, end := append(buffer[:0], r.pending...), 0
	for size := blockBytes; end == 0 && !r.drained; size *= 2 {
		if size > maxLineBytes {
			return Block{}, r.Errorf(r.line, "the line is longer than %d MB", maxLineBytes>>20)
		}
		var err error
		if text, err = r.fill(text, size); err != nil {
			return Block{}, fmt.Errorf("%s: %w", r.name, err)
		}
		end = r.endOfLines(text)
	}
	if r.drained {
		end = len(text)
	}
	if end == 0 {
		return Block{}, io.EOF
	}
	block := Block{Text: text[:end], Line: r.line}
	r.pending = append(r.pending[:0], text[end:]...)
	r.line += bytes.Count(block.Text, []byte{'\n'})
	return block, nil
}

// Unread puts back what is left of the latest block.
func (r *Reader) Unread(rest Block) {
	r.pending, r.line = slices.Concat(rest.Text, r.pending), rest.Line
}

// fill reads until text has size bytes, and makes an LF of each CR that ends a line alone.
func (r *Reader) fill(text []byte, size int) ([]byte, error) {
	text = slices.Grow(text, max(size-len(text), 0))
	for len(text) < size && !r.drained {
		n, err := r.source.Read(text[len(text):size])
		text = text[:len(text)+n]
		if r.drained = errors.Is(err, io.EOF); err != nil && !r.drained {
			return nil, err
		}
	}
	for rest := text; ; {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 || at == len(rest)-1 {
			return text, nil
		}
		if rest[at+1] != '\n' {
			rest[at] = '\n'
		}
		rest = rest[at+1:]
	}
}

// endOfLines returns the length of the whole lines in text.
func (r *Reader) endOfLines(text []byte) int {
	for {
		end := bytes.LastIndexByte(text, '\n')
		if end < 0 || !r.Continued {
			return end + 1
		}
		if text = bytes.TrimRight(text[:end], " \t\r"); !bytes.HasSuffix(text, []byte{'\\'}) {
			return end + 1
		}
	}
}

// Head returns the start of a file as UTF-8, and whether it is text: no binary file lacks control characters for long.
func Head(start []byte) (text []byte, isText bool) {
	text, _ = io.ReadAll(asUTF8(bytes.NewReader(start))) // what is in memory can be read
	return text, !bytes.ContainsFunc(text, func(c rune) bool { return c < ' ' && (c < '\t' || c > '\r') && c != 0x1a })
}
