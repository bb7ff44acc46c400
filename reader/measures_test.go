package reader

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// labelled returns the labels of axes in the units "x,y,z". A z of "depth" is metres downwards.
func labelled(axes string) (labels [3]dataset.Label) {
	for a, unit := range strings.Split(strings.Replace(axes, "globe", "degrees_east,degrees_north", 1), ",") {
		if labels[a].Unit = unit; unit == "depth" {
			labels[a] = dataset.Label{Name: "depth", Unit: "m", Down: true}
		}
	}
	return labels
}

// TestRatesOfCoordinates checks how fast a vector of ones changes the coordinates, or the metres on a globe.
func TestRatesOfCoordinates(t *testing.T) {
	type rates = [3]float64
	const wind, omega = "u|m/s;v|m/s;", "lagrangian_tendency_of_air_pressure"
	const named = "u|m/s|eastward_wind;v|m/s|northward_wind;"
	for _, c := range []struct {
		axes, arrays string
		opts         Options
		want         rates
		verdict      string
	}{
		{"miles,miles", wind, Options{}, rates{1 / 1609.344, 1 / 1609.344}, ""},
		{"1000 m,km", "u|1e-2 m/s;v|cm s-1", Options{}, rates{1e-5, 1e-5}, ""},
		{"m,m", "u|m/yr;v|m a-1", Options{TimeUnit: "d 360_day"}, rates{1.0 / 360 / day, 1.0 / 360 / day}, ""},
		{"m,m", "u|mm;v|mm", Options{}, rates{1e-3, 1e-3}, ""},
		{"foos,foos,foo", "u|foo/h;v|foo/h;w|foo/s", Options{TimeUnit: "h"}, rates{1.0 / hour, 1.0 / hour, 1}, ""},
		{"R_sun,R_sun,R_sun", "bx|nT;by|T;bz|G", Options{}, rates{1, 1e9, 1e5}, ""},
		{"1,1,1", "u|none;v|1;w|1", Options{}, rates{1, 1, 1}, ""},
		{"code_length,code_length", "u|code_velocity;v|code_velocity", Options{}, rates{1, 1}, ""},
		{"px,pixels", "u|px/frame;v|px/frame", Options{}, rates{1, 1}, ""},
		{"m,m,1", "u|s-1;v|s-1", Options{}, rates{1, 1}, ""},
		{"m,m,level", wind, Options{}, rates{1, 1}, ""},
		{"furlongs,furlongs", wind, Options{}, rates{1, 1}, "warning: -spacing"},
		{"furlongs,furlongs", wind, Options{Spacing: &r3.Vector{X: 1, Y: 1, Z: 1}}, rates{1, 1}, ""},
		{"m,m,foo", wind + "w|m/s", Options{}, rates{1, 1, 1}, `warning: "foo" of z`},
		{"km,km", wind + "w|m/s", Options{}, rates{1e-3, 1e-3, 1}, "warning: of z"},
		{"m,m", "u|foo/s;v|foo/s", Options{}, rates{1, 1}, "warning: foo/s"},
		{"m,m", "u|foo;v|foo", Options{}, rates{1, 1}, "warning: not understood"},
		{"foo,baz", "u;v", Options{}, rates{1, 1}, `warning: "baz" of y`},
		{"m,m", "u|m2/s;v|m2/s", Options{}, rates{1, 1}, "warning: transport"},
		{"", "u|kg m-2 s-1;v|kg m-2 s-1", Options{}, rates{1, 1}, "warning: transport"},
		{"", "u|m/s;v|foo", Options{}, rates{1, 1}, "warning: taken to mean"},
		{"globe", "u|cm/s;v", Options{}, rates{0.01, 0.01}, "warning: no unit"},
		{"", "u|m/s;v|K", Options{}, rates{1, 1}, "refused: no components"},
		{"", wind + "w|K", Options{}, rates{1, 1, 1}, "refused: no components"},
		{"km,km", "u;v", Options{Coords: "lonlat"}, rates{1, 1}, "warning: takes it as degrees"},

		{"globe,depth", wind + "w|m/s||up", Options{}, rates{1, 1, -1}, ""},
		{"globe,depth", wind + "w|m/s||down", Options{}, rates{1, 1, 1}, ""},
		{"globe,m", wind + "w|m/s||down", Options{}, rates{1, 1, -1}, ""},
		{"globe,m", wind + "w|m/s|upward_air_velocity|down", Options{}, rates{1, 1, -1}, "warning: positive"},
		{"globe", "u|m/s|westward_wind;v|m/s|southward_wind", Options{}, rates{-1, -1}, ""},
		{"globe", "u|m/s|eastward_wind;v|m/s|northward_wind", Options{Field: "v,u"}, rates{1, 1}, "warning: order"},
		{"globe,hPa", wind + "q|Pa/s|" + omega, Options{}, rates{1, 1, 0.01}, ""},
		{"globe,100 Pa", wind + "w|m/s;omega|Pa/s", Options{}, rates{1, 1, 0.01}, ""},
		{"globe,Pa", wind + "w|Pa/s||up", Options{}, rates{1, 1, -1}, ""},
		{"globe,Pa", wind + "w|Pa/s|" + omega + "|up", Options{}, rates{1, 1, 1}, "warning: said to point up"},
		{"globe,K", wind + "w|K/day", Options{}, rates{1, 1, 1.0 / day}, ""},
		{",,hPa", "u;v;w|hPa/h", Options{TimeUnit: "h"}, rates{1, 1, 1.0 / hour}, ""},
		{"globe,m", wind + "q|Pa/s|" + omega, Options{}, rates{1, 1}, "warning: -field u,v or -field u,v,q"},
		{"globe,m", named + "q|m/s|upward_air_velocity", Options{}, rates{1, 1, 1}, ""},
		{"globe,hPa", named + "q|m/s|upward_air_velocity", Options{}, rates{1, 1}, "warning: -field u,v or"},
		{"globe,m", wind + "W|m/s", Options{Field: "u,v"}, rates{1, 1}, ""},
	} {
		t.Run(c.axes+" "+c.arrays, func(t *testing.T) {
			v, err := assembled(c.opts, ones(labelled(c.axes), strings.Split(strings.Trim(c.arrays, ";"), ";")...))
			if checkVerdict(t, verdict(v, err), c.verdict); err != nil {
				return
			}
			field, err := flow.Load(t.Context(), v, 0)
			if err != nil {
				t.Fatal(err)
			}
			for a, axis := range v.Header().Grid.Axes {
				got := float64(field.Nodes()[7][a]) / cmp.Or(axis.Unit, 1)
				if !(math.Abs(got-c.want[a]) <= 1e-7*math.Abs(c.want[a])) {
					t.Errorf("%c changes by %v, want %v", "xyz"[a], got, c.want[a])
				}
			}
		})
	}
}

func TestNegativeDepthsAreDoubted(t *testing.T) {
	arrays := ones(labelled("globe,depth"), "u|m/s", "v|m/s", "w|m/s||up")
	for i := range arrays {
		arrays[i].Grid.Axes[2].Spacing = -10
	}
	checkVerdict(t, verdict(assembled(Options{}, arrays)), "warning: heights")
}

func TestOnlyADepthPointsDown(t *testing.T) {
	for labels, want := range map[string]bool{"globe,depth": true, "globe": false} {
		v, err := assembled(Options{}, ones(labelled(labels), "u|m/s", "v|m/s"))
		if err != nil || v.Header().Grid.Axes[2].Down != want {
			t.Errorf("%s: the error is %v, or z points the wrong way", labels, err)
		}
	}
}

func TestTimeStepsInOtherUnits(t *testing.T) {
	in := func(unit string) []dataset.Array { return ones(labelled(""), "bx|"+unit, "by|"+unit) }
	checkVerdict(t, verdict(assembled(Options{}, in("nT"), in("T"))), "error: units")
	checkVerdict(t, verdict(assembled(Options{}, in("nT"), in("1e-9 tesla"))), "")
}

func TestRadiansAndRadius(t *testing.T) {
	arrays := ones([3]dataset.Label{{Name: "lon", Unit: "radians"}, {Name: "lat", Unit: "rad"}}, "u", "v")
	for i := range arrays {
		arrays[i].Grid.Radius = 3389500
	}
	v, err := assembled(Options{Crop: flow.Box{Max: [3]int{2, 2, 1}}}, arrays)
	checkVerdict(t, verdict(v, err), "")
	if grid := v.Info().Grid; !grid.LonLat || grid.Radius != 3389500 || grid.Axes[1].At(1) != 180/math.Pi {
		t.Errorf("got %+v", grid)
	}
	v, _ = assembled(Options{Coords: "cartesian"}, arrays)
	if grid := v.Info().Grid; grid.Radius != 0 || grid.Axes[1].At(1) != 1 {
		t.Errorf("got %+v", grid)
	}
}

func TestLaterFilesAreHeard(t *testing.T) {
	const wind = "u|m/s;v|m/s;"
	file := func(time float64, axes, arrays string) []dataset.Array {
		all := ones(labelled(axes), strings.Split(strings.Trim(arrays, ";"), ";")...)
		for i := range all {
			all[i].Times = dataset.Times{Values: []float64{time}, Unit: "s"}
		}
		return all
	}
	onMars := file(1, "globe", wind)
	onMars[0].Grid.Radius, onMars[1].Grid.Radius = 3389500, 3389500
	for _, c := range []struct {
		first, later []dataset.Array
		verdict      string
	}{
		{file(0, "globe", "u;v"), file(1, "globe", "u|cm/s;v|cm/s"), "warning: cm/s"},
		{file(0, "", wind), file(1, "km,km", wind), `warning: x is in "km"`},
		{file(0, "m,m,m", wind), file(1, "m,m,depth", wind), "warning: downwards"},
		{file(0, "", wind+"w|m/s||up"), file(1, "", wind+"w|m/s||down"), "refused: other way"},
		{file(0, "", wind), file(1, "", "u|m/s|westward_wind;v|m/s"), "refused: other way"},
		{file(0, "m,m", wind), file(1, "metres,metres", "u|m s-1|eastward_wind;v|m s-1"), ""},
	} {
		checkVerdict(t, verdict(assembled(Options{}, c.first, c.later)), c.verdict)
	}
	if told := verdict(assembled(Options{}, file(0, "globe", wind), onMars)); !strings.Contains(told, "3389.5") {
		t.Errorf("the second file's radius is not named: %q", told)
	}
}

func TestDegreesWestAndSouth(t *testing.T) {
	for axes, want := range map[string][2]float64{
		"degrees_west,degrees_north": {-1, 1}, "degreesE,degree_S": {1, -1}, "degrees_W,degrees_south": {-1, -1},
	} {
		v, err := assembled(Options{}, ones(labelled(axes), "u", "v"))
		checkVerdict(t, verdict(v, err), "")
		if grid := v.Info().Grid; !grid.LonLat || [2]float64{grid.Axes[0].At(1), grid.Axes[1].At(1)} != want {
			t.Errorf("%s: got %+v", axes, grid)
		}
	}
}

func TestUnitsSayWhatComesOut(t *testing.T) {
	for _, c := range []struct{ axes, arrays, want string }{
		{"globe,depth", "u|cm/s;v|cm/s;salt|psu", "m,s,m s-1,psu"},
		{"km,km", "u|cm/h;v|cm/h;salt|none", "km,h,cm h-1,"},
		{"ft,ft", "u|ft/s;v|ft/s", "0.3048 m,s,0.3048 m s-1,"},
		{"km,km,km", "bx|nT;by|nT;bz|nT", "km,,nT,"},
		{"", "u;v", ",,,"},
	} {
		v, err := assembled(Options{}, ones(labelled(c.axes), strings.Split(c.arrays, ";")...))
		if err != nil {
			t.Fatal(err)
		}
		u := v.Header().Units
		if got := strings.Join([]string{u.Length, u.Time, u.Vectors, u.Scalars["salt"]}, ","); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.arrays, c.axes, got, c.want)
		}
	}
}
