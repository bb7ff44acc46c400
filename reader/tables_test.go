package reader_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

// rampRows has a row for each node of the ramp, in this format, which gets x, y, z, u, v and w.
func rampRows(format string, shuffled bool) string {
	var rows []string
	for n := range len(rampVectors) / 3 {
		x, y, z, v := 1+float64(n%5)/2, 2+2*float64(n/5%4), 3+4*float64(n/20), rampVectors[3*n:]
		rows = append(rows, fmt.Sprintf(format, x, y, z, v[0], v[1], v[2]))
	}
	if shuffled {
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	return strings.Join(rows, "")
}

func textSamples() (samples []sample) {
	const spaced, commas = "%g %g %g %g %g %g\n", "%g,%g,%g,%g,%g,%g\n"
	const variables = "TITLE = \"C:\\runs\\\"\nVARIABLES = \"X\", \"Y\"\n\"Z\" U(m/s) V(m/s) W(m/s)\n"
	var blocks string
	for column := range 6 {
		blocks += rampRows(fmt.Sprintf("%%[%d]g ", column+1), false) + "\n"
	}
	var corners [3]string
	for n := range 6 * 5 * 7 {
		for a, x := range []float64{1 + 0.4*float64(n%6), 2 + 1.5*float64(n/6%5), 3 + float64(n/30)*20/6} {
			corners[a] += fmt.Sprintf("%.12g ", x)
		}
	}
	for name, text := range map[string]string{
		"table": "x,y,z,u,v,w\n" + rampRows(commas, true),
		"table ParaView": `"U:0","U:1","U:2","p","Points:0","Points:1","Points:2"` + "\n" +
			rampRows("%[4]g,%g,%g,7,%[1]g,%g,%g\n", true),
		"table OpenFOAM": "# U  POINT_DATA 120\n# x y z  U_x U_y U_z\n" + rampRows(spaced, true),
		"table COMSOL": "% Model: a.mph\n% Nodes: 120\n% Length unit: m\n% x   y   z   u (m/s)   v (m/s)   w (m/s)\n" +
			rampRows(spaced, true),
		"table Fluent": "nodenumber, x-coordinate, y-coordinate, z-coordinate, x-velocity, y-velocity, z-velocity\n" +
			rampRows("1, %E, %E, %E, %E, %E, %E\n", true),
		"table in two units": "x;y;z;U pix;V pix;U[m/s];V[m/s];W[m/s];Status\r\n" +
			strings.ReplaceAll(rampRows("%.1f;%g;%g;1;1;%.1f;%g;%g;ok\r\n", true), ".", ","),
		"table with rows twice": "x y z u v w\n" + rampRows(spaced, true) + rampRows(spaced, false),
		"tecplot by point":      variables + "ZONE T=\"a, b\" I=5, J=4,\nK=\n6 F=POINT\n" + rampRows(commas, false),
		"tecplot with no zone":  variables + rampRows(spaced, true),
		"tecplot with no packing": variables + "zone i=5 j=4 k=6 AUXDATA I=\"2\"\n# a comment\n" +
			rampRows(spaced, false) + "TEXT X=1, Y=2, T=\"ZONE\"\nGEOMETRY T=LINE\n1\n2\n0 0\n1 1\n",
		"tecplot by block": variables + "ZONE I=5, J=4, K=6, ZONETYPE=Ordered\nDT=(SINGLE DOUBLE)\n" + blocks,
		"tecplot centred": variables + "ZONE I=6 J=5 K=7 DATAPACKING=BLOCK VARLOCATION=([4-5,6]=CELLCENTERED)\n" +
			strings.Join(corners[:], "\n") + "\n" + string(asText(rampPlanes)),
	} {
		extension := map[bool]string{true: ".csv", false: ".dat"}[strings.HasPrefix(name, "table")]
		samples = append(samples, sample{name: name, extension: extension, main: []byte(text), bounds: placed})
	}
	slices.SortFunc(samples, func(a, b sample) int { return strings.Compare(a.name, b.name) })
	return append(samples, sample{
		name: "table with no header", extension: ".txt", main: []byte(rampRows(spaced, true)), bounds: placed,
		opts: reader.Options{Columns: "x,y,z,u,v,w"},
	})
}

// uOf returns the first component at every node of every snapshot, and the warnings.
func uOf(t *testing.T, text string) (us string, info reader.Info) {
	t.Helper()
	volume := openVolume(t, reader.Options{}, fileSet{"v.txt": []byte(text)}.write(t, "v.txt")...)
	for snapshot := range volume.Header().Snapshots() {
		field, err := flow.Load(t.Context(), volume, snapshot)
		must(t, err)
		for _, node := range field.Nodes() {
			us += fmt.Sprint(node[0], " ")
		}
	}
	return strings.TrimSpace(us), volume.Info()
}

func TestWhatRowsMean(t *testing.T) {
	const head, square = "x y u v\n", "0 0 1 0\n1 0 2 0\n0 1 3 0\n"
	const zone = "ZONE I=2 J=2 F=POINT "
	for _, c := range []struct {
		text, want, warning string
		times               []float64
	}{
		{text: head + square + "2 0 5 0\n1 1 4 0\n", want: "1 2 5 3 4 NaN"},
		{text: "x,y,u,v\n0,0,,0\n1,0,NA,0\n0,1,9.99e9,0\n1,1,4,0\n", want: "NaN NaN NaN 4"},
		{text: "x y z u v w\n0 0 1e-19 1 0 0\n1.0000001 0 0 2 0 0\n1e-17 1 -2e-19 3 0 0\n1 1 0 4 0 0\n",
			want: "1 2 3 4"},
		{text: head + square + "1 1 4 0\n1.001 0 5 0\n1.001 1 6 0\n", want: "1 2 5 3 4 6"},
		{text: "x,y,u,v\n0,0,,0\n1,0,,0\n", want: "NaN NaN", warning: "has no number"},
		{
			text: head + "0 0 1 0\n1 0 2 0\n5.5 0 3 0\n6.5 0 4 0\n", want: "1 2 3 4", warning: "between 1 and 5.5",
		},
		{text: head + "0.012 0 1 0\n0.025 0 2 0\n0.013 1 3 0\n0.025 1 4 0\n", want: "1 2 3 4"},
		{text: "VARIABLES=x y u v\nZONE F=POINT PASSIVEVARLIST=[3]\n0 0 1\n1 0 1\n", want: "0 0"},
		{
			text: "VARIABLES=x y u v time\nZONE I=2\n0 0 1 0 5\n1 0 2 0 5\nZONE I=2\n0 0 3 0 9\n1 0 4 0 9\n",
			want: "1 2 3 4", times: []float64{5, 9},
		},
		{text: head + square + "1 1 4 0\n1.000001 1 4.00001 0\n", want: "1 2 3 4"},
		{text: "x,y,u,v\n0,0,True,0\n1,0,false,0\n", want: "1 0"},
		{
			text: "VARIABLES=x y u v\n" + zone + "\n" + square + "1 1 4 0\nZONE I=2 J=3\n1 1 2 2 3 3\n" +
				"0 1 0 1 0 1\n2 4 5 6 7 8\n6*0\n", want: "1 2 5 7 3 4 6 8",
		},
		{text: head + "0 0 1 0\n1e-3 0 1 0\n0 1e3 1 0\n1e-3 1e3 1 0\n", want: "1 1 1 1"},
		{text: "% Nodes: 5\n" + head + square + "1 1 4 0\n", want: "1 2 3 4", warning: "may be cut short"},
		{text: head + square + "1 1 -9999 0\n", want: "1 2 3 -9999", warning: "write nan"},
		{
			text: head + square + "1 1 4 0\n3 0 5 0\n3 1 6 0\n4 0 7 0\n4 1 8 0\n",
			want: "1 2 NaN 5 7 3 4 NaN 6 8", warning: "gap at x = 2",
		},
		{text: "x y u v vtkValidPointMask\n0 0 0 0 0\n1 0 2 0 1\n0 1 3 0 1\n1 1 4 0 1\n", want: "NaN 2 3 4"},
		{text: "x y u v t\n0 0 1 0 5\n1 0 2 0 6\n0 1 3 0 7\n1 1 4 0 8\n", want: "1 2 3 4"},
		{text: "t x y u v\n7 0 0 3 0\n7 1 0 4 0\n5 0 0 1 0\n5 1 0 2 0\n", want: "1 2 3 4", times: []float64{5, 7}},
		{
			text: "time,x,y,u,v\n2020-01-01,0,0,1,0\n2020-01-01,1,0,2,0\n2020-01-02,0,0,3,0\n2020-01-02,1,0,4,0\n",
			want: "1 2 3 4", times: []float64{0, 86400},
		},
		{
			text: "% x y u (1) @ t=0 v (1) @ t=0 u (1) @ t=0.5 v (1) @ t=0.5\n0 0 1 0 3 0\n1 0 2 0 4 0\n",
			want: "1 2 3 4", times: []float64{0, 0.5},
		},
		{
			text: "#DaVis 8.1 2D-vector 8 2 2 \"position\" \"mm\" \"position\" \"mm\" \"velocity\" \"m/s\"\n" +
				"0,5\t1\t1\t0\n1,5\t1\t2\t0\n0,5\t0\t3\t0\n1,5\t0\t4\t0\n", want: "3 4 1 2",
		},
		{
			text: "VARIABLES=x y u v\n" + zone + "SOLUTIONTIME=4\n" + square + "1 1 4 0\n" +
				zone + "SOLUTIONTIME=2 VARSHARELIST=([1-2]=1,[4])\n2*5 2*6\n",
			want: "5 5 6 6 1 2 3 4", times: []float64{2, 4},
		},
		{
			text: "VARIABLES=x y u v\n" + zone + "\n" + square + "1 1 4 0\n" + zone + "D=(1,2)\n8*5\n",
			want: "1 2 3 4 5 5 5 5", times: []float64{0, 1},
		},
		{
			text: "VARIABLES=x y u v\n" + zone + "\n" + square + "1 1 4 0\n" + zone +
				"\n1 0 2 0 1 1 4 0 2 0 5 0 2 1 6 0\n",
			want: "1 2 5 3 4 6",
		},
		{
			text: "VARIABLES=x y u v\nZONE I=2 J=3 VARLOCATION=(NODAL,NODAL,CELLCENTERED,CELLCENTERED)\n" +
				"2 2 1 1 0 0\n0 1 0 1 0 1\n7 8\n0 0\n", want: "8 7",
		},
	} {
		got, info := uOf(t, c.text)
		warnings := strings.Join(info.Warnings, "\n")
		if got != c.want || !slices.Equal(info.Times, c.times) || !strings.Contains(warnings, c.warning) ||
			c.warning == "" && warnings != "" {
			t.Errorf("%s\ngave %s at the times %v, with the warnings %q", c.text, got, info.Times, warnings)
		}
	}
}

func TestCoordinatesThatWereRoundedInPrintAreEven(t *testing.T) {
	for format, growth := range map[string]float64{"%.3f": 0, "%.4g": 0, "%.2e": 0, "%.5f": 1e-3} {
		text := "x y u v\n"
		for n := range 2 * 20 {
			i := float64(n / 2)
			text += fmt.Sprintf(format+" %d 1 0\n", 5+i/3+growth*i*i, n%2)
		}
		_, info := uOf(t, text)
		if axis := info.Grid.Axes[0]; axis.N != 20 || (axis.Coords == nil) != (growth == 0 && format != "%.2e") {
			t.Errorf("%s gives %+v", format, axis)
		}
	}
}

func TestUnitsAndLongitudesOfTables(t *testing.T) {
	const square = "0 0 1 0\n1 0 1 0\n0 1 1 0\n1 1 1 0\n"
	var globe string
	for n := range 2 * 192 {
		globe += fmt.Sprintf("%.1f %d 1 0\n", 1.875*float64(n/2), n%2)
	}
	for text, want := range map[string]flow.Axis{
		"% Length unit: mm\n% r z a (m/s) b (m/s)\n" + square: {N: 2, Spacing: 1, Unit: 0.001},
		"x_mm y_mm u_m_s v_m_s\n" + square:                    {N: 2, Spacing: 1, Unit: 0.001},
		"lon\n" + globe:                                       {N: 192, Spacing: 1.875},
		"lon\n170 0 1 0\n180 0 1 0\n-170 0 1 0\n-160 0 1 0\n": {N: 4, Origin: 170, Spacing: 10},
	} {
		text, angular := strings.CutPrefix(text, "lon\n")
		opts := reader.Options{Columns: map[bool]string{false: "x,y,u,v", true: "lon [deg],lat [deg],u,v"}[angular]}
		info, _ := load(t, opts, fileSet{"v.txt": []byte(text)}.write(t, "v.txt")...)
		if got := info.Grid.Axes[0]; !reflect.DeepEqual(got, want) || info.Warnings != nil {
			t.Errorf("%.60q gives %+v, with the warnings %q", text, got, info.Warnings)
		}
	}
}

func TestMeshgridsOfAnArchive(t *testing.T) {
	grid := func(value func(j, i int) float64) []byte {
		var values []float64
		for n := range 16 {
			values = append(values, value(n/4, n%4))
		}
		return npyFile("<f8", "4, 4", floats64(values))
	}
	x, y := grid(func(_, i int) float64 { return 1 + float64(i)/2 }),
		grid(func(j, _ int) float64 { return float64(-j) })
	for _, names := range [][2]string{{"X", "Y"}, {"xi", "yi"}, {"x1", "x2"}, {"x_mm", "y_mm"}} {
		archive := zipped(zip.Deflate, fileSet{names[0]: x, names[1]: y, "u": x, "v": y})
		info, field := load(t, reader.Options{}, fileSet{"v.npz": archive}.write(t, "v.npz")...)
		wantBounds(t, info.Grid, 1, 2.5, -3, 0, 0, 0)
		if node := field.Nodes()[1]; node[0] != 1.5 || node[1] != 0 || info.Warnings != nil {
			t.Errorf("%q: node 1 is %v, with the warnings %q", names, node, info.Warnings)
		}
	}
}

func TestTextThatIsNoLattice(t *testing.T) {
	scattered, turned, sheared, random := "x,y,u,v\n", "x,y,u,v\n", "x,y,u,v\n", rand.New(rand.NewPCG(1, 2))
	for n := range 49 {
		i, j := float64(n%7), float64(n/7)
		scattered += fmt.Sprintf("%.4f,%.4f,1,0\n", random.Float64(), random.Float64())
		turned += fmt.Sprintf("%g,%g,1,0\n", i-j, i+j)
		sheared += fmt.Sprintf("%g,%g,1,0\n", i+j/32, j)
	}
	const variables, square = "VARIABLES=x y u v\n", "0 0 1 0\n1 0 2 0\n0 1 3 0\n"
	for text, cause := range map[string]string{
		scattered: "scattered",
		turned:    "scattered",
		sheared:   "scattered",
		variables + "ZONE I=3\n" + square + "ZONE I=3 SOLUTIONTIME=1\n" + square: "only some zones",
		variables + "ZONE I=2 VARLOCATION=([3]=CELLCENTERED)\n0 1 0 0 5 0 0\n" +
			"ZONE I=2 VARLOCATION=([3]=CELLCENTERED)\n1 0 0 0 6 0 0\n": "u is 6 here and 5",
		variables + "ZONE I=9000 PASSIVEVARLIST=[2-4]\n9000*0\n":    "too many numbers",
		"The pump failed at noon.\n":                                "the file is text",
		"x,y,u,v\n7,#N/A,1,0\n":                                     "y is missing",
		"0.5 0 1 0\n1.5 0 1 0\n":                                    "-columns",
		"x y u v\n" + square + "1 1 4":                              "v.txt:5: expected 4 columns",
		"x y u v\n" + square + "1 1 4O 0\n":                         `v.txt:5: u is "4O"`,
		"x y u v\n" + square + "1 nan 4 0\n":                        "v.txt:5: y is missing",
		"x y u v\n" + square + "1 1 4 0\n0 0 9 0\n":                 "v.txt:6: u is 9 here and 1 on line 2",
		variables + "ZONE I=2 J=2\n" + square:                       "take 16 numbers, but 12 follow",
		variables + "ZONE I=3\n" + square + "x":                     `v.txt:6: "x" is not a number`,
		variables + "ZONE N=3 E=1 F=FEPOINT\n" + square + "1 2 3\n": "finite elements",
		variables + "ZONE I=3 VARSHARELIST=([1]=1)\n9*0\n":          "no earlier one",
		variables + "ZONE I=3\n999999999*0\n":                       "too many numbers",
	} {
		err := tryLoad(t.Context(), reader.Options{}, fileSet{"v.txt": []byte(text)}.write(t, "v.txt")...)
		if wantError(t, err, cause); strings.Contains(err.Error(), "-dims") ||
			cause == "scattered" && !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

func TestTablesOfASeriesAreReadAgainWhenNeeded(t *testing.T) {
	text := []byte("x y z u v w\n" + rampRows("%g %g %g %g %g %g\n", true))
	volume := openVolume(t, reader.Options{}, fileSet{"1.txt": text, "2.txt": text}.write(t, "1.txt", "2.txt")...)
	runtime.GC()
	wantRamp(t, volume, 1, rampDims, 3)
}

func TestAnExportOfInsight(t *testing.T) {
	info, field := load(t, reader.Options{}, testenv.Data(t, "tecplot/insight.vec"))
	x, u := info.Grid.Axes[0], field.Nodes()[62*63+14][0]
	if x.N != 63 || x.Coords != nil || x.Unit != 0.001 || math.Abs(float64(u)-0.006823) > 1e-9 || info.Warnings != nil {
		t.Errorf("x is %+v and u is %v, with the warnings %q", x, u, info.Warnings)
	}
}
