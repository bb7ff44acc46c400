package textblock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

const manyLines = 150_000 // several blocks

// numbered returns lines that each hold their own number.
func numbered(ending string) string {
	var text strings.Builder
	for line := 1; line <= manyLines; line++ {
		text.WriteString(strconv.Itoa(line) + ending)
	}
	return text.String()
}

func TestEveryLineArrivesOnceWithItsNumber(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(numbered("\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"LF": numbered("\n"), "CRLF": numbered("\r\n"), "CR": numbered("\r"), "BOM": ByteOrderMark + numbered("\n"),
		"no last ending": strings.TrimSpace(numbered("\n")),
		"UTF-16LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16LE":  utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"bare UTF-16BE":  utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		halves := NewReader(name, iotest.HalfReader(strings.NewReader(text)))
		parts, err := Map(t.Context(), halves, func(block Block) (*[]int, error) {
			var lines []int
			for len(block.Text) > 0 {
				text, line := block.Cut()
				if string(text) != strconv.Itoa(line) {
					return nil, fmt.Errorf("line %d is %q", line, text)
				}
				lines = append(lines, line)
			}
			return &lines, nil
		})
		lines, _ := Join(parts, func(p *[]int) *[]int { return p })
		if err != nil || len(parts) < 3 || len(lines) != manyLines || !slices.IsSorted(lines) {
			t.Errorf("%s: %d lines in %d blocks, %v", name, len(lines), len(parts), err)
		}
	}
}

func TestContinuedLinesStayTogether(t *testing.T) {
	r := NewReader("f", strings.NewReader(strings.Repeat("a \\\r\nb \\\nc\n", 100_000)))
	r.Continued = true
	starts, err := Map(t.Context(), r, func(block Block) (byte, error) { return block.Text[0], nil })
	if err != nil || len(starts) < 3 || strings.Trim(string(starts), "a") != "" {
		t.Errorf("blocks begin with %q, %v", starts, err)
	}
}

func TestFailures(t *testing.T) {
	accept := func(Block) (int, error) { return 0, nil }
	r := NewReader("f", strings.NewReader(numbered("\n")))
	_, err := Map(t.Context(), r, func(b Block) (int, error) { return 0, r.Errorf(b.Line, "bad") })
	if err == nil || err.Error() != "f:1: bad" {
		t.Errorf("the first of many errors is %v", err)
	}
	long := NewReader("f", strings.NewReader("a\n"+strings.Repeat("b", 2*maxLineBytes)))
	if _, err := Map(t.Context(), long, accept); err == nil || !strings.HasPrefix(err.Error(), "f:2:") {
		t.Errorf("an endless line gave %v", err)
	}
	for _, start := range []string{"", "1 2 3\n"} {
		broken := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := Map(t.Context(), NewReader("f", broken), accept); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a broken stream gave %v", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Map(ctx, NewReader("f", strings.NewReader("a")), accept); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}
