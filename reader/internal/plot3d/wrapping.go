package plot3d

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"sort"
	"strconv"
	"sync"
	"weak"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
)

// A wrapping is one way in which a file may hold its numbers: bare, between Fortran's record marks, or as text.
// It offers them as bare bytes, in which each number of a text is a float64.
type wrapping struct {
	path    string
	size    int64 // of the bare bytes
	integer dataset.Element
	records []record // nil without marks
	text    *text    // nil in a binary file
}

// A record ends at this offset of the bare bytes, which lie further on in the file by shift.
type record struct {
	end, shift int64
	// continued says that it is a part of one that was too long for a mark.
	continued bool
}

// maxRecords is far more than the planes of any one block.
const maxRecords = 1 << 18

// wrappings lists those that a file may have. It also returns the numbers of a text, for the caller to hold on to.
func wrappings(ctx context.Context, path string, file *os.File, size int64) (all []*wrapping, parsed *[]float64) {
	numbers := dataset.NewNumbers(io.NewSectionReader(file, 0, min(size, 256)), path, 1)
	if first, _ := numbers.Word(); len(first) > 0 && len(bytes.Trim(first, "0123456789*")) == 0 {
		w := &wrapping{path: path, integer: dataset.Native(dataset.Float64), text: new(text)}
		if values, err := w.text.load(ctx, path); err == nil {
			w.size = 8 * int64(len(*values))
			return []*wrapping{w}, values
		}
	}
	for _, big := range []bool{false, true} {
		integer := dataset.Element{Kind: dataset.Int32, BigEndian: big}
		all = append(all, &wrapping{path: path, size: size, integer: integer})
		for _, mark := range []dataset.Kind{dataset.Int32, dataset.Int64} {
			if records := walk(file, size, dataset.Element{Kind: mark, BigEndian: big}); records != nil {
				bare := records[len(records)-1].end
				all = append(all, &wrapping{path: path, size: bare, integer: integer, records: records})
			}
		}
	}
	return all, nil
}

// walk returns the records of a file, or nil unless each has its length before and after it.
func walk(file io.ReaderAt, size int64, mark dataset.Element) (records []record) {
	width := int64(mark.Kind.Size())
	word := make([]byte, width)
	markAt := func(offset int64) float64 {
		if n, _ := file.ReadAt(word, offset); n < len(word) {
			return 0
		}
		return mark.Value(word)
	}
	for at, end := int64(0), int64(0); at < size; {
		before := markAt(at)
		length := int64(min(math.Abs(before), float64(size)))
		if length == 0 || math.Abs(markAt(at+width+length)) != math.Abs(before) || len(records) == maxRecords {
			return nil
		}
		records = append(records, record{end + length, at + width - end, before < 0})
		at, end = at+length+2*width, end+length
	}
	return records
}

// recordAt returns the index of the record that holds a bare byte.
func (w *wrapping) recordAt(offset int64) int {
	return sort.Search(len(w.records), func(i int) bool { return w.records[i].end > offset })
}

// endsAt reports whether the record that holds one offset ends at another, or there are no records.
func (w *wrapping) endsAt(offset, end int64) bool {
	at := w.recordAt(offset)
	return w.records == nil || at < len(w.records) && w.records[at].end == end
}

// recordsFrom counts the records from an offset on.
func (w *wrapping) recordsFrom(offset int64) (count int) {
	for _, r := range w.records[w.recordAt(offset):] {
		if !r.continued {
			count++
		}
	}
	return count
}

// with hands the bare bytes to use.
func (w *wrapping) with(ctx context.Context, use func(io.ReaderAt) error) error {
	if w.text != nil {
		values, err := w.text.load(ctx, w.path)
		if err != nil {
			return err
		}
		return use(bytes.NewReader(hostmem.Bytes(*values)))
	}
	return dataset.WithFile(w.path, func(file *os.File, _ int64) error {
		if w.records == nil {
			return use(file)
		}
		return use(unmarked{w, file})
	})
}

// unmarked reads a file as if it had no record marks.
type unmarked struct {
	*wrapping
	file io.ReaderAt
}

func (u unmarked) ReadAt(data []byte, offset int64) (done int, err error) {
	for _, r := range u.records[u.recordAt(offset):] {
		n, err := u.file.ReadAt(data[done:min(int64(len(data)), r.end-offset)], offset+int64(done)+r.shift)
		if done += n; err != nil || done == len(data) {
			return done, err
		}
	}
	return done, io.EOF
}

// text is the numbers of a text file, which are parsed again if nothing has held on to them.
type text struct {
	mutex sync.Mutex
	last  weak.Pointer[[]float64]
}

// mostRepeats bounds what forms such as 100*0.0 expand to, for each byte of the file.
const mostRepeats = 64

func (t *text) load(ctx context.Context, path string) (*[]float64, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if values := t.last.Value(); values != nil {
		return values, nil
	}
	values := new([]float64)
	err := dataset.WithFile(path, func(file *os.File, size int64) (err error) {
		*values, err = parse(ctx, path, dataset.NewNumbers(file, path, 1), mostRepeats*size)
		return err
	})
	if err == nil {
		t.last = weak.Make(values)
	}
	return values, err
}

func parse(ctx context.Context, path string, numbers *dataset.Numbers, most int64) (values []float64, err error) {
	for words := 0; words%(1<<16) > 0 || ctx.Err() == nil; words++ {
		word, err := numbers.Word()
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		repeats := 1
		value, ok := decimal.Parse[float64](word)
		if count, rest, repeated := bytes.Cut(word, []byte{'*'}); !ok && repeated {
			repeats, _ = strconv.Atoi(string(count))
			value, ok = decimal.Parse[float64](rest)
		}
		if !ok || repeats < 1 || int64(repeats) > most-int64(len(values)) {
			return nil, dataset.AtLine(path, numbers.Line(), "%.40q is not a number", word)
		}
		if len(values)+repeats > cap(values) {
			grown, err := hostmem.Make[float64](int64(2*len(values) + repeats))
			if err != nil {
				return nil, dataset.AtLine(path, numbers.Line(), "%w", err)
			}
			values = grown[:copy(grown, values)]
		}
		for range repeats {
			values = append(values, value)
		}
	}
	return nil, ctx.Err()
}
