package grammar

import (
	"errors"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader"
)

// A Span is a size above zero, or the zero Span. Only the volume can tell what one with a unit comes to.
type Span struct {
	// Size is 1 where there is a unit.
	Size float64
	// Time and Length are a size with its unit, as in 6h and 1km.
	Time, Length string
	// Cells says that Size is a share of a cell.
	Cells bool
}

// Duration takes a number, or a time such as 6h.
func Duration(text string) (Span, error) {
	if number, seconds, ok := units.ParseDuration(text); ok && number > 0 && seconds > 0 {
		return Span{Size: 1, Time: text}, nil
	}
	return bare(text, "a time such as 6h")
}

// Length takes a number, or a length such as 1km.
func Length(text string) (Span, error) {
	if metres, ok := units.ParseLength(text); ok && metres > 0 {
		return Span{Size: 1, Length: text}, nil
	}
	return bare(text, "a length such as 1km")
}

// bare takes a number above zero. Its error names the other choice.
func bare(text, choice string) (Span, error) {
	number, err := parse.Positive(text)
	if _, notPlain := strconv.ParseFloat(strings.TrimSpace(text), 64); errors.Is(notPlain, strconv.ErrSyntax) {
		err = errors.New("give a number above zero, or " + choice)
	}
	return Span{Size: number}, err
}

// Step takes what Duration and Length do, or a share of a cell such as 0.25cell.
func Step(text string) (Span, error) {
	if share, ok := strings.CutSuffix(strings.TrimSuffix(text, "s"), "cell"); ok {
		number, err := parse.Positive(share)
		return Span{Size: number, Cells: true}, err
	}
	span, err := Duration(text)
	if err != nil {
		if span, err = Length(text); err != nil {
			err = errors.New("give a size above zero, such as 0.1, 0.25cell, 10min or 1km")
		}
	}
	return span, err
}

// In returns the size in the volume's units. Without a volume, only its sign is right.
func (s Span) In(volume *reader.Volume) (float64, error) {
	switch {
	case volume != nil && s.Time != "":
		return volume.ParseDuration(s.Time)
	case volume != nil && s.Length != "":
		return volume.ParseLength(s.Length)
	}
	return s.Size, nil
}

// Instant refuses what could be no volume's time. Units and dates are read once the volume is open.
func Instant(text string) (string, error) {
	_, err := parse.Number(text)
	if err != nil && strings.IndexAny(strings.TrimLeft(text, "+-."), "0123456789") != 0 {
		return "", errors.New("give a number, a time such as 6h, or a date such as 2024-03-01T06:00")
	}
	return text, nil
}
