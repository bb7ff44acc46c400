package reader

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

var (
	levelName = regexp.MustCompile(`(?i)lev|layer|sigma|hybrid|pres|isobaric|^(eta|s_rho|s_w|k|p)$`)
	// compassName finds the direction in a CF standard name. In "upward_eastward_stress" the last one counts.
	compassName = regexp.MustCompile(`^(?:.*_)?(east|west|north|south|up|down)ward_`)
)

// direction returns the way in which an array's standard name says that it points, such as "east" or "up", if any.
func direction(a *dataset.Array) string {
	if found := compassName.FindStringSubmatch(a.StandardName); found != nil {
		return found[1]
	}
	return ""
}

// pointsBack reports whether an array is said to point west, south or down.
func pointsBack(a *dataset.Array) bool {
	way := cmp.Or(a.Positive, direction(a))
	return way == "west" || way == "south" || way == "down"
}

// orientHorizontal turns u or v round if it points west or south.
func (m *measures) orientHorizontal(c int) {
	v := m.vectors.component(c)
	along := [2][2]string{{"east", "west"}, {"north", "south"}}
	switch way := direction(v.Array); {
	case v.Components > 1:
	case way == along[c][1]:
		m.reverse(c, v.StandardName)
	case m.grid.LonLat && way != "" && way != along[c][0]:
		m.info.warnf("%s: %s is %s, but is taken as the component to the %s; check the order in -field",
			v.path(), v.label(), v.StandardName, along[c][0])
	}
}

func (m *measures) reverse(c int, why string) {
	m.scale[c] = -m.scale[c]
	m.info.notef("%s is %s, against the %c axis, and so changes its sign",
		m.vectors.component(c).label(), why, "xyz"[c])
}

// countsLevels reports whether z has model levels: a unit that is no length, or none and a telling name.
func countsLevels(z dataset.Label) bool {
	unit := units.Read(z.Unit, "")
	return unit.Unit().Dimension == units.Unknown && (unit != nil || levelName.MatchString(z.Name))
}

// fitVertical makes w a rate of change of z, or refuses tracing.
func (m *measures) fitVertical() {
	w, label, axis := m.vectors.component(2), m.vectors.lead().Labels[2], &m.grid.Axes[2]
	z, own := m.read(label.Unit), m.read(w.Unit)
	of, per := own.Rate()
	ratio, ofZ := z.In(of)
	_, likeOthers := own.In(m.read(m.model.Unit))
	pressure, isSpeed := z.Unit().Dimension == units.Pressure, units.ParseRate(w.Unit).Dimension == units.Length
	levels := countsLevels(label)
	// Omega and its like are rates of a z that is no length.
	ownRate := per.Seconds() > 0 && !isSpeed && (!likeOthers || of.Unit().Dimension == units.Pressure)
	if ownRate {
		m.scale[2] = cmp.Or(m.seconds, per.Seconds()) / per.Seconds()
	}
	switch {
	case axis.N == 1 && ownRate:
	case axis.N == 1:
		m.convert(2)
	case ownRate && z != nil && ofZ:
		axis.Unit, axis.NoLength = ratio, true
		m.orientRate(w, pressure || label.Down)
	case pressure && own == nil:
		m.scale[2] = 1
		m.info.warnf("%s has no unit; it is taken to be in %s per unit of time, like z", w.label(), label.Unit)
	case pressure, of.Unit().Dimension == units.Pressure, levels && m.grid.LonLat && isSpeed,
		z.Unit().Dimension == units.Length && own != nil && !likeOthers && !isSpeed:
		advice := "convert it"
		if len(m.vectors.parts) == 3 {
			advice += ", or trace within the levels with -field " + choice{parts: m.vectors.parts[:2]}.spelling()
		}
		m.info.refuse(fmt.Errorf("%s: %s is in %q, which does not fit the z axis %q in %q; %s",
			w.path(), w.label(), w.Unit, label.Name, label.Unit, advice))
	case levels && m.grid.LonLat:
		if axis.NoLength = true; !ownRate {
			m.scale[2] = 1
		}
		m.info.warnf("z counts levels, and %s is taken to be in levels per second", w.label())
	default:
		if levels && z == nil && isSpeed {
			m.info.warnf("the z axis %q is not known to be a length, but is taken to fit %s, which is in %s",
				label.Name, w.label(), w.Unit)
		}
		m.convert(2)
		m.orientVertical(w)
	}
}

// orientRate turns round a rate of change of z whose attribute positive says that it counts the other way.
// CF's omega is the change of pressure by definition.
func (m *measures) orientRate(w *variable, zDown bool) {
	against := "down"
	if zDown {
		against = "up"
	}
	switch {
	case w.Positive == against && !omegaStandardName.MatchString(w.StandardName):
		m.reverse(2, "positive "+against)
	case w.Positive == against, direction(w.Array) == against:
		m.info.warnf("%s: %s is said to point %s, but by its unit %q it is taken as the rate of change of z, "+
			"which grows the other way; -field without it stays within the levels",
			w.path(), w.label(), against, w.Unit)
	}
}

// orientVertical turns w round where it is known to point against z.
func (m *measures) orientVertical(w *variable) {
	z, named := m.vectors.lead().Labels[2], direction(w.Array)
	if named != "up" && named != "down" {
		named = ""
	}
	way := cmp.Or(w.Positive, named)
	if way != "" && (way == "down") != z.Down {
		m.reverse(2, "positive "+way)
	}
	switch span := m.grid.Axes[2].Bounds(); {
	case named != "" && named != way:
		m.info.warnf("%s: %s is %s, but its attribute positive says %q, which is taken to hold",
			w.path(), w.label(), w.StandardName, way)
	case z.Down && way == "":
		m.info.warnf("the axis %q grows downwards, and the file does not say which way %s points; "+
			`a positive value is taken as downwards (its attribute positive, "up" or "down", settles this)`,
			z.Name, w.label())
	case z.Down && span.Hi <= 0:
		m.info.warnf("%s: the axis %q is taken to grow downwards, although no depth is above 0; "+
			`if these are heights, its attribute positive must be "up"`, w.path(), z.Name)
	}
}
