package reader

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/units"
)

// This file knows what has the shape of vectors, and is none.

var (
	bearingName = regexp.MustCompile(`(?i)((dir|direction|drct|bearing|heading|azimuth|angle)|^(wd|dd))[_\d]*m?$`)
	bearingUnit = regexp.MustCompile(`(?i)^deg(rees?)?[ _]?(t|true|from.*)$`)
	speedName   = regexp.MustCompile(`(?i)(speed|spd|magnitude|^(ws|ff))[_\d]*m?$`)
	otherName   = regexp.MustCompile(`(?i)^((cell|node|point|vertex|grid|mesh|surface)[_ ]?)?` +
		`(rgb|hsv|colou?rs?|bounds|coords?|coordinates?|points|positions?|pos|xyz|normals?|cent(er|re)s|vertices)$` +
		`|_(bnds|bounds|rgb|colou?rs?)$`)
)

func isBearing(v *variable) bool {
	named := bearingName.MatchString(v.Name) || bearingName.MatchString(v.StandardName)
	return named && units.ParseRate(v.Unit).Dimension != units.Length ||
		bearingUnit.MatchString(v.Unit) || units.Parse(v.Unit).Dimension == units.Angle
}

func isSpeed(v *variable) bool {
	return speedName.MatchString(v.Name) || speedName.MatchString(v.StandardName)
}

// checkBearing refuses a speed and a bearing. One part alone must look so: x_dir, y_dir and u_speed, v_speed are fine.
func (c choice) checkBearing() error {
	parts := choice{parts: c.parts[:min(len(c.parts), 2)]}.stored() // a w may well be called a speed
	for _, odd := range []struct {
		parts catalog
		kind  string
	}{{parts.where(isBearing), "bearing"}, {parts.where(isSpeed), "speed"}} {
		if len(parts) > 1 && len(odd.parts) == 1 {
			return fmt.Errorf("%s: %s is a %s, and no component of a vector; "+
				"turn speed and bearing into components along x and y, and name those with -field",
				odd.parts[0].path(), odd.parts[0].label(), odd.kind)
		}
	}
	return nil
}

// isOther reports whether an array's name shows that it holds colours, bounds or coordinates.
func isOther(v *variable) bool { return otherName.MatchString(path.Base(v.Name)) }

// warnOfLoneArray doubts the one array of two or three components that was taken unasked.
func warnOfLoneArray(v *variable, opts Options, info *Info) {
	var stems []string
	for _, s := range v.steps[:min(len(v.steps), 4)] {
		stems = appendNew(stems, unnumbered(stem(s.file.Path)))
	}
	switch {
	case v.Name == "" && otherName.MatchString(stems[0]):
		info.warnf("%s is traced as vectors, although its name suggests colours or coordinates; "+
			"if they are vectors, rename the file", v.path())
	case v.Type == "uint8" && v.Unit == "" && v.Grid.Axes[2].N == 1:
		info.warnf("%s: %s is traced as vectors, although it is a plane of bytes from 0 to 255, as a picture's "+
			"colours are; vectors need a type that has a sign", v.path(), v.label())
	case v.Name == "" && v.AsScalar != nil && len(v.steps) == 3 && len(stems) == 3 && opts.DT == "":
		info.warnf("%s and the two files after it are taken as time steps of vectors on a plane; -dt confirms that, "+
			"and -field names them as the components of a thin volume", v.path())
	}
}

// warnOfOrderOnly doubts files of one scalar each whose names do not show that they are components.
func warnOfOrderOnly(parts catalog, info *Info) {
	if !slices.ContainsFunc(parts, func(v *variable) bool { return !v.fromFileName }) {
		info.warnf("%s: the files are taken as components, although their names do not show them to be; "+
			"say -field %s if they are", parts[0].path(), choice{parts: parts}.spelling())
	}
}
