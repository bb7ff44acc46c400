package reader

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/units"
)

var metresPerSecond = units.Rate{Unit: units.Unit{Dimension: units.Length, Size: 1}, Seconds: 1}

// measures make the units of the components and of the axes fit each other.
type measures struct {
	// speed is the unit in which the vectors come out. It is zero if they are not known to be velocities.
	speed units.Rate
	// scale multiplies each component.
	scale [3]float64
}

// measure sets the units of grid's axes, and returns how to scale the vectors. They keep their own unit
// where they can: only lon/lat grids need metres, and only times with a unit need seconds.
func measure(grid *flow.Grid, vectors choice, inSeconds bool, info *Info) measures {
	m, lead := measures{scale: [3]float64{1, 1, 1}}, vectors.lead()
	if own := units.ParseRate(lead.Unit); own.Dimension == units.Length {
		if m.speed = own; inSeconds {
			m.speed.Seconds = 1
		}
	}
	if grid.LonLat {
		if m.speed.Dimension == units.Unknown && lead.Unit != "" {
			info.warnf("the unit %q of %s is not known as a speed; the vectors are taken to be in m/s",
				lead.Unit, lead.label())
		}
		m.speed = metresPerSecond
	}
	for c := range m.scale {
		if v := vectors.component(c); v != nil && m.speed.Dimension == units.Length {
			m.convert(c, v, info)
		}
	}
	m.measureAxes(grid, lead.Labels, info)
	if w := vectors.component(2); w != nil && grid.Axes[2].N > 1 {
		m.fitVertical(grid, vectors, info)
	}
	return m
}

func (m *measures) convert(c int, v *variable, info *Info) {
	own := units.ParseRate(v.Unit)
	switch own.Dimension {
	case units.Length:
		m.scale[c] = own.Size / m.speed.Size * m.speed.Seconds / own.Seconds
	case units.Pressure:
		m.scale[c] = m.speed.Seconds / own.Seconds
	}
	if m.scale[c] != 1 {
		info.notef("%s is in %s, and is multiplied by %g to fit the grid, the times and the other components",
			v.label(), v.Unit, m.scale[c])
	}
}

// measureAxes sets the length of each axis's unit.
func (m *measures) measureAxes(grid *flow.Grid, labels [3]dataset.Label, info *Info) {
	var sizes [3]float64
	common, mixed := 0.0, false
	for a, label := range labels {
		switch unit := units.Parse(label.Unit); {
		case grid.Axes[a].N == 1 || grid.LonLat && a < 2:
		case unit.Dimension == units.Pressure:
			grid.Axes[a].NoLength = true
		case unit.Dimension == units.Length:
			sizes[a], mixed, common = unit.Size, mixed || common != 0 && common != unit.Size, unit.Size
		}
	}
	if m.speed.Dimension == units.Length {
		common = m.speed.Size
	} else if mixed {
		common = 1
	}
	for a, size := range sizes {
		if size != 0 && size != common {
			grid.Axes[a].Unit = size / common
			info.notef("%c is in %s, which is %g of the vectors' unit of length; points stay in %[2]s",
				"xyz"[a], labels[a].Unit, size/common)
		}
	}
}

var levelName = regexp.MustCompile(`(?i)lev|layer|sigma|hybrid|pres|isobaric|^(eta|s_rho|s_w|k|p)$`)

// fitVertical makes w a rate of change of z, or refuses tracing.
func (m *measures) fitVertical(grid *flow.Grid, vectors choice, info *Info) {
	w, label := vectors.component(2), vectors.lead().Labels[2]
	z, rate := units.Parse(label.Unit), units.ParseRate(w.Unit)
	// Model levels have a unit that is no length, or none and a telling name.
	levels := z.Dimension == units.Unknown && (label.Unit != "" || levelName.MatchString(label.Name))
	switch {
	case z.Dimension == units.Pressure && rate.Dimension == units.Pressure:
		grid.Axes[2].Unit = z.Size / rate.Size
	case z.Dimension == units.Pressure && w.Unit == "":
		info.warnf("%s has no unit; it is taken to be in %s per unit of time, like z", w.label(), label.Unit)
	case z.Dimension == units.Pressure, rate.Dimension == units.Pressure,
		levels && grid.LonLat && rate.Dimension == units.Length,
		z.Dimension == units.Length && rate.Dimension == units.Unknown && w.Unit != "" && w.Unit != vectors.lead().Unit:
		advice := "convert it"
		if len(vectors.parts) == 3 {
			advice += ", or trace within the levels with -field " + choice{parts: vectors.parts[:2]}.spelling()
		}
		info.refuse(fmt.Errorf("%s: %s is in %q, which does not fit the z axis %q in %q; %s",
			w.path(), w.label(), w.Unit, label.Name, label.Unit, advice))
	case levels && rate.Dimension == units.Length:
		info.warnf("the z axis %q is not known to be a length, but is taken to fit %s, which is in %s",
			label.Name, w.label(), w.Unit)
	case levels && grid.LonLat:
		grid.Axes[2].NoLength = true
		info.warnf("z counts levels, and %s is taken to be in levels per second", w.label())
	default:
		m.orient(w, label, info)
	}
}

// orient turns w round where it is known to point against z.
func (m *measures) orient(w *variable, z dataset.Label, info *Info) {
	up, down := strings.HasPrefix(w.StandardName, "upward_"), strings.HasPrefix(w.StandardName, "downward_")
	switch {
	case up && z.Down, down && !z.Down:
		m.scale[2] = -m.scale[2]
		info.notef("%s is %s, against the axis %q, and so changes its sign", w.label(), w.StandardName, z.Name)
	case z.Down && !down:
		info.warnf("the axis %q grows downwards, and the file does not say which way %s points; "+
			"a positive value is taken as downwards", z.Name, w.label())
	}
}
