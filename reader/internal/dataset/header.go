package dataset

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxHeaderBytes bounds a text header, which leaves room for a list of 100,000 files.
const maxHeaderBytes = 16 << 20

// Lines reads a text header line by line, and knows where the data after it starts.
type Lines struct {
	Path string
	// Number is the number of the last line, and Offset the place of the byte after it.
	Number int
	Offset int64
	r      *bufio.Reader
}

// NewLines returns a reader of the header at the start of r.
func NewLines(r io.Reader, path string) *Lines {
	return &Lines{Path: path, r: bufio.NewReader(io.LimitReader(r, maxHeaderBytes))}
}

// Next returns the next line without the white space round it, or io.EOF.
func (l *Lines) Next() (string, error) {
	line, err := l.r.ReadString('\n')
	if l.Offset += int64(len(line)); l.Offset >= maxHeaderBytes {
		return "", AtLine(l.Path, l.Number+1, "the header does not end within %d bytes", maxHeaderBytes)
	}
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return "", err
	}
	l.Number++
	return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), nil
}

// Errorf returns an error at the last line.
func (l *Lines) Errorf(format string, args ...any) error {
	return AtLine(l.Path, max(l.Number, 1), format, args...)
}

// Tags are the "key: value" lines of a text header. Keys match whatever their case and spaces.
// The getters keep the first error in Err, and return harmless values after one.
type Tags struct {
	Err   error
	lines *Lines
	tags  map[string]tag
}

type tag struct {
	value string
	line  int
}

// NewTags returns an empty set of tags for the header that lines reads.
func NewTags(lines *Lines) *Tags { return &Tags{lines: lines, tags: map[string]tag{}} }

func fold(key string) string { return strings.ToLower(strings.Join(strings.Fields(key), "")) }

// Set records a tag on the line that was read last.
func (t *Tags) Set(key, value string) {
	t.tags[fold(key)] = tag{strings.TrimSpace(value), t.lines.Number}
}

// Has reports whether the header has this tag.
func (t *Tags) Has(key string) bool { return t.tags[fold(key)].line > 0 }

// First returns the first of these synonyms that the header has, or else the first of all.
func (t *Tags) First(keys ...string) string {
	for _, key := range keys {
		if t.Has(key) {
			return key
		}
	}
	return keys[0]
}

// Text returns a tag's value, which is empty if the tag is absent.
func (t *Tags) Text(key string) string { return t.tags[fold(key)].value }

// Failf records an error at the line of this tag, unless there is an error already.
func (t *Tags) Failf(key, format string, args ...any) {
	if line := t.tags[fold(key)].line; t.Err == nil && line > 0 {
		t.Err = AtLine(t.lines.Path, line, format, args...)
	} else if t.Err == nil {
		t.Err = t.lines.Errorf(format, args...)
	}
}

// Require records an error if one of these tags is absent or empty.
func (t *Tags) Require(keys ...string) {
	for _, key := range keys {
		if t.Text(key) == "" {
			t.Failf(key, "the header does not give %q", key)
		}
	}
}

// Floats returns the count numbers of a tag, or count times fallback if it is absent. NaN is a number.
func (t *Tags) Floats(key string, count int, fallback float64) []float64 {
	if !t.Has(key) {
		return slices.Repeat([]float64{fallback}, count)
	}
	return t.FloatsIn(key, t.Text(key), count)
}

// FloatsIn returns the count numbers in text, which is part of the value of a tag.
func (t *Tags) FloatsIn(key, text string, count int) []float64 {
	values := make([]float64, count)
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("(),", r) })
	if len(words) != count {
		t.Failf(key, "%s has %d values where %d are needed", key, len(words), count)
		return values
	}
	for i, word := range words {
		if value, err := strconv.ParseFloat(word, 64); err != nil || math.IsInf(value, 0) {
			t.Failf(key, "%s: %.40q is not a finite number", key, word)
		} else {
			values[i] = value
		}
	}
	return values
}

// Ints is Floats for whole numbers from least to most. The fallback must lie between them.
func (t *Tags) Ints(key string, count, fallback, least, most int) []int {
	values := make([]int, count)
	for i, value := range t.Floats(key, count, float64(fallback)) {
		if values[i] = fallback; value == math.Floor(value) && value >= float64(least) && value <= float64(most) {
			values[i] = int(value)
		} else {
			t.Failf(key, "%s: %g is not a whole number from %d to %d", key, value, least, most)
		}
	}
	return values
}

// Choose returns the choice that a tag names, or fallback if it is absent. The keys of choices are in lower case.
func Choose[T any](t *Tags, key string, fallback T, choices map[string]T) T {
	if choice, ok := choices[fold(t.Text(key))]; ok {
		return choice
	}
	if t.Has(key) {
		t.Failf(key, "%w", Unsupported("%s %.40q is not supported", key, t.Text(key)))
	}
	return fallback
}
