package cli

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// The parsers of flags' values. An error follows the flag and its value, so it need not repeat them.

func parseText(text string) (string, error) { return text, nil }

func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a finite number", text)
	}
	return number, nil
}

func parsePositive(text string) (float64, error) {
	number, err := parseNumber(text)
	if err == nil && number <= 0 {
		err = fmt.Errorf("%s is not above zero", text)
	}
	return number, err
}

func parseNonNegative(text string) (float64, error) {
	number, err := parseNumber(text)
	if err == nil && number < 0 {
		err = fmt.Errorf("%s is below zero", text)
	}
	return number, err
}

// whole returns a parser of whole numbers within these limits. It takes 1e6 too.
func whole[N int | int64](least, most N) func(string) (N, error) {
	return func(text string) (N, error) {
		number, err := parseNumber(text)
		if err != nil || number != math.Floor(number) || number < float64(least) || number > float64(most) {
			return 0, fmt.Errorf("%q is not a whole number from %d to %s", text, least, grouped(int64(most)))
		}
		return N(number), nil
	}
}

func parseStream(text string) (uint64, error) {
	stream, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
	}
	return stream, nil
}

// parseEach parses values that are set off by commas.
func parseEach[T any](text string, parse func(string) (T, error)) ([]T, error) {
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

func parseNames(text string) ([]string, error) {
	return parseEach(text, func(name string) (string, error) {
		if name == "" {
			return "", errors.New("a name is missing")
		}
		return name, nil
	})
}

func parsePoint(text string) (r3.Vector, error) {
	xyz, err := parseEach(text, parseNumber)
	if err != nil {
		return r3.Vector{}, err
	}
	if len(xyz) != 3 {
		return r3.Vector{}, fmt.Errorf("%q is not three numbers, x,y,z", text)
	}
	return r3.Vector{X: xyz[0], Y: xyz[1], Z: xyz[2]}, nil
}

// parseSpacing takes dx,dy,dz, or one number for all three.
func parseSpacing(text string) (r3.Vector, error) {
	if !strings.Contains(text, ",") {
		text = text + "," + text + "," + text
	}
	spacing, err := parsePoint(text)
	if err == nil && (spacing.X == 0 || spacing.Y == 0 || spacing.Z == 0) {
		err = errors.New("a spacing cannot be zero")
	}
	return spacing, err
}

// counts returns a parser of nx,ny,nz. It takes nx,ny for a plane, and n for a cube.
func counts(most int) func(string) ([3]int, error) {
	return func(text string) ([3]int, error) {
		n, err := parseEach(text, whole(1, most))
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

func parseDims(text string) ([3]int, error) {
	dims, err := counts(flow.MaxAxisNodes)(text)
	if nodes := float64(dims[0]) * float64(dims[1]) * float64(dims[2]); nodes > flow.MaxNodes {
		err = fmt.Errorf("that is %.3g nodes; the limit is %.3g", nodes, float64(flow.MaxNodes))
	}
	return dims, err
}

func parseCrop(text string) (flow.Box, error) {
	var box flow.Box
	ranges := strings.Split(text, ",")
	if len(ranges) != 3 || strings.Count(text, ":") != 3 {
		return box, errors.New("the form is i0:i1,j0:j1,k0:k1")
	}
	for a, span := range ranges {
		ends, err := parseEach(strings.ReplaceAll(span, ":", ","), whole(0, flow.MaxAxisNodes-1))
		if err != nil {
			return box, err
		}
		if len(ends) != 2 || ends[0] > ends[1] {
			return box, fmt.Errorf("%q is not a first node and a last, in that order", span)
		}
		box.Min[a], box.Max[a] = ends[0], ends[1]+1
	}
	return box, nil
}

func parsePeriodic(text string) (periods [3]trace.Period, _ error) {
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		name, dup := strings.CutSuffix(strings.TrimSpace(part), ":dup")
		axis := strings.Index("xyz", name)
		if len(name) != 1 || axis < 0 {
			return periods, fmt.Errorf("%q is not x, y or z, with or without :dup", part)
		}
		if periods[axis] != trace.NotPeriodic {
			return periods, fmt.Errorf("%s is named twice", name)
		}
		periods[axis] = trace.Periodic
		if dup {
			periods[axis] = trace.PeriodicDup
		}
	}
	return periods, nil
}

// parseBytes takes 512MB, 2G or 1.5GiB. As in Slurm, all units are powers of 1024.
func parseBytes(text string) (int64, error) {
	if number, err := parsePositive(text); err == nil && number < 1<<16 {
		return 0, fmt.Errorf("that would be bytes; add a unit, as in %sMB", text)
	}
	parts := regexp.MustCompile(`^(.*?) *(?:([KMGT])I?)?B?$`).FindStringSubmatch(strings.ToUpper(text))
	if parts != nil {
		number, _ := parseNumber(parts[1])
		if parts[2] != "" {
			number = math.Ldexp(number, 10*(1+strings.Index("KMGT", parts[2])))
		}
		if number >= 1 && number < 1<<60 {
			return int64(number), nil
		}
	}
	return 0, errors.New("give a size such as 512MB or 2GB")
}

// parsePixels takes WIDTHxHEIGHT, WIDTH,HEIGHT or a width alone, which leaves the height at 0.
func parsePixels(text string) (size [2]int, _ error) {
	numbers, err := parseEach(strings.NewReplacer("x", ",", "X", ",", "×", ",").Replace(text), whole(1, math.MaxInt32))
	if err != nil || len(numbers) > 2 {
		return size, errors.New("give a size in pixels, such as 1600x1200")
	}
	copy(size[:], numbers)
	return size, nil
}
