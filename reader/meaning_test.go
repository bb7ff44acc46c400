package reader

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// ones returns scalars that are 1 everywhere. Each is described as "name" or "name|unit|standard name|positive".
func ones(labels [3]dataset.Label, descriptions ...string) []dataset.Array {
	var arrays []dataset.Array
	for _, description := range descriptions {
		words := strings.Split(description+"|||", "|")
		arrays = append(arrays, dataset.Array{
			Name: words[0], Unit: words[1], StandardName: words[2], Positive: words[3], Components: 1,
			Grid: dataset.IndexGrid([3]int{2, 2, 2}), Labels: labels,
			Read: func(_ context.Context, _ int, dst dataset.Target) error {
				for node := range dst.Box.Len() {
					dst.Values[node*dst.Stride] = 1
				}
				return nil
			},
		})
	}
	return arrays
}

// assembled is Open for files that hold these arrays.
func assembled(opts Options, contents ...[]dataset.Array) (*Volume, error) {
	v := &Volume{}
	var files []file
	for i, arrays := range contents {
		files = append(files,
			file{Member: dataset.Member{Path: string(rune('a' + i))}, Dataset: &dataset.Dataset{Arrays: arrays}})
	}
	all, err := v.list(context.Background(), files, opts)
	if err != nil {
		return v, err
	}
	return v, v.assemble(context.Background(), all, opts)
}

// verdict returns all that the user is told.
func verdict(v *Volume, err error) string {
	switch {
	case err != nil:
		return "error: " + err.Error()
	case v.info.Refusal != nil:
		return "refused: " + v.info.Refusal.Error()
	case v.info.Warnings != nil:
		return "warning: " + strings.Join(v.info.Warnings, "\n")
	}
	return ""
}

func checkVerdict(t *testing.T, got, want string) {
	t.Helper()
	kind, part, _ := strings.Cut(want, ":")
	if (got == "") != (want == "") || !strings.HasPrefix(got, kind) || !strings.Contains(got, strings.TrimSpace(part)) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChoosingByName(t *testing.T) {
	for _, c := range []struct{ arrays, field, want string }{
		{"p w v u", "", "u,v,w"},
		{"T U V g/U g/V", "", "U,V"},
		{"x y z Bx By Bz", "", "Bx,By,Bz"},
		{"velocity_x velocity_y taux tauy", "", "velocity_x,velocity_y"},
		{"x-velocity y-velocity z-velocity", "", "x-velocity,y-velocity,z-velocity"},
		{"u10 v10 t2m", "", "u10,v10"},
		{"uo vo lon_u lon_v", "", "uo,vo"},
		{"vel1 vel2 vel3 rho", "", "vel1,vel2,vel3"},
		{"a||eastward_wind b||northward_wind c||upward_air_velocity", "", "a,b,c"},
		{"m/B/x m/B/y m/B/z", "", "m/B"},
		{"m/B/x m/B/y m/B/z m/E/x m/E/y m/E/z", "/m/E", "m/E"},
		{"a b c", "c, 0, A", "c,0,a"},
		{"vx vy vz Bx By Bz", "", "error: -field vx,vy,vz or -field Bx,By,Bz"},
		{"x y z dx dy", "", "error: -field u,v[,w] from among x, y, z, dx, dy"},
		{"u v", "u,q", `error: no array "q"`},
		{"u v", "u", "error: vectors need 2 or 3"},
		{"v_east v_north v_vertical", "", "v_east,v_north,v_vertical"},
		{"a||westward_wind b||southward_wind", "", "a,b"},
		{"wspd wdir", "wspd,wdir", `error: "wdir" is a bearing`},
		{"a|m/s b|degree", "a,b", `error: "b" is a bearing`},
		{"a b||sea_water_velocity_to_direction", "a,b", `error: "b" is a bearing`},
		{"a||wind_speed b", "a,b", `error: "a" is a speed`},
		{"u v fall_speed", "u,v,fall_speed", "u,v,fall_speed"},
		{"u_radius|m/s u_azimuth|m/s", "u_radius,u_azimuth", "u_radius,u_azimuth"},
		{"x_dir y_dir", "x_dir,y_dir", "x_dir,y_dir"},
		{"u_speed v_speed", "", "u_speed,v_speed"},
		{"u v", "0,0", "error: two or three components"},
	} {
		v, err := assembled(Options{Field: c.field}, ones([3]dataset.Label{}, strings.Fields(c.arrays)...))
		if err != nil || strings.HasPrefix(c.want, "error") {
			checkVerdict(t, verdict(v, err), c.want)
		} else if got := v.Header().Name; got != c.want {
			t.Errorf("among %s: chose %s, want %s", c.arrays, got, c.want)
		}
	}
}

func TestUnitsAndCoordinates(t *testing.T) {
	type labels = [3]dataset.Label
	globe := func(z dataset.Label) labels {
		return labels{{Name: "lon", Unit: "degrees_east"}, {Name: "lat", Unit: "degree_N"}, z}
	}
	hPa := globe(dataset.Label{Name: "lev", Unit: "hPa"})
	depth := globe(dataset.Label{Name: "depth", Unit: "km", Down: true})
	bare := labels{{Name: "lon"}, {Name: "lat"}}
	for name, c := range map[string]struct {
		labels       labels
		u, w, coords string
		lonLat       bool
		vector, unit [3]float64
		verdict      string
	}{
		"km against m/s": {labels{{Unit: "km"}, {Unit: "km"}, {Unit: "m"}}, "m s-1", "cm/s", "", false,
			[3]float64{1, 1, 0.01}, [3]float64{1000, 1000, 0}, ""},
		"m against cm/s": {labels{{Unit: "m"}, {Unit: "m"}, {Unit: "m"}}, "cm/s", "cm/s", "", false,
			[3]float64{1, 1, 1}, [3]float64{100, 100, 100}, ""},
		"tesla": {labels{{Unit: "km"}, {Unit: "km"}, {Unit: "km"}}, "T", "T", "", false,
			[3]float64{1, 1, 1}, [3]float64{}, ""},
		"pressure levels": {hPa, "knots", "Pa s**-1", "", true,
			[3]float64{1852.0 / 3600, 1852.0 / 3600, 1}, [3]float64{0, 0, 100}, ""},
		"hPa per day": {hPa, "m/s", "hPa/day", "", true,
			[3]float64{1, 1, 1.0 / 86400}, [3]float64{0, 0, 1}, ""},
		"upward on depths": {depth, "cm/s", "m/s|upward_sea_water_velocity", "", true,
			[3]float64{0.01, 0.01, -1}, [3]float64{0, 0, 1000}, ""},
		"either way on depth": {depth, "m/s", "m/s", "", true,
			[3]float64{1, 1, 1}, [3]float64{0, 0, 1000}, "warning: which way"},
		"m/s on pressure": {hPa, "m/s", "m/s", "", true, [3]float64{1, 1, 1}, [3]float64{}, "refused: -field u,v"},
		"Pa/s on depth": {depth, "m/s", "Pa/s", "", true,
			[3]float64{1, 1, 1}, [3]float64{0, 0, 1000}, "refused: does not fit"},
		"m/s on model levels": {globe(dataset.Label{Name: "sigma"}), "m/s", "m/s", "", true,
			[3]float64{1, 1, 1}, [3]float64{}, "refused: does not fit"},
		"m/s on flat levels": {labels{2: {Name: "lev"}}, "m/s", "m/s", "", false,
			[3]float64{1, 1, 1}, [3]float64{}, "warning: not known to be a length"},
		"names alone":        {bare, "", "", "", false, [3]float64{1, 1, 1}, [3]float64{}, "refused: -coords"},
		"names and the flag": {bare, "", "", "lonlat", true, [3]float64{1, 1, 1}, [3]float64{}, ""},
		"degrees as lengths": {globe(dataset.Label{}), "", "", "cartesian", false,
			[3]float64{1, 1, 1}, [3]float64{}, ""},
		"rotated pole": {
			labels{
				{Name: "rlon", Unit: "degrees", StandardName: "grid_longitude"},
				{Name: "rlat", Unit: "degrees", StandardName: "grid_latitude"},
			},
			"", "", "", false, [3]float64{1, 1, 1}, [3]float64{}, "refused: -coords",
		},
		"projection": {labels{{StandardName: "projection_x_coordinate"}}, "", "", "", false,
			[3]float64{1, 1, 1}, [3]float64{}, "warning: map scale"},
		"spherical":  {labels: labels{{Name: "phi"}, {Name: "theta"}, {Name: "r"}}, verdict: "error: spherical"},
		"transposed": {labels: labels{{Name: "lat"}, {Name: "lon"}}, coords: "lonlat", verdict: "error: -axes"},
	} {
		t.Run(name, func(t *testing.T) {
			v, err := assembled(Options{Coords: c.coords}, ones(c.labels, "u|"+c.u, "v|"+c.u, "w|"+c.w))
			if checkVerdict(t, verdict(v, err), c.verdict); err != nil {
				return
			}
			field, err := flow.Load(t.Context(), v, 0)
			if err != nil {
				t.Fatal(err)
			}
			grid := v.Header().Grid
			for a, axis := range grid.Axes {
				got := float64(field.Nodes()[7][a])
				if math.Abs(got/c.vector[a]-1) > 1e-7 || axis.Unit != c.unit[a] ||
					axis.NoLength != (c.labels[a].Unit == "hPa") || grid.LonLat != c.lonLat {
					t.Errorf("component %d is %v, on %+v with LonLat %v", a, got, axis, grid.LonLat)
				}
			}
		})
	}
}

func TestLongitudesAcrossTheSeam(t *testing.T) {
	got := unwrapLongitudes(flow.Axis{N: 4, Coords: []float64{350, 355, 0, 5}})
	if got.At(0) != 350 || got.At(3) != 365 {
		t.Errorf("got %+v", got)
	}
}
