package grammar

import (
	"errors"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/reader"
)

// A Span is a size above zero, or the zero Span. Only the volume can tell what a time with a unit comes to.
type Span struct {
	// Size is 1 for a time with a unit.
	Size float64
	// WithUnit is such a time, as in 6h.
	WithUnit string
	// Cells says that Size is a share of a cell.
	Cells bool
}

// Duration takes a number, or a time such as 6h.
func Duration(text string) (Span, error) {
	number, err := parse.Positive(text)
	if err == nil {
		return Span{Size: number}, nil
	}
	if _, notPlain := strconv.ParseFloat(text, 64); !errors.Is(notPlain, strconv.ErrSyntax) {
		return Span{}, err
	}
	if (reader.Options{DT: text}).Validate() != nil {
		return Span{}, errors.New("give a number above zero, or a time such as 6h")
	}
	return Span{Size: 1, WithUnit: text}, nil
}

// Step takes what Duration does, or a share of a cell such as 0.25cell.
func Step(text string) (Span, error) {
	if share, ok := strings.CutSuffix(strings.TrimSuffix(text, "s"), "cell"); ok {
		number, err := parse.Positive(share)
		return Span{Size: number, Cells: true}, err
	}
	span, err := Duration(text)
	if err != nil {
		err = errors.New("give a size above zero, such as 0.1, 0.25cell or 10min")
	}
	return span, err
}

// In returns the size in the volume's units. Without a volume, only its sign is right.
func (s Span) In(volume *reader.Volume) (float64, error) {
	if s.WithUnit == "" || volume == nil {
		return s.Size, nil
	}
	return volume.ParseDuration(s.WithUnit)
}

// Instant refuses what could be no volume's time. Units and dates are read once the volume is open.
func Instant(text string) (string, error) {
	_, err := parse.Number(text)
	if err != nil && strings.IndexAny(strings.TrimLeft(text, "+-."), "0123456789") != 0 {
		return "", errors.New("give a number, a time such as 6h, or a date such as 2024-03-01T06:00")
	}
	return text, nil
}
