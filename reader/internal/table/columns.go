package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
)

// A Role is what a column's name says that it holds.
type Role int

// The roles. X, Y and Z are the axes 0, 1 and 2.
const (
	X Role = iota
	Y
	Z
	ID
	Steps
	Release
	Time
	Other
)

func (r Role) String() string {
	return [...]string{"x", "y", "z", "id", "steps", "release", "time", "other"}[r]
}

// spellings has the names of each role, in lower case with only letters and digits. An earlier group wins.
var spellings = func() (all [Other]*regexp.Regexp) {
	const place = "(?:points?|pos|position|coords?|coordinates?|loc|location|seed|start)"
	axis := func(a Role, others string) string {
		const groups = "(%s)|((?:points|coords|coordinates)%[1]d)|(%[2]s%[1]s|%[1]s%[2]s|p%[1]s|%[1]s0|x%[3]d)|(%s)"
		return fmt.Sprintf(groups, a, place, a+1, others)
	}
	for role, pattern := range [...]string{
		axis(X, "lon|long|lng|longitude|easting"), axis(Y, "lat|latitude|northing"),
		axis(Z, "depth|height|alt|altitude|elev|elevation|lev|level|plev|pressurelevel|isobaricinhpa"),
		"(id)|(seedid)", "(steps)|(maxsteps)", "(release)|(releasetime)|(releasedate)",
		"(time)|(datetime|timestamp|validtime|starttime)|(date|startdate)|(t0?)",
	} {
		all[role] = regexp.MustCompile("^(?:" + pattern + ")$")
	}
	return all
}()

// A Column is what a header says of one column. Without a header its texts are empty.
type Column struct {
	// Title is the header's whole cell, and Name is that without the Unit.
	Title, Name, Unit string
	Role              Role
	rank              int // of several columns with one role, the lowest has it
}

var (
	ornament = regexp.MustCompile(`[^\pL\d]`)
	// bracketed has a name, which may have subscripts as in "pos[0]", a unit, and the rest.
	bracketed = regexp.MustCompile(
		`^((?:[^[({<]|[[(][\dxyzXYZijk][\])])*)(?:\[([^\]]*)\]?|[({<]((?:[^()}>]|\([^()]*\))*).?)?(.*)$`)
	joint   = regexp.MustCompile(`\s*/\s*| in |[ _,-]+|(?i:[kcmun]?m|ft|deg|degrees?|dd)$`)
	degrees = regexp.MustCompile(`(?i)^(dd|(decimal[ _])?(deg|degrees?|°)[ _]?(e|n|east|north)?)$`)
	// plainSpeed is a name with a speed in letters alone, as in "u_m_s" or "v_mmps".
	plainSpeed = regexp.MustCompile(`^(.+?)_([kcmu]?m)_?(?:p|per_?)?s_?1?$`)
	pixels     = regexp.MustCompile(`(?i)^(px|pix|pixels?)(/\w+)?$`)
)

// ParseUnit is [units.Parse], with the ways in which headers spell degrees.
func ParseUnit(text string) units.Unit {
	if degrees.MatchString(text) {
		text = "degree"
	}
	return units.Parse(text)
}

var angleName = regexp.MustCompile(`(?i)^(lon|lng|lat|theta|phi|colat|azimuth)`)

// IsAngle reports whether a column is named as a longitude, a latitude or another angle.
func IsAngle(c Column) bool { return angleName.MatchString(c.Name) }

// isPlaceUnit reports whether a bare word is a unit that a coordinate could have. "in" is more often a word.
func isPlaceUnit(word string) bool {
	return pixels.MatchString(word) || word != "in" && !numeral.MatchString(word) &&
		slices.Contains([]units.Dimension{units.Length, units.Angle, units.Pressure}, ParseUnit(word).Dimension)
}

// isRate reports whether a bare word is a unit that a component could have.
func isRate(word string) bool {
	return pixels.MatchString(word) || !numeral.MatchString(word) && units.ParseRate(word).Dimension == units.Length
}

// named returns the column of this name and unit.
func named(title, name, unit string) Column {
	c := Column{Title: title, Name: name, Unit: strings.Trim(unit, " -"), Role: Other}
	key := ornament.ReplaceAllString(strings.ToLower(name), "")
	for role, pattern := range spellings {
		if groups := pattern.FindStringSubmatch(key); groups != nil && name != "T" { // T is a temperature
			c.Role, c.rank = Role(role), 4*slices.Index(groups[1:], key)
		}
	}
	if ParseUnit(c.Unit).Dimension != units.Length { // PIV programs give x in pixels too, and as an index
		c.rank++
	}
	return c
}

// ParseColumn reads a cell of a header, such as "u", "x [km]", "x (mm)", "x/mm", "x_km" or "U m/s".
func ParseColumn(title string) Column {
	if len(title) > 100 {
		return Column{Title: title, Name: title, Role: Other}
	}
	if parts := bracketed.FindStringSubmatch(title); parts != nil && parts[1] != title {
		c := named(title, strings.TrimRight(parts[1], " \t/"), parts[2]+parts[3])
		if c.Role == Other || strings.Contains(parts[4], "@") {
			c = named(title, c.Name+parts[4], c.Unit)
		}
		return c
	}
	if parts := plainSpeed.FindStringSubmatch(title); parts != nil && named(title, parts[1], "").Role == Other {
		return named(title, parts[1], parts[2]+"/s")
	}
	for _, at := range joint.FindAllStringIndex(title, -1) {
		if at[1] == len(title) { // the unit itself, as in "xkm"
			at[1] = at[0]
		}
		c := named(title, title[:at[0]], title[at[1]:])
		if stated := strings.ContainsAny(title[at[0]:at[1]], "/i"); c.Role == Other && isRate(c.Unit) ||
			c.Role != Other && stated {
			return c
		}
		if c.rank += 2; c.Role <= Z && isPlaceUnit(c.Unit) ||
			(c.Role == Release || c.Role == Time) && units.Parse(c.Unit).Dimension == units.Time {
			return c
		}
	}
	return named(title, title, "")
}

// Find returns the column that has a role, or -1. It is an error if two have an equal claim.
func Find(columns []Column, role Role) (best int, err error) {
	best = -1
	for i, c := range columns {
		switch {
		case c.Role != role:
		case best < 0 || c.rank < columns[best].rank:
			best, err = i, nil
		case c.rank == columns[best].rank:
			err = fmt.Errorf("the columns %q and %q could both be %s; rename one", columns[best].Title, c.Title, role)
		}
	}
	return best, err
}

// Coordinates returns how many of x, y and z the columns have.
func Coordinates(columns []Column) (count int) {
	for role := range Z + 1 {
		if at, _ := Find(columns, role); at >= 0 {
			count++
		}
	}
	return count
}
