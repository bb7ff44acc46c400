package reader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// measures make the units of the components, of the axes and of the times fit each other.
// The vectors keep their own unit where they can: only lon/lat grids need metres, and only times with a unit seconds.
type measures struct {
	// length and seconds are the unit in which the vectors come out. Each is zero if it is not known.
	length  units.Product
	seconds float64
	// metres is that unit of length, or else the axes' common one. It is zero if neither is known.
	metres float64
	// scale multiplies each component.
	scale [3]float64

	grid    *flow.Grid
	vectors choice
	model   *variable // the component whose unit the others take
	line    timeline
	opts    Options
	info    *Info
}

// measure sets the units of grid's axes, and returns how to scale the vectors.
func measure(grid *flow.Grid, vectors choice, line timeline, opts Options, info *Info) measures {
	m := measures{grid: grid, vectors: vectors, model: vectors.model(), line: line, opts: opts, info: info}
	common := m.chooseUnit()
	for c := range m.scale {
		m.scale[c] = common
	}
	if grid.Coordinates != flow.Cartesian {
		m.fitNative()
	} else {
		grid.Axes[2].Down = vectors.lead().Labels[2].Down
		m.fitComponents()
	}
	for c, scale := range m.scale {
		if v := vectors.component(c); v != nil && scale != 1 && scale != -1 {
			info.notef("%s is in %s, and is multiplied by %g to fit the grid, the times and the other components",
				v.label(), cmp.Or(v.Unit, m.model.Unit), max(scale, -scale))
		}
	}
	m.measureAxes()
	return m
}

// fitComponents brings the components into one unit, and makes each point along its axis.
func (m *measures) fitComponents() {
	for c := range 2 {
		if m.vectors.component(c) != nil {
			m.convert(c)
			m.orientHorizontal(c)
		}
	}
	switch {
	case m.vectors.component(2) == nil:
	case m.grid.Points != nil && !m.grid.LonLat: // where the third axis is not z
		m.convert(2)
		m.orientVertical(m.vectors.component(2))
	default:
		m.fitVertical()
	}
}

// model returns the first component that states a unit, other than a rate of pressure, or else the lead.
func (c choice) model() *variable {
	stated := c.stored().where(func(v *variable) bool {
		return units.Read(v.Unit, "") != nil && units.ParseRate(v.Unit).Dimension != units.Pressure
	})
	return append(stated, c.lead())[0]
}

// read takes a unit apart. A year in it is as long as those of the times.
func (m *measures) read(unit string) units.Product { return units.Read(unit, m.line.clock.Calendar) }

// chooseUnit sets the unit in which the vectors come out, and returns the model's unit in it.
func (m *measures) chooseUnit() (scale float64) {
	v, stated := m.model, m.read(m.model.Unit)
	of, per := stated.Rate()
	isLength, own := of.Unit().Dimension == units.Length, per.Seconds()
	switch {
	case m.grid.LonLat && isLength && own > 0:
		m.length, m.seconds = m.read("m"), 1
	case m.grid.LonLat:
		if m.length, m.seconds, own = m.read("m"), 1, 0; stated != nil {
			m.doubt("is not known as a speed; the vectors are taken to be in m/s")
		}
	case isLength || of.MayPlace() && own > 0:
		m.length, m.seconds = of, own
	case own > 0 && !of.Dimensionless():
		m.doubt("is no velocity: a transport or a flux must be divided by its depth, area or density first, " +
			"or the times along lines are wrong, and so are the lines where cells differ in size")
	case !stated.Known() && slices.ContainsFunc(v.Labels[:], func(l dataset.Label) bool {
		return units.Parse(l.Unit).Dimension == units.Length
	}):
		m.doubt("is not understood; the vectors are taken to be in the axes' unit per unit of time")
	}
	m.fitTimes(stated, own)
	switch {
	case own == 0 || m.length == nil:
		return 1
	case m.grid.LonLat:
		return of.Unit().Size / own
	}
	return m.seconds / own
}

// doubt warns about the unit of the vectors.
func (m *measures) doubt(what string) {
	m.info.warnf("%s: the unit %q of %s %s (the file's unit must change to settle this)",
		m.model.path(), m.model.Unit, m.model.label(), what)
}

// fitTimes gives the vectors the unit of the times, if those have one. Own is the seconds in the stated unit.
func (m *measures) fitTimes(stated units.Product, own float64) {
	series, fromFile := len(m.line.times) > 1, m.line.clock.Unit != "" && m.opts.TimeUnit == ""
	switch {
	case !series:
	case m.line.seconds == 0 && m.seconds > 0:
		m.info.warnf("the times have no unit that is understood, and are taken to be in that of the "+
			"velocities (%g s); -time-unit supplies one", m.seconds)
	case m.line.seconds != 1 || own > 0 || m.grid.LonLat:
	case !stated.Known() || m.length != nil:
		m.doubt("has no known time in it; the vectors are taken to be per second, as the times become seconds")
	case stated.Dimensionless() && fromFile && m.line.clock.Seconds() != 1:
		m.info.warnf("%s: the times are in %q, but %s has no unit; the vectors are taken to be per second "+
			"(-time-unit %[2]q accepts that; a unit in the file, such as m/h, sets another)",
			m.model.path(), m.line.clock.Unit, m.model.label())
	case stated.Dimensionless():
		m.info.notef("the vectors have no unit, and are taken to be per second")
	}
	m.seconds = cmp.Or(m.line.seconds, m.seconds)
}

// convert brings a component into the model's unit, or says why it cannot.
func (m *measures) convert(c int) {
	v, model := m.vectors.component(c), m.model
	own, common := m.read(v.Unit), m.read(model.Unit)
	switch ratio, alike := own.In(common); {
	case alike:
		m.scale[c] *= ratio
	case own == nil && m.grid.Axes[c].N == 1:
	case own == nil:
		m.info.warnf("%s: %s has no unit, and is taken to be in %q, like %s (a unit in the file settles this)",
			v.path(), v.label(), model.Unit, model.label())
	case !own.Known() || !common.Known():
		m.info.warnf("%s: the unit %q of %s is taken to mean %q, as for %s "+
			"(the file's units must agree to settle this)", v.path(), v.Unit, v.label(), model.Unit, model.label())
	default:
		m.info.refuse(fmt.Errorf("%s: %s is in %q and %s in %q, so they are no components of one vector; "+
			"choose others with -field", v.path(), model.label(), model.Unit, v.label(), v.Unit))
	}
}

// measureAxes sets the length of each axis's unit.
func (m *measures) measureAxes() {
	labels := m.vectors.lead().Labels
	var measured []int
	for a, label := range labels {
		switch axis := &m.grid.Axes[a]; {
		case isAngle(m.grid.Coordinates, a):
		case m.grid.Coordinates != flow.Cartesian && a == 0:
			measured = append(measured, a)
		case axis.N == 1 || axis.NoLength || m.grid.LonLat && a < 2 || mayBeDegrees(label):
		case units.Parse(label.Unit).Dimension == units.Pressure && (a == 2 || m.length == nil):
			axis.NoLength = true
		default:
			measured = append(measured, a)
		}
	}
	common, against := m.commonLength(measured)
	if unit := common.Unit(); unit.Dimension == units.Length {
		m.metres = unit.Size
	}
	var unsure []int
	for _, a := range measured {
		own := m.read(labels[a].Unit)
		if ratio, alike := own.In(common); own != nil && alike && ratio != 1 {
			m.grid.Axes[a].Unit = ratio
			m.info.notef("%c is in %s, which is %g of the vectors' unit of length; points stay in %[2]s",
				"xyz"[a], labels[a].Unit, ratio)
		} else if !alike && m.vectors.component(a) != nil && m.opts.Spacing == nil {
			unsure = append(unsure, a)
		}
	}
	// An axis with no unit is in that of the vectors, which is in doubt only beside an axis that is not.
	converted := slices.ContainsFunc(measured, func(a int) bool { return m.grid.Axes[a].Unit != 0 })
	for _, a := range unsure {
		if converted || m.read(labels[a].Unit) != nil {
			m.info.warnf("%s: the unit %q of %c cannot be compared with %s, and is taken to be the same length; "+
				"-origin and -spacing place the grid in that unit", m.model.path(), labels[a].Unit, "xyz"[a], against)
		}
	}
}

// commonLength returns the unit into which these axes are converted, and words for it. Where the vectors have
// no length it is that of the first axis, or the metre if the axes are in different lengths.
func (m *measures) commonLength(axes []int) (common units.Product, words string) {
	if m.length != nil {
		return m.length, fmt.Sprintf("that in the vectors' %q", cmp.Or(m.model.Unit, "m/s"))
	}
	for _, a := range axes {
		unit := m.model.Labels[a].Unit
		own := m.read(unit)
		if ratio, alike := own.In(common); common == nil {
			common, words = own, fmt.Sprintf("%c's %q", "xyz"[a], unit)
		} else if alike && ratio != 1 && own.Unit().Dimension == units.Length {
			return m.read("m"), "the metre"
		}
	}
	return common, words
}
