package meshfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

func skipBlanks(line []byte) []byte {
	for len(line) > 0 && line[0] <= ' ' {
		line = line[1:]
	}
	return line
}

// cutWord returns the first word of a line, which is empty if there is none, and what follows it.
func cutWord(line []byte) (word, rest []byte) {
	line = skipBlanks(line)
	end := 0
	for end < len(line) && line[end] > ' ' {
		end++
	}
	return line[:end], line[end:]
}

// cutVertex reads three coordinates.
func cutVertex(line []byte) (vertex r3.Vector, rest []byte, err error) {
	var coordinates [3]float64
	for a := range coordinates {
		line = skipBlanks(line)
		value, length := decimal.Prefix[float64](line)
		if length == 0 || length < len(line) && line[length] > ' ' || math.IsInf(value, 0) {
			word, _ := cutWord(line)
			if value, err = oddCoordinate(word); err != nil {
				return vertex, nil, err
			}
			length = len(word)
		}
		coordinates[a], line = value, line[length:]
	}
	return exact.Vector(coordinates), line, nil
}

// oddCoordinate reads a decimal comma, which exporters write under some locales, and explains all else.
func oddCoordinate(word []byte) (float64, error) {
	if len(word) == 0 {
		return 0, errors.New("the vertex has fewer than three coordinates")
	}
	value, ok := decimal.Parse[float64](bytes.Replace(word, []byte{','}, []byte{'.'}, 1))
	if !ok || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("the coordinate %q is not a finite number", textblock.Clip(word))
	}
	return value, nil
}
