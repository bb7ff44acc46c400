package seedtext

import (
	"bytes"
	"errors"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// blanks, as a separator, stands for any run of spaces and tabs.
const blanks = ' '

// separators are tried in this order. The comma comes late, since it may be a decimal mark.
var separators = []byte{';', '|', ',', '\t', blanks}

var errOpenQuote = errors.New("a quote is not closed on this line")

// split appends the cells of a line to cells, without their quotes and the spaces around them.
func split(cells [][]byte, line []byte, separator byte) ([][]byte, error) {
	for {
		line = skipBlanks(line, separator)
		if separator == blanks && len(line) == 0 {
			return cells, nil
		}
		quoted := quotedLength(line)
		if quoted < 0 {
			return cells, errOpenQuote
		}
		end := quoted + cellLength(line[quoted:], separator)
		cell := bytes.TrimSpace(line[:end])
		if quoted > 0 && len(cell) == quoted {
			cell = bytes.TrimSpace(cell[1 : quoted-1])
		}
		if cells = append(cells, cell); end == len(line) {
			return cells, nil
		}
		line = line[end+1:]
	}
}

// cellLength returns the length of text up to its first separator.
func cellLength(text []byte, separator byte) int {
	if separator == blanks {
		for end, c := range text {
			if c == ' ' || c == '\t' {
				return end
			}
		}
	} else if end := bytes.IndexByte(text, separator); end >= 0 {
		return end
	}
	return len(text)
}

// skipBlanks drops the spaces and tabs at the start of text, unless tabs separate cells one by one.
func skipBlanks(text []byte, separator byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && separator != '\t') {
		text = text[1:]
	}
	return text
}

// quotedLength returns the length of the quoted text at the start: 0 if there is none, and -1 if it has no end.
func quotedLength(text []byte) int {
	if len(text) == 0 || text[0] != '"' {
		return 0
	}
	for at := 1; at < len(text); at++ {
		if text[at] == '"' {
			if at++; at == len(text) || text[at] != '"' {
				return at
			}
		}
	}
	return -1
}

// filled returns cells without the empty ones at the end.
func filled(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// isEmpty reports whether a line holds nothing but separators, as a spreadsheet's empty row does.
func isEmpty(line []byte) bool {
	return len(bytes.TrimLeft(line, " \t,;|\"\f\x1a\u00a0"+textblock.ByteOrderMark)) == 0
}

// spreadsheetErrors stand in cells whose formula failed. They look like comments, and are lost seeds.
var spreadsheetErrors = []string{"#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}

// comment returns the text of a line that is a comment.
func comment(line []byte) (text []byte, ok bool) {
	line = bytes.TrimLeft(line, " \t\""+textblock.ByteOrderMark)
	for _, code := range spreadsheetErrors {
		if bytes.HasPrefix(line, []byte(code)) {
			return nil, false
		}
	}
	if len(line) > 0 && (line[0] == '#' || line[0] == '%' || line[0] == '!') || bytes.HasPrefix(line, []byte("//")) {
		return bytes.TrimLeft(line, "#%!/"), true
	}
	return nil, false
}

// isFiller reports whether a line among the rows is empty or a comment.
func isFiller(line []byte) bool {
	if len(line) > 0 && line[0]-'0' < 10 {
		return false
	}
	_, isComment := comment(line)
	return isComment || isEmpty(line) || bytes.HasPrefix(line, []byte("```"))
}

// withoutRemark returns the part of a line before a comment at its end.
func withoutRemark(line []byte) []byte {
	for at, c := range line {
		if c == '#' || at > 0 && (line[at-1] == ' ' || line[at-1] == '\t') && c != ' ' && c != '"' && c != '\t' {
			if _, ok := comment(line[at:]); ok {
				return bytes.TrimRight(line[:at], " ")
			}
		}
	}
	return line
}
