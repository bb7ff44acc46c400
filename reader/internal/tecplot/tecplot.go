package tecplot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
	"github.com/flowtrace/flowtrace/reader/internal/lattice"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// Format is Tecplot's ASCII format. Its Magic takes decoded text.
var Format = dataset.Format{
	Name:  "Tecplot ASCII",
	Magic: regexp.MustCompile(`(?im)^\s*(TITLE\s*=.*\b)?VARIABLES\s*=|^\s*ZONE\b.*\b[IF]\s*=`).Match,
	Open: func(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
		return lattice.Open(ctx, path, hints, parse)
	},
}

// mostRepeats bounds what shared variables and forms such as 100*0.0 expand to, for each byte of the file.
const mostRepeats = 256

var errTooMany = fmt.Errorf("there are too many numbers; the limit is 2³¹, and %d for each byte", mostRepeats)

// A parser reads headers and the numbers between them.
type parser struct {
	*textblock.Reader
	rows
	// text is the header so far, which starts at headerLine. The numbers after it, if any have come, end it.
	text       strings.Builder
	headerLine int
	data
}

func parse(ctx context.Context, path string, hints dataset.Hints) (*lattice.Rows, error) {
	p := &parser{headerLine: 1, rows: rows{given: hints.Columns}}
	err := dataset.WithFile(path, func(file *os.File, size int64) error {
		p.Reader, p.room = textblock.NewReader(path, file), min(mostRepeats*size, 1<<31-1)
		for ctx.Err() == nil {
			block, err := p.Next(nil)
			if errors.Is(err, io.EOF) {
				return p.endRecord()
			}
			for err == nil && len(block.Text) > 0 {
				err = p.readLine(block.Cut())
			}
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err == nil && len(p.zones) == 0 {
		err = p.Errorf(p.headerLine, "the file has no zone")
	}
	if err != nil {
		return nil, err
	}
	return p.joined(), nil
}

func isSeparator(c rune) bool { return c == ' ' || c == ',' || c == '\t' || c == '\x1a' }

func parseNumber(word []byte) (float64, bool) { return decimal.Parse[float64](word) }

func (p *parser) readLine(line []byte, number int) error {
	first := bytes.TrimLeftFunc(line, isSeparator)
	if end := bytes.IndexAny(first, " ,\t*"); end >= 0 {
		first = first[:end]
	}
	if len(first) == 0 || first[0] == '#' {
		return nil
	}
	_, isNumber := parseNumber(first)
	switch text := p.text.String(); {
	case isNumber && (p.numbers != nil || !strings.HasSuffix(strings.TrimSpace(text), "=")):
		return p.readNumbers(line, number)
	case p.numbers != nil && len(parseHeader(string(line)).last) == 0:
		return p.Errorf(number, "%q is not a number, and starts no record", textblock.Clip(first))
	case p.numbers != nil:
		if err := p.endRecord(); err != nil {
			return err
		}
		p.headerLine = number
	}
	p.text.Write(line)
	p.text.WriteByte('\n')
	return nil
}

func (p *parser) readNumbers(line []byte, number int) error {
	for word := range bytes.FieldsFuncSeq(line, isSeparator) {
		repeats := 1
		value, ok := parseNumber(word)
		if count, rest, repeated := bytes.Cut(word, []byte{'*'}); repeated {
			repeats, _ = strconv.Atoi(string(count))
			value, ok = parseNumber(rest)
		}
		if word[0] == '#' {
			break
		} else if !ok || repeats < 1 {
			return p.Errorf(number, "%q is not a number", textblock.Clip(word))
		} else if p.room -= min(int64(repeats), 1<<40); p.room < 0 {
			return p.Errorf(number, "%w", errTooMany)
		}
		for range repeats {
			p.numbers, p.lines = append(p.numbers, value), append(p.lines, int32(number))
		}
	}
	if p.firstWidth == 0 {
		p.firstWidth = len(p.numbers)
	}
	return nil
}

// endRecord takes the header and the numbers that have been read.
func (p *parser) endRecord() error {
	h := parseHeader(p.text.String())
	if h.variables != nil && p.zones == nil {
		p.names = h.variables
	} else if h.variables != nil && !slices.Equal(h.variables, p.names) {
		return p.Errorf(p.headerLine, "the variables differ from those of the first zone")
	}
	if h.zones == nil && p.numbers != nil && h.last != "GEOMETRY" {
		h.zones = append(h.zones, map[string]string{"F": "POINT"})
	}
	for i, settings := range h.zones {
		var stored data
		if i == len(h.zones)-1 && h.last != "GEOMETRY" {
			stored = p.data
		}
		if err := p.addZone(settings, stored, p.headerLine); err != nil {
			return p.Errorf(p.headerLine, "zone %d: %w", len(p.zones)+1, err)
		}
	}
	p.text.Reset()
	p.data = data{}
	return nil
}
