package netcdf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// setRadius gives an array the radius that its grid mapping states, or else the file.
func (s *survey) setRadius(array *dataset.Array, v *native.Variable) {
	var stated []native.Attributes
	for _, mapping := range slices.Concat(s.referenced(v, "grid_mapping"), s.referenced(v, "coordinates")) {
		stated = append(stated, mapping.Attributes)
	}
	for _, attributes := range append(stated, v.Attributes, s.Groups["/"]) {
		switch radius := radiusOf(attributes); {
		case radius == 0:
			continue
		case !(radius > 0 && radius <= math.MaxFloat64):
			array.Warnings = append(array.Warnings,
				s.Path+": the sphere's radius is no positive length, and is ignored")
		case isEarths(1000 * radius):
			array.Grid.Radius = 1000 * radius
			array.Warnings = append(array.Warnings,
				fmt.Sprintf("%s: the radius %g is taken to be in km, although CF asks for metres", s.Path, radius))
		case radius < 1e5:
			array.Warnings = append(array.Warnings,
				fmt.Sprintf("%s: the radius %g is taken to be in metres, as CF asks, and not in km", s.Path, radius))
			fallthrough
		default:
			array.Grid.Radius = radius
		}
		return
	}
}

func isEarths(metres float64) bool { return math.Abs(metres/flow.EarthRadius-1) < 0.004 }

// radiusOf returns the radius of a sphere, the mean one of an ellipsoid other than the Earth's, or 0.
func radiusOf(attributes native.Attributes) float64 {
	number := func(name string) float64 {
		text := attributes.Text(name)
		if metres, ok := units.ParseLength(text); ok {
			return metres
		} else if bare, err := strconv.ParseFloat(cmp.Or(text, "0"), 64); err == nil {
			return attributes.Number(name, bare)
		}
		return math.NaN()
	}
	major, minor := number("semi_major_axis"), number("semi_minor_axis")
	if inverse := number("inverse_flattening"); minor == 0 && inverse != 0 {
		minor = major - major/inverse
	}
	mean := major
	if minor != 0 && minor != major {
		if mean = (major + major + minor) / 3; isEarths(mean) {
			mean = 0
		}
	}
	return cmp.Or(number("earth_radius"), number("planet_radius"), mean)
}
