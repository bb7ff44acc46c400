package loose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
)

// None stands for no axis, or no index.
const None = -1

// A Pattern matches whole names in any case. It is compiled on first use, which keeps start-up quick.
type Pattern func() *regexp.Regexp

// NewPattern returns the pattern of a regular expression.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(` + expression + `)$`) })
}

// MatchString reports whether the pattern matches all of name.
func (p Pattern) MatchString(name string) bool { return p().MatchString(name) }

func spellings(letter string) string {
	const names = `((grid|mesh|coords?)_?)?@|@(@|[scgiv]|_[kcmu]?m|_?([123]d|coords?|coordinates?|grid|mesh|axis))`
	return strings.ReplaceAll(names, "@", letter)
}

var (
	axisNames = []Pattern{
		NewPattern(spellings("x") + `|x1|(lons?|longitudes?)(_?([12]d|grid))?`),
		NewPattern(spellings("y") + `|x2|(lats?|latitudes?)(_?([12]d|grid))?`),
		NewPattern(spellings("z") + `|x3|depths?|heights?|levs?|levels?`),
	}
	letterZ     = NewPattern(spellings("z") + `|x3`)
	withUnit    = NewPattern(`([xyzr]|radius)_[kcmu]?m|(theta|phi|(co)?lat|lon)[a-z]*_(deg|degrees|rad)`)
	degreesName = NewPattern(`(lon|lat).*`)
	depthName   = NewPattern(`(.*_)?depth.*`)

	// TimeName matches a list of times. Take care with "T", which is more often a temperature.
	TimeName = NewPattern(`t|times?`)
	// GeometryName matches what programs call a grid's place and size, in forms that follow no convention.
	GeometryName = NewPattern(
		`origin|(grid_?)?spacing|d[xyz]|delta_?[xyz]|(voxel|cell)_?size|element_size_um|coords|xyz`)
)

// Axis returns the axis whose coordinates an array of this name would hold, or None.
func Axis(name string) int {
	return slices.IndexFunc(axisNames, func(p Pattern) bool { return p.MatchString(name) })
}

// InDegrees reports whether coordinates of this name, which [Axis] knows, are longitudes or latitudes.
func InDegrees(name string) bool { return degreesName.MatchString(name) }

// Unit returns the unit in a name such as "x_mm" or "theta_deg", or "".
func Unit(name string) string {
	if withUnit.MatchString(name) {
		return strings.ToLower(name[strings.Index(name, "_")+1:])
	}
	return ""
}

// IsDepth reports whether coordinates with this name or standard name grow downwards.
// Depths that are stored as negative numbers are heights.
func IsDepth(name string, nodes flow.Axis) bool {
	first, last := nodes.At(0), nodes.At(max(nodes.N-1, 0))
	return depthName.MatchString(name) && (max(first, last) > 0 || min(first, last) == 0)
}
