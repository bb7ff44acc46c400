package loose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Direction is what a name says that a coordinate measures, or that a component points along.
type Direction int

// The directions. Theta is the colatitude of a spherical grid, or the angle of a cylindrical one.
const (
	Unnamed Direction = iota
	Radius
	Theta
	Latitude
	Phi
	Longitude
	X
	Y
	Z
)

// IsAngle reports whether the direction is that of an angle.
func (d Direction) IsAngle() bool { return d >= Theta && d <= Longitude }

func polarSpellings(words string) Pattern {
	return NewPattern(`(n_?|(grid|mesh|coords?|dim)_?)?(` + words + `)` +
		`([scv]|_?([123]d|coords?|coordinates?|grid|mesh|axis)|_(c|cent(er|re)s?|[kcmu]?m|deg|degrees|rad))?`)
}

var (
	coordinateNames = [...]Pattern{
		Radius:    polarSpellings(`r|rr|rad|radius|radii|radial|rho|ρ`),
		Theta:     polarSpellings(`theta|th|tht|θ|colat|colatitude`),
		Latitude:  polarSpellings(`lat|latitude`),
		Phi:       polarSpellings(`phi|ph|φ|ϕ|az|azimuth`),
		Longitude: polarSpellings(`lon|long|longitude`),
	}
	componentMarks = [...]string{
		Radius: "r rad radial", Theta: "t th theta tht θ colat", Latitude: "lat",
		Phi: "p ph phi φ ϕ az azi azimuthal tor toroidal tan tangential", Longitude: "lon",
		X: "x", Y: "y", Z: "z axial",
	}
	// These have what comes before a component's mark, the mark, and what comes after it. The stems of the first
	// are few, since sr and sp, or tr and tp, are more often scalars.
	componentNames = sync.OnceValue(func() []*regexp.Regexp {
		const stem = `(?:.*[-_./ ])?(?:[uvbej]|vel|velo|velocity|mag|mom|momentum|bcc)`
		mark := "(" + strings.Join(strings.Fields(strings.Join(componentMarks[:], " ")), "|") + ")"
		return []*regexp.Regexp{
			regexp.MustCompile(`(?i)^(` + stem + `[-_./ ]?)` + mark + `(\d*|[-_. ].*)$`),
			regexp.MustCompile(`(?i)^(.+[-_./ ])` + mark + `()$`),
			regexp.MustCompile(`(?i)^(.+)(theta|phi)()$`),
			regexp.MustCompile(`(?i)^([a-z])([rz])()$`),
			regexp.MustCompile(`(?i)^(.*/)?(radial|azimuthal|toroidal|tangential|axial)([-_ ]?[a-z].*)$`),
		}
	})
)

// Coordinate returns the direction of the coordinates that have this name.
func Coordinate(name string) Direction {
	for d, names := range coordinateNames {
		if names != nil && names.MatchString(name) {
			return Direction(d)
		}
	}
	if axis := Axis(name); axis != None {
		return X + Direction(axis)
	}
	return Unnamed
}

// Component returns the direction in a name such as "B_phi", and what is left of the name without that.
func Component(name string) (_ Direction, rest string) {
	for _, pattern := range componentNames() {
		if parts := pattern.FindStringSubmatch(name); parts != nil {
			return Direction(max(slices.IndexFunc(componentMarks[:], func(marks string) bool {
				return slices.Contains(strings.Fields(marks), strings.ToLower(parts[2]))
			}), 0)), parts[1] + parts[3]
		}
	}
	return Unnamed, ""
}
