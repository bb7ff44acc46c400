package seedtext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A role is what a column holds.
type role uint8

const (
	roleX role = iota
	roleY
	roleZ
	roleID
	roleSteps
	roleRelease
	roleOther // anything, which is not read
	roleEmpty // nothing: the table begins further right
)

var roleNames = [roleOther]string{"x", "y", "z", "id", "steps", "release"}

// A spelling is a way to name a column, in lower case with only letters and digits.
// Where several columns could have one role, the lowest rank gets it.
type spelling struct {
	role    role
	rank    int
	pattern *regexp.Regexp
}

var spellings = func() (all []spelling) {
	add := func(r role, patterns ...string) {
		for rank, pattern := range patterns {
			all = append(all, spelling{r, rank, regexp.MustCompile("^(" + pattern + ")$")})
		}
	}
	const place = "(points?|pos|position|coords?|coordinates?|loc|location|seed|start)"
	const unit = "([kcmun]?m|ft|deg|degrees?|dd)?"
	for a, others := range []string{
		"lon|long|lng|longitude|easting",
		"lat|latitude|northing",
		"depth|height|alt|altitude|elev|elevation|lev|level|plev",
	} {
		axis := roleNames[a]
		add(role(a), axis, fmt.Sprintf("(points|coords|coordinates)%d", a),
			fmt.Sprintf("(%s%s|%[2]s%[1]s?|p%[2]s|%[2]s0|x%d)%s", place, axis, a+1, unit), "("+others+")"+unit)
	}
	add(roleID, "id", "seedid")
	add(roleSteps, "steps", "maxsteps")
	add(roleRelease, "release", "releasetime")
	return all
}()

var (
	unitSuffix = regexp.MustCompile(`\s*(\[.*\]|\(.*\)|/.*| in .*)$`)
	index      = regexp.MustCompile(`[\[(](\d|[xyz])[\])]`)
	ornament   = regexp.MustCompile(`[^\pL\d]`)
)

// roleOf returns the role that a column's name suggests, and the rank of that spelling.
func roleOf(name []byte) (r role, rank int) {
	if len(name) > 100 {
		return roleOther, 0
	}
	key := index.ReplaceAllString(strings.ToLower(string(name)), "$1")
	key = ornament.ReplaceAllString(unitSuffix.ReplaceAllString(key, ""), "")
	for _, s := range spellings {
		if s.pattern.MatchString(key) {
			return s.role, s.rank
		}
	}
	return roleOther, 0
}

// headerNames returns the names in a header. Between blanks, a unit in brackets belongs to the name before it.
func headerNames(line []byte, separator byte) [][]byte {
	names, err := split(nil, line, separator)
	if err != nil {
		return nil
	}
	if separator == blanks {
		names = slices.DeleteFunc(names, func(name []byte) bool {
			return len(name) > 0 && (name[0] == '[' || name[0] == '(')
		})
	}
	return filled(names)
}

// namedRoles returns the role of each column, or nil unless the names include two coordinates.
func namedRoles(names [][]byte) ([]role, error) {
	var best [roleOther]struct {
		columns []int
		rank    int
	}
	for column, name := range names {
		switch r, rank := roleOf(name); {
		case r == roleOther:
		case best[r].columns == nil || rank < best[r].rank:
			best[r].columns, best[r].rank = []int{column}, rank
		case rank == best[r].rank:
			best[r].columns = append(best[r].columns, column)
		}
	}
	roles := slices.Repeat([]role{roleOther}, len(names))
	var err error
	for r, found := range best {
		if len(found.columns) > 0 {
			roles[found.columns[0]] = role(r)
		}
		if len(found.columns) > 1 {
			err = fmt.Errorf("the columns %q and %q could both be %s; rename one",
				names[found.columns[0]], names[found.columns[1]], roleNames[r])
		}
	}
	if coordinates(roles) < 2 {
		return nil, nil
	}
	return roles, err
}

func coordinates(roles []role) (count int) {
	for _, r := range roles {
		if r <= roleZ {
			count++
		}
	}
	return count
}
