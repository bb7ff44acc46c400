package reader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/table"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

var (
	lengthName  = regexp.MustCompile(`(?i)^(easting|northing|depth|height|alt|elev)`)
	depthName   = regexp.MustCompile(`(?i)^depth`)
	levelColumn = regexp.MustCompile(`(?i)dep|pres|lev|alt|height|hgt|sigma|layer|pa$|bar$|^[zphk]($|[^a-z])`)
	// mentionedUnit finds "coordinates in km" and "Seeds (mm)".
	mentionedUnit = regexp.MustCompile(`(?:\bin\s+|[\[(:]\s*)([kcmuµn]?m|\w*met(?:er|re)s|ft|feet|miles)\b($|[^/])`)
)

func (t *seedTable) warnf(line int, format string, args ...any) {
	t.warnings = appendNew(t.warnings, t.Errorf(cmp.Or(line, t.First.Line), format, args...).Error())
}

// fit makes what the header says of places and times hold in the volume.
func (t *seedTable) fit() error {
	info, axes := t.volume.info, []int{0, 1, 2}
	dims := info.Grid.Dims()
	if err := t.fitPolar(); err != nil {
		return err
	}
	for i, c := range t.Columns {
		switch unused := !slices.Contains(t.at[:], i); {
		case unused && info.Grid.LonLat && c.Role < table.Z && table.IsAngle(c):
			t.at[c.Role] = i // the file has projected coordinates too
		case !unused || t.at[table.Z] >= 0 || slices.Contains(dims[:], 1) || c.Name == "":
		case strings.EqualFold(c.Name, info.AxisNames[2]):
			t.at[table.Z] = i
		case levelColumn.MatchString(c.Name):
			t.warnf(t.Header.Number, "the column %q is ignored; if it places the seeds along z, name it z", c.Title)
		}
	}
	if t.at[table.Z] < 0 && dims[2] > 1 && slices.Contains(dims[:], 1) {
		axes = slices.Delete(axes, slices.Index(dims[:], 1), slices.Index(dims[:], 1)+1)
	}
	for role, a := range axes {
		if t.at[role] >= 0 {
			if err := t.fitAxis(role, a); err != nil {
				return err
			}
		} else if role < 2 && dims[a] > 1 {
			t.warnf(t.Header.Number, "there is no column %v, so that is 0 for all seeds; add one", table.Role(role))
		}
	}
	for _, title := range t.Doubtful {
		t.warnf(title.Number, "%q is taken as a title; mend it if it is a seed, or else put # before it",
			textblock.Clip([]byte(title.Text)))
	}
	t.findRelease()
	t.fitRelease()
	return nil
}

// fitAxis converts a coordinate to the unit of an axis, or says why it cannot.
func (t *seedTable) fitAxis(role, a int) error {
	info, c, line := t.volume.info, t.Columns[t.at[role]], t.Header.Number
	unit := info.AxisUnits[a]
	if info.Grid.LonLat && a < 2 {
		unit = "degrees"
	}
	if !table.IsAngle(c) {
		c.Unit = cmp.Or(c.Unit, t.Unit)
	}
	from, to := table.ParseUnit(c.Unit), table.ParseUnit(unit)
	switch known := to.Dimension != units.Unknown; {
	case c.Unit == "" && known:
		t.doubtBare(c, unit)
	case c.Unit == "" || unit != "" && units.Same(c.Unit, unit) || unit == "" && info.Grid.Axes[a].N == 1:
	case known && from.Dimension == to.Dimension:
		t.times[role], t.over[role] = max(from.Size/to.Size, 1), max(to.Size/from.Size, 1)
	case known && from.Dimension != units.Unknown:
		return t.Errorf(cmp.Or(line, t.First.Line), "%s is in %s, but the volume's %c is in %s; convert the seeds",
			c.Name, c.Unit, "xyz"[a], unit)
	default:
		t.warnf(line, "%s is in %q, which cannot be compared with the volume's %s, so the numbers are taken as they "+
			"are; if that is right, remove the unit", c.Name, c.Unit, cmp.Or(unit, "axis, which has no unit"))
	}
	if a == 2 && lengthName.MatchString(c.Name) && info.AxisNames[2] != "" && info.Grid.Axes[2].N > 1 &&
		to.Dimension != units.Pressure && depthName.MatchString(c.Name) != t.volume.vertical.Down {
		t.warnf(line, "%s is taken as it is for the volume's %q, which may grow the other way; "+
			"if that is right, name it z", c.Name, info.AxisNames[2])
	}
	return nil
}

// doubtBare warns if anything suggests that a column with no unit is not in that of its axis.
func (t *seedTable) doubtBare(c table.Column, unit string) {
	to := table.ParseUnit(unit)
	doubt := func(line int, hint string) {
		t.warnf(line, "%s is taken to be in %s like the volume's axis, in spite of %s; a unit in the header, "+
			`as in "x [km]", settles this`, c.Name, unit, hint)
	}
	if table.IsAngle(c) && to.Dimension != units.Angle ||
		lengthName.MatchString(c.Name) && to.Dimension != units.Length {
		doubt(t.Header.Number, "its name")
	}
	for _, line := range t.Above {
		if found := mentionedUnit.FindStringSubmatch(line.Text); found != nil && line != t.Header &&
			to.Dimension == units.Length && units.Parse(found[1]) != to {
			doubt(line.Number, "the "+found[1]+" on this line")
		}
	}
	for _, other := range t.Columns { // "x, y, z [km]" may mean all three
		if from := table.ParseUnit(other.Unit); other.Role <= table.Z && from.Dimension == to.Dimension && from != to {
			doubt(t.Header.Number, other.Title)
		}
	}
}

// findRelease takes a column of dates for the releases, and warns of times that might have been meant so.
func (t *seedTable) findRelease() {
	at := t.at[table.Time]
	if t.at[table.Release] >= 0 || at < 0 {
		return
	}
	dated := units.IsDate(string(t.First.Text(at)))
	if dated && t.pathlines {
		t.at[table.Release] = at
	}
	// In the output of a run, which has the column stop, times are those that a line has travelled.
	isOutput := slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name == "stop" })
	for i, c := range t.Columns {
		switch {
		case c.Role != table.Time || i == t.at[table.Release] || isOutput:
		case t.pathlines:
			t.warnf(t.Header.Number, "the column %q is ignored; if the seeds start at these times, name it release",
				c.Title)
		case dated && len(t.volume.info.Times) > 1:
			t.warnf(t.Header.Number, "the column %q is ignored; with -pathlines, seeds start at these dates", c.Title)
		}
	}
}

// fitRelease reads releases as the flag -time is read, and numbers in the unit that the header gives them.
func (t *seedTable) fitRelease() {
	if t.at[table.Release] < 0 {
		return
	}
	c, origin, scale := t.Columns[t.at[table.Release]], 0.0, 1.0
	if _, isNumber := t.First.Number(t.at[table.Release]); isNumber && c.Unit != "" {
		step, epoch, dated := strings.Cut(c.Unit, " since ")
		size, err := t.volume.ParseTime("1 " + step)
		if dated && err == nil {
			origin, err = t.volume.ParseTime(epoch)
		}
		if err == nil {
			scale = size
		} else if origin = 0; t.pathlines {
			t.warnf(t.Header.Number, "%q is taken as it is, without its unit: %w", c.Title, err)
		}
	}
	t.release = func(row *table.Row, column int) (float64, error) {
		if _, isNumber := row.Number(column); isNumber {
			value, err := row.Finite(column)
			return origin + float64(scale*value), err
		}
		value, err := t.volume.ParseTime(string(row.Text(column)))
		if err != nil {
			return 0, t.Errorf(row.Line, "%s: %w", c.Name, err)
		}
		return value, nil
	}
}
