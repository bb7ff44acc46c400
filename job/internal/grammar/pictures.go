package grammar

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/parse"
)

// Range takes LOW:HIGH, or LOW,HIGH as an array in JSON is spelled.
func Range(text string) (ends [2]float64, _ error) {
	numbers, err := parse.Each(strings.ReplaceAll(text, ":", ","), parse.Number)
	switch {
	case err != nil:
		return ends, fmt.Errorf("%w; the form is LOW:HIGH", err)
	case len(numbers) != 2:
		return ends, errors.New("give two numbers as LOW:HIGH, such as 0:2.5")
	case numbers[0] >= numbers[1]:
		return ends, errors.New("LOW must be below HIGH")
	case max(-numbers[0], numbers[1]) > math.MaxFloat32:
		return ends, errors.New("the values that are drawn do not reach beyond ±3.4e38")
	}
	return [2]float64(numbers), nil
}

// A Slice is a value of the option slice.
type Slice struct {
	// Plane is one of a coordinate.
	Plane *Section
	// Name is that of the scalar, if one was given.
	Name string
}

// SliceOf takes COORDINATE=V[:NAME], where V may have a unit.
func SliceOf(text string) (*Slice, error) {
	place, name, named := strings.Cut(text, ":")
	if !strings.Contains(place, "=") {
		return nil, errors.New("give the value of a coordinate, such as z=0")
	}
	if name = strings.TrimSpace(name); named && name == "" {
		return nil, errors.New("the name of a scalar is missing after the colon")
	}
	plane, err := SectionOf(place)
	if err != nil {
		return nil, err
	}
	return &Slice{plane, name}, nil
}
