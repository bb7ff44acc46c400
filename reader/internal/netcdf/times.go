package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A forecast holds at its valid time, which is its reference time plus its period.
var (
	validName     = newPattern(`valid_?time`)
	referenceName = newPattern(`(forecast_)?ref(erence)?_?time\d?|init(ial)?_?time.*`)
	periodName    = newPattern(`forecast_period|lead_?time|forecast_time\d?|step|lead|prediction_timedelta`)
)

func isDated(c *native.Variable) bool {
	return unitNames[snapshots].MatchString(c.Attributes.Text("units"))
}

func isValidTime(c *native.Variable) bool {
	return validName.MatchString(c.Name()) || c.Attributes.Text("standard_name") == "time" && !isReference(c)
}

func isReference(c *native.Variable) bool {
	return isDated(c) && (referenceName.MatchString(c.Attributes.Text("standard_name")) ||
		referenceName.MatchString(c.Name()))
}

func isPeriod(c *native.Variable) bool {
	return !isDated(c) && (periodName.MatchString(c.Attributes.Text("standard_name")) ||
		periodName.MatchString(c.Name())) && units.Parse(c.Attributes.Text("units")).Dimension == units.Time
}

// datedAlong returns a variable of CF times along a dimension, whatever it is called, or nil.
func (s *survey) datedAlong(v *native.Variable, dim native.Dim) *native.Variable {
	return firstOf(s.lines[v.Group()], func(c *native.Variable) bool {
		return dim.Path != "" && c.Dims[0].Path == dim.Path && isDated(c)
	})
}

func firstOf(variables []*native.Variable, wanted func(*native.Variable) bool) *native.Variable {
	if at := slices.IndexFunc(variables, wanted); at >= 0 {
		return variables[at]
	}
	return nil
}

// A timing finds the times of one variable.
type timing struct {
	*survey
	dims  dimensions
	count int
	// clocks may hold the times, or a part of them. They are the dimensions' own, those named, and then the rest.
	clocks []*native.Variable
	named  int
}

func (s *survey) newTiming(v *native.Variable, dims dimensions) timing {
	t := timing{survey: s, dims: dims, count: 1}
	add := func(candidates ...*native.Variable) {
		for _, c := range candidates {
			if c != nil && c.Opaque == "" && !slices.Contains(t.clocks, c) && t.fits(c) &&
				(roleOfVariable(c) == snapshots || isPeriod(c)) {
				t.clocks = append(t.clocks, c)
			}
		}
	}
	if i := dims.find(snapshots); i >= 0 {
		if t.count = dims[i].Len; dims[i].coordinates != nil {
			t.clocks = append(t.clocks, dims[i].coordinates)
		}
	}
	for _, d := range dims {
		add(d.coordinates)
	}
	add(s.referenced(v, "coordinates")...)
	for _, name := range []string{"time", "t", "scrum_time"} { // the last is CROCO's
		add(s.byPath[path.Join(v.Group(), name)])
	}
	t.named = len(t.clocks)
	for _, c := range s.dated[v.Group()] {
		add(c)
	}
	return t
}

// along returns the dimension that one of a clock's stands for, or -1.
func (t timing) along(c *native.Variable, dim native.Dim) int {
	return slices.IndexFunc(t.dims, func(d dimension) bool {
		return d.coordinates == c && d.role == snapshots && dim.Len > 1 || d.Path != "" && d.Path == dim.Path
	})
}

// fits reports whether a variable has one value for each snapshot, or one for all.
func (t timing) fits(c *native.Variable) bool {
	return !slices.ContainsFunc(c.Dims, func(dim native.Dim) bool {
		i := t.along(c, dim)
		return dim.Len != 1 && (i < 0 || t.dims[i].role != snapshots && t.dims[i].role != extra)
	})
}

// runs reports whether a clock tells the snapshots apart.
func (t timing) runs(c *native.Variable) bool {
	i := t.dims.find(snapshots)
	return t.count == 1 || t.dims[i].coordinates == c ||
		slices.ContainsFunc(c.Dims, func(dim native.Dim) bool { return t.along(c, dim) == i })
}

// choose returns the clock that has the times, and a period to add to them, if any.
func (t timing) choose() (clock, period *native.Variable, doubt string) {
	running := slices.DeleteFunc(slices.Clone(t.clocks), func(c *native.Variable) bool { return !t.runs(c) })
	dated := slices.DeleteFunc(slices.Clone(running), func(c *native.Variable) bool {
		return !isDated(c) || isReference(c)
	})
	named := func(c *native.Variable) bool { return slices.Contains(t.clocks[:t.named], c) }
	if i := t.dims.find(snapshots); i >= 0 && slices.Contains(dated, t.dims[i].coordinates) &&
		t.dims[i].coordinates.Name() == t.dims[i].Name {
		isValid := func(c *native.Variable) bool { return validName.MatchString(c.Name()) }
		return cmp.Or(firstOf(dated, isValid), t.dims[i].coordinates), nil, ""
	}
	reference, period := firstOf(t.clocks, isReference), firstOf(t.clocks, isPeriod)
	if reference == nil && period != nil && len(dated) == 0 { // one date, and the periods since then
		reference = firstOf(t.clocks, isDated)
	}
	switch clock = cmp.Or(firstOf(dated, isValidTime), firstOf(dated, named)); {
	case clock == nil && reference != nil && period != nil && (t.runs(reference) || t.runs(period)):
		return reference, period, ""
	case len(dated) == 0:
		return cmp.Or(firstOf(running, named), firstOf(running, isReference)), nil, ""
	case len(dated) > 1 && firstOf(dated, isValidTime) == nil && t.count > 1:
		doubt = fmt.Sprintf("%s and %s both hold times, and the first is taken; "+
			`a standard_name of "time" marks the right one`, dated[0].Name(), dated[1].Name())
	}
	return cmp.Or(clock, dated[0]), nil, doubt
}

// values returns a clock's reading for each snapshot.
func (t timing) values(ctx context.Context, c *native.Variable) ([]float64, error) {
	stored, err := t.read(ctx, c)
	first, stride := 0, 0
	for _, dim := range c.Dims {
		first, stride = first*dim.Len, stride*dim.Len
		if i := t.along(c, dim); i >= 0 && t.dims[i].role == snapshots {
			stride = 1
		} else if i >= 0 {
			first += t.dims[i].selected
		}
	}
	if err != nil {
		return nil, err
	} else if first+stride*(t.count-1) >= len(stored) || stride == 0 && t.count > 1 && t.runs(c) {
		return nil, fmt.Errorf("it has %d snapshots, but %s has %d times", t.count, c.Path, len(stored))
	}
	values := make([]float64, t.count)
	for i := range values {
		values[i] = stored[first+i*stride]
	}
	return values, nil
}

// placeInTime sets the times of an array's snapshots.
func (s *survey) placeInTime(ctx context.Context, array *dataset.Array, v *native.Variable, dims dimensions) error {
	t := s.newTiming(v, dims)
	array.Times.Count = t.count
	c, period, doubt := t.choose()
	if doubt != "" {
		array.Warnings = append(array.Warnings, doubt)
	}
	if c == nil {
		return nil
	}
	values, err := t.values(ctx, c)
	if err == nil && period != nil {
		err = t.addPeriod(ctx, values, c, period)
	}
	if unused := firstOf(t.clocks, isPeriod); err == nil && unused != nil && period == nil && isDated(c) &&
		!isValidTime(c) {
		if ahead, _ := t.values(ctx, unused); slices.ContainsFunc(ahead, func(p float64) bool { return p != 0 }) {
			array.Warnings = append(array.Warnings, fmt.Sprintf("%s is taken as the valid time, and %s is not added; "+
				`its standard_name, "time" or "forecast_reference_time", settles this`, c.Name(), unused.Name()))
		}
	}
	switch unset := slices.IndexFunc(values, math.IsNaN); {
	case err != nil:
		return err
	case unset >= 0 && slices.ContainsFunc(values, func(t float64) bool { return !math.IsNaN(t) }):
		return fmt.Errorf("%s has no value for snapshot %d; the file may be unfinished", c.Path[1:], unset)
	case unset < 0:
		array.Times = dataset.Times{
			Values: values, Unit: c.Attributes.Text("units"), Calendar: c.Attributes.Text("calendar"),
		}
	}
	return nil
}

func (t timing) addPeriod(ctx context.Context, values []float64, reference, period *native.Variable) error {
	periods, err := t.values(ctx, period)
	seconds := units.ParseClock(reference.Attributes.Text("units"), reference.Attributes.Text("calendar")).Seconds()
	if seconds == 0 {
		return fmt.Errorf("%s cannot be added to %s, whose unit is not understood", period.Name(), reference.Name())
	}
	for i, ahead := range periods {
		values[i] += ahead * units.Parse(period.Attributes.Text("units")).Size / seconds
	}
	return err
}
