package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/trace"
)

// Names takes a,b,c.
func Names(text string) ([]string, error) {
	return parse.Each(text, func(name string) (string, error) {
		if name == "" {
			return "", errors.New("a name is missing")
		}
		return name, nil
	})
}

// Point takes x,y,z.
func Point(text string) (r3.Vector, error) {
	xyz, err := parse.Each(text, parse.Number)
	if err != nil {
		return r3.Vector{}, err
	}
	if len(xyz) != 3 {
		return r3.Vector{}, fmt.Errorf("%q is not three numbers, x,y,z", text)
	}
	return r3.Vector{X: xyz[0], Y: xyz[1], Z: xyz[2]}, nil
}

// Spacing takes dx,dy,dz, or one number for all three.
func Spacing(text string) (r3.Vector, error) {
	if !strings.Contains(text, ",") {
		text = text + "," + text + "," + text
	}
	spacing, err := Point(text)
	if err == nil && (spacing.X == 0 || spacing.Y == 0 || spacing.Z == 0) {
		err = errors.New("a spacing cannot be zero")
	}
	return spacing, err
}

// Diffusivity takes K, or K,Kz.
func Diffusivity(text string) (r3.Vector, error) {
	k, err := parse.Each(text, parse.Number)
	switch {
	case err != nil:
		return r3.Vector{}, err
	case len(k) > 2:
		return r3.Vector{}, errors.New("give one number for all axes, or one for x and y and one for z")
	case slices.Min(k) < 0:
		return r3.Vector{}, errors.New("a diffusivity cannot be negative")
	}
	return r3.Vector{X: k[0], Y: k[0], Z: k[len(k)-1]}, nil
}

// Crop takes i0:i1,j0:j1,k0:k1, ends included. An end that is left out is that of the axis.
func Crop(text string) (flow.Box, error) {
	var box flow.Box
	ranges, isNoRange := strings.Split(text, ","), func(span string) bool { return strings.Count(span, ":") != 1 }
	if len(ranges) != 3 || slices.ContainsFunc(ranges, isNoRange) {
		return box, errors.New("the form is i0:i1,j0:j1,k0:k1")
	}
	for a, span := range ranges {
		first, last, _ := strings.Cut(strings.TrimSpace(span), ":")
		ends, err := parse.Each(cmp.Or(first, "0")+","+cmp.Or(last, strconv.Itoa(flow.MaxAxisNodes-1)),
			parse.Whole(0, flow.MaxAxisNodes-1))
		if err != nil {
			return box, err
		}
		if ends[0] > ends[1] {
			return box, fmt.Errorf("%q is not a first node and a last, in that order", span)
		}
		box.Min[a], box.Max[a] = ends[0], ends[1]+1
	}
	return box, nil
}

// Periodic takes the axes that wrap round, as in x,y:dup.
func Periodic(text string) (periods [3]trace.Period, _ error) {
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

// Pixels takes WIDTHxHEIGHT, WIDTH,HEIGHT or a width alone, which leaves the height at 0.
func Pixels(text string) (size [2]int, _ error) {
	text = strings.NewReplacer("x", ",", "X", ",", "×", ",").Replace(text)
	numbers, err := parse.Each(text, parse.Whole(1, math.MaxInt32))
	if err != nil || len(numbers) > 2 {
		return size, errors.New("give a size in pixels, such as 1600x1200")
	}
	copy(size[:], numbers)
	return size, nil
}
