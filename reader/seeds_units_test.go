package reader

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// seedsIn reads seeds for a series on axes in these units, and returns all that the user is told of them.
func seedsIn(t *testing.T, axes, text string, pathlines bool) (*flow.SeedList, string) {
	t.Helper()
	labels := labelled(axes)
	arrays := ones(labels, "u|m/s", "v|m/s")
	for i := range arrays {
		arrays[i].Times = dataset.Times{Values: []float64{0, 48}, Unit: "hours since 2020-01-01"}
	}
	v, err := assembled(Options{}, arrays)
	if err != nil {
		t.Fatal(err)
	}
	seeds, warnings, err := v.DecodeSeeds(t.Context(), "s", strings.NewReader(text), pathlines)
	return seeds, verdict(&Volume{info: Info{Warnings: warnings}}, err)
}

func TestUnitsOfSeedsAreConvertedOrTold(t *testing.T) {
	same, kilo := r3.Vector{X: 2, Y: 3, Z: 9}, r3.Vector{X: 2000, Y: 3000, Z: 9000}
	for _, c := range []struct {
		axes, header string
		want         r3.Vector
		verdict      string
	}{
		{"m,m,m", "x,y,z", same, ""},
		{"m,m,m", "x [km],y (km),z_km", kilo, ""},
		{"m,m,m", "x/km,y in km,Z{km}", kilo, ""},
		{"m,m,m", "xkm,coords[1] (km),z [km] (global)", kilo, ""},
		{"m,m,m", "x,y,z\nkm,km,km", kilo, ""},
		{"m,m,m", "% Length unit: km\n% x,y,z", kilo, ""},
		{"m,m,m", "x (mm),y (mm),z (mm)", r3.Vector{X: 0.002, Y: 0.003, Z: 0.009}, ""},
		{"px,px,px", "x [pixels],y [px],z", same, ""},
		{"globe,depth", "lon [°E],lat,depth_km", r3.Vector{X: 2, Y: 3, Z: 9000}, ""},
		{"globe,depth", "lon,lat,height", same, "warning: other way"},
		{"globe,hPa", "lon,lat,pressure", r3.Vector{X: 2, Y: 3, Z: 1}, `warning: "pressure" is ignored`},
		{"globe,depth", "x [km],y [km],z", same, "error: x is in km"},
		{"m,m,m", "x [furlong],y,z", same, "warning: furlong"},
		{"", "x [km],y [km],z [km]", same, "warning: has no unit"},
		{"m,m,m", "lon,lat,z", same, "warning: its name"},
		{"m,m,m", "# coordinates in km", same, "warning: the km on this line"},
		{"m,m,m", "x,q,z", r3.Vector{X: 2, Z: 9}, "warning: no column y"},
		{"m,m,m", "abc def 3", same, "warning: taken as a title"},
		{"m,m,m", "Seeds for 2024\nx,y,z", same, ""},
		{"m,m,m", "Run 7\nRe = 100", same, ""},
	} {
		row := "\n2,3,9\n"
		if !strings.Contains(c.header, ",") {
			row = "\n2 3 9\n"
		}
		seeds, told := seedsIn(t, c.axes, c.header+row, false)
		if checkVerdict(t, told, c.verdict); seeds != nil && seeds.Points[0] != c.want {
			t.Errorf("%q in %s: got %v, want %v", c.header, c.axes, seeds.Points[0], c.want)
		}
	}
}

func TestReleasesOfSeeds(t *testing.T) {
	for _, c := range []struct {
		text      string
		pathlines bool
		want      []float64
		verdict   string
	}{
		{"x,y,release\n0,0,60\n0,0,6h\n0,0,2020-01-02\n", true, []float64{60, 21600, 86400}, ""},
		{"x y release\n0 0 2020-01-01 01:00:00\n", true, []float64{3600}, ""},
		{"x,y,release [h]\n0,0,2\n", true, []float64{7200}, ""},
		{"x,y,release (days since 2020-01-02)\n0,0,0.5\n", true, []float64{129600}, ""},
		{"x,y,release [ticks]\n0,0,2\n", true, []float64{2}, "warning: without its unit"},
		{"x,y,release\n0,0,soon\n", true, nil, "error: s:2: release"},
		{"x,y,Time\n0,0,2020-01-01T01:00\n", true, []float64{3600}, ""},
		{"x,y,time\n0,0,2020-01-02\n0,0,\n", true, nil, "error: s:3: time"},
		{"x,y,date,time\n0,0,2020-01-02,12:00\n", true, nil, "warning: is ignored"},
		{"x,y,time\n0,0,60\n", true, nil, "warning: name it release"},
		{"x,y,time\n0,0,60\n", false, nil, ""},
		{"x,y,time\n0,0,2020-01-02\n", false, nil, "warning: -pathlines"},
		{"id,step,t,x,y,z,stop,time\n0,5,60,0,0,0,steps,60\n", true, nil, ""},
	} {
		seeds, told := seedsIn(t, "m,m,m", c.text, c.pathlines)
		if checkVerdict(t, told, c.verdict); seeds != nil && !slices.Equal(seeds.Release, c.want) {
			t.Errorf("%q: got %v, want %v", c.text, seeds.Release, c.want)
		}
	}
}

func TestLongitudesAndLatitudesStartNearestTheSurface(t *testing.T) {
	for z, want := range map[string]float64{"depth": 0, "m": 0, "hPa": 1, "dbar": 0, "level": -1} {
		seeds, _ := seedsIn(t, "globe,"+z, "lon,lat\n0.5,0.5\n", false)
		if seeds.Planar != (want < 0) || !seeds.Planar && seeds.Points[0].Z != want {
			t.Errorf("with z in %s the seeds are %+v", z, seeds)
		}
	}
}

func TestLengthsWithUnits(t *testing.T) {
	for _, c := range []struct {
		axes, speed string
		want        float64
	}{
		{"m,m,m", "m/s", 2000}, {"km,km,m", "cm/s", 2}, {"km,km,km", "", 2}, {"", "cm/s", 2e5},
		{"globe,depth", "knots", 2000}, {"", "", 0}, {"px,px,px", "px/s", 0},
	} {
		v, err := assembled(Options{}, ones(labelled(c.axes), "u|"+c.speed, "v|"+c.speed))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := v.ParseLength("2km"); math.Abs(got-c.want) > 1e-12*c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%+v gives %v, %v", c, got, err)
		}
	}
}
