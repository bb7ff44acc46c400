// Package parse reads the plain values of flags. An error follows the flag and its value, so it need not repeat them.
package parse

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// Number takes a finite number.
func Number(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a finite number", text)
	}
	return number, nil
}

// Positive takes a finite number above zero.
func Positive(text string) (float64, error) {
	number, err := Number(text)
	if err == nil && number <= 0 {
		err = fmt.Errorf("%s is not above zero", text)
	}
	return number, err
}

// NonNegative takes a finite number that is not below zero.
func NonNegative(text string) (float64, error) {
	number, err := Number(text)
	if err == nil && number < 0 {
		err = fmt.Errorf("%s is below zero", text)
	}
	return number, err
}

// Whole returns a parser of whole numbers within these limits. It takes 1e6 too.
func Whole[N int | int64](least, most N) func(string) (N, error) {
	return func(text string) (N, error) {
		number, err := Number(text)
		if err != nil || number != math.Floor(number) || number < float64(least) || number > float64(most) {
			return 0, fmt.Errorf("%q is not a whole number from %d to %s", text, least, spell.Grouped(int64(most)))
		}
		return N(number), nil
	}
}

// Each parses values that are set off by commas.
func Each[T any](text string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for part := range strings.SplitSeq(text, ",") {
		value, err := parse(strings.TrimSpace(part))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// Counts returns a parser of nx,ny,nz. It takes nx,ny for a plane, and n for a cube.
func Counts(most int) func(string) ([3]int, error) {
	return func(text string) ([3]int, error) {
		n, err := Each(text, Whole(1, most))
		switch {
		case err != nil:
			return [3]int{}, err
		case len(n) == 1:
			return [3]int{n[0], n[0], n[0]}, nil
		case len(n) == 2:
			return [3]int{n[0], n[1], 1}, nil
		case len(n) == 3:
			return [3]int(n), nil
		}
		return [3]int{}, fmt.Errorf("%q is not three counts, nx,ny,nz", text)
	}
}

// Dims takes the nodes of a grid, as Counts does.
func Dims(text string) ([3]int, error) {
	dims, err := Counts(flow.MaxAxisNodes)(text)
	if nodes := float64(dims[0]) * float64(dims[1]) * float64(dims[2]); nodes > flow.MaxNodes {
		err = fmt.Errorf("that is %.3g nodes; the limit is %.3g", nodes, float64(flow.MaxNodes))
	}
	return dims, err
}

// Bytes takes 512MB, 2G or 1.5GiB. As in Slurm, all units are powers of 1024.
func Bytes(text string) (int64, error) {
	if number, err := Positive(text); err == nil && number < 1<<16 {
		return 0, fmt.Errorf("that would be bytes; add a unit, as in %sMB", text)
	}
	parts := regexp.MustCompile(`^(.*?) *(?:([KMGT])I?)?B?$`).FindStringSubmatch(strings.ToUpper(text))
	if parts != nil {
		number, _ := Number(parts[1])
		if parts[2] != "" {
			number = math.Ldexp(number, 10*(1+strings.Index("KMGT", parts[2])))
		}
		if number >= 1 && number < 1<<60 {
			return int64(number), nil
		}
	}
	return 0, errors.New("give a size such as 512MB or 2GB")
}

// Choice returns the place of a word among the choices, whatever its case.
func Choice(text string, choices []string) (int, error) {
	if i := slices.Index(choices, strings.ToLower(text)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("choose %s", spell.List(choices, "or"))
}
