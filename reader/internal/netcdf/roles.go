package netcdf

import (
	"cmp"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A role is what a dimension means.
type role int

const (
	unknown role = iota
	alongX
	alongY
	alongZ
	components
	snapshots
	// extra is what is neither space nor time, such as the members of an ensemble.
	extra
)

func (r role) spatial() bool { return r >= alongX && r <= alongZ }

// axis returns 0, 1 or 2 for a spatial role, and 3 for the components.
func (r role) axis() int { return int(r - alongX) }

type pattern = loose.Pattern

var newPattern = loose.NewPattern

// letterNames spells the usual names of a Cartesian axis: x, nx, dim_x, xt, x_coord and the like.
func letterNames(letter string) string {
	const names = `(n|n_|dim_?|grid_?|coords?_?)?@|@[tuvwchqgfs1]|@p1|@[tuvw]?_.*|@(dim|grid|coords?|axis)`
	return strings.ReplaceAll(names, "@", letter)
}

var (
	roleNames = [...]pattern{
		alongX: newPattern(letterNames("x") +
			`|n?i|i_g|[nr]?(lon|long|longitude)s?([_0-9].*)?|xi_.*|west_east.*|easting|n?col(umn)?s?`),
		alongY: newPattern(letterNames("y") +
			`|n?j|j_g|[nr]?(lat|latitude)s?([_0-9].*)?|eta_.*|south_north.*|northing|n?rows?`),
		alongZ: newPattern(letterNames("z") +
			`|n?k|k_.*|[np]?lev.*|.*_levels?|layers?|depth.*|height.*|alt|altitude|elev(ation)?` +
			`|pres|pressure|isobaric.*|bottom_top.*|s_rho|s_w|sigma`),
		components: newPattern(`n?_?comp(onent)?s?|vec|vector.*|xyz|uvw`),
		snapshots:  newPattern(`n?t|n?time.*|.*_time|mt|date|steps?|frames?|records?|snapshots?|iterations?`),
		extra:      newPattern(`ens.*|members?.*|realizations?|number|expver|freq.*|n?bnds|bounds`),
	}
	standardNames = [...]pattern{
		alongX: newPattern(`(grid_)?longitude|projection_x_coordinate`),
		alongY: newPattern(`(grid_)?latitude|projection_y_coordinate`),
		alongZ: newPattern(
			`height.*|depth.*|altitude|air_pressure|model_level_number|(atmosphere|ocean)_.*coordinate.*`),
		snapshots: newPattern(`time|forecast_period`),
		extra:     newPattern(`realization`),
	}
	unitNames = [...]pattern{
		alongX:    newPattern(`deg(rees?)?[ _]?e(ast)?`),
		alongY:    newPattern(`deg(rees?)?[ _]?n(orth)?`),
		snapshots: newPattern(`\w+ +since .*`),
	}
	// plainAxisName is sure enough to make coordinates of a variable that is not named after its dimension.
	plainAxisName = newPattern(`(grid_?|coords?_?)?[xyz]|[xyz](s|c|_?(coords?|coordinates?|grid|axis))` +
		`|lons?|lats?|longitude|latitude|depth|height|t|times?`)
	// furtherName is that of a dimension which is time only if the user says so.
	furtherName = newPattern(
		`n?_?(season|month|year|day|hour|run|case|scenario|model|experiment|quantile|percentile)s?`)
	// indexName is that of a dimension which counts components if it is short enough.
	indexName = newPattern(`dir(ection)?s?|n?dims?|dimension|axis|channel|[cdn]`)
	// componentNames match the labels of a dimension that counts components.
	componentNames = [...]pattern{
		newPattern(`.*x|u(10|o|a)?|(east|zonal).*|[e01]`), newPattern(`.*y|v(10|o|a)?|(north|merid).*|[n12]`),
		newPattern(`.*z|w[oa]?|(up|vert).*|[u23]`),
	}
	boundsName = newPattern(`.*_(bnds|bounds)`)
)

func match(patterns []pattern, text string) role {
	for r, p := range patterns {
		if p != nil && text != "" && p.MatchString(text) {
			return role(r)
		}
	}
	return unknown
}

func roleOfName(name string) role { return match(roleNames[:], name) }

// statedRole returns the role that the attributes of a coordinate variable give it.
func statedRole(attributes native.Attributes) role {
	unit := attributes.Text("units")
	axisRoles := map[string]role{"X": alongX, "Y": alongY, "Z": alongZ, "T": snapshots}
	byAxis := axisRoles[strings.ToUpper(attributes.Text("axis"))]
	r := cmp.Or(byAxis, match(standardNames[:], attributes.Text("standard_name")), match(unitNames[:], unit))
	switch dimension := units.Parse(unit).Dimension; {
	case r != unknown:
		return r
	case attributes.Has("positive"), dimension == units.Pressure:
		return alongZ
	case dimension == units.Time:
		return snapshots
	}
	return unknown
}

func roleOfVariable(v *native.Variable) role {
	return cmp.Or(statedRole(v.Attributes), roleOfName(v.Name()))
}
