package bench

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// pageWidth is the most columns that a line takes.
const pageWidth = 120

// A printer writes text until a write fails, and keeps that error.
type printer struct {
	to  io.Writer
	err error
}

func (p *printer) line(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.to, strings.TrimRight(text, " ")+"\n")
	}
}

// wrapped writes a paragraph after a prefix, and indents its later lines as far.
func (p *printer) wrapped(prefix, text string) {
	line := prefix
	for word := range strings.FieldsSeq(text) {
		if len(line) > len(prefix) && utf8.RuneCountInString(line+word) > pageWidth {
			p.line(line)
			line = strings.Repeat(" ", len(prefix))
		}
		line += word + " "
	}
	p.line(line)
}

func (p *printer) labelled(label, format string, args ...any) {
	p.wrapped(fmt.Sprintf("%-8s", label), fmt.Sprintf(format, args...))
}

func (p *printer) note(format string, args ...any) { p.wrapped("  ", fmt.Sprintf(format, args...)) }

// A column has a fixed width, so that rows can be printed as they come. A negative width aligns left.
type column struct {
	title string
	width int
}

// table prints a heading, and returns the function that prints a row.
func (p *printer) table(heading string, columns ...column) func(cells ...string) {
	row := func(cells ...string) {
		padded := make([]string, len(cells))
		for i, cell := range cells {
			padded[i] = fmt.Sprintf("%*s", columns[i].width, cell)
		}
		p.line(strings.Join(padded, " "))
	}
	var titles []string
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	p.line("")
	p.line(heading)
	row(titles...)
	return row
}

// absent stands in a cell that has no figure.
const absent = "-"

// figure spells a number with three digits, or more where it is a thousand or above.
func figure(x float64) string {
	decimals := 0
	for limit := 99.95; x < limit && decimals < 2; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func millis(seconds float64) string {
	if seconds == 0 {
		return absent
	}
	return figure(1000 * seconds)
}

func perSecond(rate float64) string {
	prefixes := []string{"", " k", " M", " G", " T"}
	for rate >= 999.5 && len(prefixes) > 1 {
		rate, prefixes = rate/1000, prefixes[1:]
	}
	return figure(rate) + prefixes[0]
}

func times(factor float64) string { return figure(factor) + "×" }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// seedsOf marks a count that is less than all.
func seedsOf(count, all int) string {
	if count < all {
		return fmt.Sprint(count, "*")
	}
	return fmt.Sprint(count, " ")
}
