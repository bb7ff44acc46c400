package reader_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

var twoSeeds = []r3.Vector{{X: 1.5, Y: 2, Z: 3}, {X: -0.25, Y: 1, Z: 4}}

// spellingsOfTwoSeeds all mean twoSeeds.
var spellingsOfTwoSeeds = map[string]string{
	"plain":                  "1.5 2 3\n-0.25 1 4\n",
	"count":                  "2\n1.5 2 3\n-0.25 1 4",
	"count and remark":       "2 # seeds\nmade by a script\n1.5 2 3\n-0.25 1 4",
	"count in a spreadsheet": "2;;\nx;y;z\n1,5;2;3\n-0,25;1;4",
	"comments":               "# inlet\n\n1.5\t2\t3\r\n% a\n// b\n! c\n-2.5E-01\t1\t4\r\n\r\n",
	"remarks":                "1.5,2,3 # first, by the wall\n-0.25,1,4 // second\n",
	"aligned with tabs":      "\t1.5\t\t2  \t3\n\t-0.25\t1\t\t4\t\n",
	"semicolons":             "\ufeffX;Y;Z\r\n1,5;2;3\r\n-0,25;1;4\r\n;;\r\n",
	"commas between blanks":  "1,5 2,0 3,000\n-0,25 1 4\n",
	"commas between tabs":    "x\ty\tz\n1,5\t2\t3\n-0,25\t1\t4\n",
	"commas in quotes":       "\"1,5\",2,3\n\"-0,25\",\"1\",\"4\"\n",
	"three decimals":         "1,500;2,000;3,000\n-0,250;1,000;4,000\n",
	"Excel's sep line":       "sep=;\nx;y;z\n1.5;2;3\n-0.25;1;4\n",
	"CR":                     "x,y,z\r1.5,2,3\r-0.25,1,4\r",
	"Fortran":                " 1.5D+00 2.0d0 +3.\n -.25 1 4\n\x1a",
	"minus sign":             "1.5 2 3\n\u22120.25 1 4\n",
	"ParaView":               "\"p\",\"Points:0\",\"Points:1\",\"Points:2\"\n7,1.5,2,3\n8,-0.25,1,4\n",
	"ParaView's table":       "Point ID,Points_0,Points_1,Points_2,Points_Magnitude\n0,1.5,2,3,9\n1,-0.25,1,4,9\n",
	"title and order":        "Inlet seeds\nz, y, x\n3, 2, 1.5\n4, 1, -0.25\n",
	"titles without header":  "Run 42\nSeeds for 2024\n2024-01-05\n2 seeds\n1.5 2 3\n-0.25 1 4\n",
	"title about x and y":    "Seeds along x and y axes\n1.5 2 3\n-0.25 1 4\n",
	"padded titles":          "Export,,\nYear,2024,\n,,\nx,y,z\n1.5,2,3\n,,\n-0.25,1,4\n",
	"units":                  "Z [m],Y (m),x/m\n3,2,1.5\n4,1,-0.25\n",
	"units between blanks":   "z [m] y [m] x [m]\n3 2 1.5\n4 1 -0.25\n",
	"row of units":           "z;y;x\nm;m;m\n3;2;1.5\n4;1;-0.25\n",
	"header on two lines":    "\"z\n[m]\",\"y\n[m]\",\"x\n[m]\"\n3,2,1.5\n4,1,-0.25\n",
	"header as a comment":    "# z y x\n# in metres\n3 2 1.5\n4 1 -0.25\n",
	"labelled comment":       "# columns: z, y, x\n3 2 1.5\n4 1 -0.25\n",
	"comment and names":      "# name z y x\nA 3 2 1.5\nB 4 1 -0.25\n",
	"degrees":                "Latitude,Longitude,Depth\n2,1.5,3\n1,-0.25,4\n",
	"exact names win":        "lon,pos_z,x,y,z\n9,9,1.5,2,3\n9,9,-0.25,1,4\n",
	"pandas":                 ",x,y,z\n0,1.5,2,3\n1,-0.25,1,4\n",
	"text cells":             "name,x,y,z,note\n\"a, \"\"b\"\"\",1.5,2,3,\n5\" pipe,-0.25,1,4,#2\n",
	"names between tabs":     "my name\tx\ty\tz\nin let\t1.5\t2\t3\n\t-0.25\t1\t4\n",
	"from column B":          ",1.5,2,3,\n,-0.25,1,4,\n",
	"Markdown":               "| x | y | z |\n|---|---|---|\n| 1.5 | 2 | 3 |\n| -0.25 | 1 | 4 |\n",
	"fenced":                 "```csv\nx,y,z\n1.5,2,3\n-0.25,1,4\n```\n",
	"OpenFOAM's list":        "2\n(\n(1.5 2 3)\n(-0.25 1 4)\n);\n",
	"tuples":                 "(1.5, 2, 3)\n(-0.25, 1, 4)\n",
	"bare units":             "Z mm Y mm X mm\n3 2 1.5\n4 1 -0.25\n",
	"units with no header":   "m m m\n1.5 2 3\n-0.25 1 4\n",
	"titles like rows":       "Run 7\n2D slice here\nCreated 2024-01-05 12:00\nRe = 0.5\n1.5 2 3\n-0.25 1 4\n",
	"joined files":           "x,y,z\n1.5,2,3\n\ufeffx,y,z\n-0.25,1,4\n",
}

func TestSpellingsOfSeeds(t *testing.T) {
	for name, text := range spellingsOfTwoSeeds {
		got, err := reader.DecodeSeeds(t.Context(), "s", strings.NewReader(text))
		if want := (&flow.SeedList{Name: "s", Points: twoSeeds}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestColumnsOfSeeds(t *testing.T) {
	for text, want := range map[string]flow.SeedList{
		"1 2\n":                              {Points: []r3.Vector{{X: 1, Y: 2}}, Planar: true},
		"Run 7\nInlet seeds\n1 2\n":          {Points: []r3.Vector{{X: 1, Y: 2}}, Planar: true},
		"lat,lon\n1,2\n":                     {Points: []r3.Vector{{X: 2, Y: 1}}, Planar: true},
		"x,z\n1,2\n":                         {Points: []r3.Vector{{X: 1, Z: 2}}},
		"x;y;z\n5.000.000,25;1\u00a0000;2\n": {Points: []r3.Vector{{X: 5000000.25, Y: 1000, Z: 2}}},
		"\"5,000,000.25\",\"-1,000.0\",2\n":  {Points: []r3.Vector{{X: 5000000.25, Y: -1000, Z: 2}}},
		"id,step,t,x,y,z,stop\n7,-3,-1,1,2,3,steps\n7,5,1,4,5,6,": {
			Points: []r3.Vector{{X: 1, Y: 2, Z: 3}, {X: 4, Y: 5, Z: 6}}, IDs: []int64{7, 7},
		},
		"ID,x,y,z,Steps,release\n9007199254740993,1,2,3,0,0.5\n-4.0e+00,4,5,6,12.0,-1\n": {
			Points: []r3.Vector{{X: 1, Y: 2, Z: 3}, {X: 4, Y: 5, Z: 6}},
			IDs:    []int64{9007199254740993, -4}, Steps: []int32{0, 12}, Release: []float64{0.5, -1},
		},
	} {
		got, err := reader.DecodeSeeds(t.Context(), "s", strings.NewReader(text))
		if want.Name = "s"; err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

// refusedSeeds map a text to a pattern for its error.
var refusedSeeds = map[string]string{
	"":                                 "s:1: .*no rows",
	"# nothing\nx y z\n":               "s:2: .*no rows",
	"0\n":                              "s:1: .*no rows",
	"3\n1 2 3\n":                       "s:1: .*says 3 rows, but 1",
	"3\n":                              "s:1: .*but 0 follow",
	"1 1 1\n2 2 2\n3 x 3\n":            `s:3: y is "x"`,
	"1 2 3\r\n4 5\r\n":                 "s:2: expected 3 columns",
	"1 2\n4 5 6\n":                     "s:2: expected 2 columns",
	"1 2 3\n4-5 6\n":                   "s:2: expected 3 columns",
	"x,y,z\n1,5,2,3\n":                 "s:2: expected 3 columns",
	"x y z\n1 2\n":                     "s:2: expected 3 columns",
	"x,y,z\n1,,3\n":                    "s:2: y is \"\"",
	"1 2 3 4\n":                        "s:1: .*no header",
	"NaN 2 3\n":                        "s:1: x is .NaN",
	"1 2 3\n1 1e999 3\n":               "s:2: y .*not a finite",
	"1 2 3\nTotal 1\n":                 "s:2: ",
	"1 x 3\n1 2 3\n":                   "s:1: .*not a row",
	"1 2 three\n1 2 3\n":               "s:1: ",
	"oops 2 3\n1 2 3\n":                "s:1: ",
	"O.5 abc 3\n1 2 0\n":               "s:1: .*not a row",
	"1 2 x\n1 2 0\n":                   "s:1: .*not a row",
	"1..5 2 3\n1 2 0\n":                "s:1: .*not a row",
	"Inlet\n1x abc 3\n1 2 0\n":         "s:2: .*not a row",
	"abc 0.5\n1 2\n":                   "s:1: .*not a row",
	"1 2 3 the first of them\n1 2 0\n": "s:1: .*not a row",
	"# x y z\n1 2.03.0\n1 2 0\n":       "s:2: .*not a row",
	"1;2;3\n(1,5);2;3\n":               "s:2: x is",
	"x,y,release\n1,2,6h\n":            "s:2: release is",
	strings.Repeat("1 ", 5000):         "s:1: .*limit is 4096",
	"x,y" + strings.Repeat(",a", 5000) + "\n1,2" + strings.Repeat(",a", 5000): "s:1: .*limit is 4096",
	strings.Repeat("1", 17<<20):           "s:1: .*longer than 16 MB",
	"1,,3\n1,2,3\n":                       "s:1: ",
	",2,3\n1,2,3\n":                       "s:2: expected 2",
	"1m 2m 3m\n1 2 3\n":                   "s:1: ",
	"NA,NA,NA\n1,2,3\n":                   "s:1: ",
	"**** **** ****\n1 2 3\n":             "s:1: ",
	"1,2,3\n#N/A,#N/A,#N/A\n":             "s:2: x is",
	"x,y,z\na,b,c\n1,2,3\n":               "s:2: .*not a row",
	"x,y,z\nNA,NA,NA\n1,2,3\n":            "s:2: .*not a row",
	"x,y,z\n5\n1,2,3\n":                   "s:2: ",
	"a,1,2,3\nname,x,y,z\nb,1,2,3\n":      "s:1: .*before the header",
	"name,x,y\na,1,2\nTotal,1,2\n":        "s:3: .*summary",
	"missing,missing,3\n1,2,3\n":          "s:1: .*not a row",
	"# x z plane\n1 0 3\n":                "s:1: .*may or may not",
	"# lat/lon of the buoys\n50 8\n":      "s:1: .*not in the order",
	"a b c\n1 2 3\n":                      "s:1: .*does not say",
	"north,east,up\n1,2,3\n":              "s:1: .*does not say",
	"id,x,q\n1,2,3\n":                     "s:1: .*does not say",
	"x,y,X\n1,2,3\n":                      "s:1: .*could both be x",
	"1,234\t2\t3\n":                       "s:1: .*thousands",
	"1.234;2;3\n1,5;2;3\n":                "s:2: .*decimal",
	"1,2,3\n\"1,2,3\n":                    "s:2: .*quote",
	"id,x,y\n1.5,2,3\n":                   "s:2: id is",
	"id,x,y\n9223372036854775808,2,3\n":   "s:2: id is",
	"id,x,y\n9.007199254740993e15,2,3\n":  "s:2: id is",
	"steps,x,y\n-1,2,3\n":                 "s:2: steps is .-1",
	"steps,x,y\n3000000000,2,3\n":         "s:2: steps is .3000000000",
	"\x01\x02\x03\x04\x00\x06":            "s:1: .*not text",
	strings.Repeat("words\n", 1000) + "1": "s:201: .*limit is 200",
}

func TestRefusedSeedTexts(t *testing.T) {
	for text, pattern := range refusedSeeds {
		got, err := reader.DecodeSeeds(t.Context(), "s", strings.NewReader(text))
		if err == nil || !regexp.MustCompile("^"+pattern).MatchString(err.Error()) {
			t.Errorf("%.60q: got %+v, %v; want %s", text, got, err, pattern)
		}
	}
}

// randomSeeds returns rows in a format that takes an id, x, y and z, and their points.
func randomSeeds(header, format string, count int) ([]byte, []r3.Vector) {
	random := rand.New(rand.NewPCG(1, 2))
	text, points := []byte(header), make([]r3.Vector, count)
	for i := range points {
		points[i] = r3.Vector{X: 255 * random.Float64(), Y: 255 * random.Float64(), Z: random.NormFloat64()}
		text = fmt.Appendf(text, format, i, points[i].X, points[i].Y, points[i].Z)
	}
	return text, points
}

func TestManySeeds(t *testing.T) {
	const count = 50_000
	text, want := randomSeeds("id,x,y,z\n", "%d,%v,%.18e,%v\r\n", count)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := reader.DecodeSeeds(t.Context(), "s", bytes.NewReader(text))
	runtime.ReadMemStats(&after)
	if err != nil || !slices.Equal(got.Points, want) || len(got.IDs) != count || !slices.IsSorted(got.IDs) {
		t.Fatalf("the seeds differ; error: %v", err)
	}
	if allocations := after.Mallocs - before.Mallocs; allocations > count/10 {
		t.Errorf("%d allocations for %d lines", allocations, count)
	}
	text = bytes.Replace(text, []byte("\n30000,"), []byte("\n30000,x"), 1)
	text = bytes.Replace(text, []byte("\n45000,"), []byte("\n"), 1)
	if _, err := reader.DecodeSeeds(t.Context(), "s", bytes.NewReader(text)); err == nil ||
		!strings.HasPrefix(err.Error(), "s:30002: x") {
		t.Errorf("the first of two bad lines gave %v", err)
	}
}

func FuzzSeedText(f *testing.F) {
	for _, text := range spellingsOfTwoSeeds {
		f.Add(text)
	}
	for text := range refusedSeeds {
		f.Add(text[:min(len(text), 100)])
	}
	placed := regexp.MustCompile(`^s:[1-9]\d*: `)
	binary := regexp.MustCompile(`^PK|NUMPY|(?i:vtk)`) // FuzzDecodeSeeds has these
	f.Fuzz(func(t *testing.T, text string) {
		seeds, err := reader.DecodeSeeds(t.Context(), "s", strings.NewReader(text))
		if err != nil {
			if !placed.MatchString(err.Error()) && !binary.MatchString(text) {
				t.Fatalf("the error names no line: %v", err)
			}
			return
		}
		for _, length := range []int{len(seeds.IDs), len(seeds.Steps), len(seeds.Release)} {
			if len(seeds.Points) == 0 || length != 0 && length != len(seeds.Points) {
				t.Fatalf("the columns differ in length: %+v", seeds)
			}
		}
		for _, point := range seeds.Points {
			if math.IsNaN(0*point.X + 0*point.Y + 0*point.Z) {
				t.Fatalf("%v is not a finite", point)
			}
		}
	})
}

func BenchmarkMillionSeeds(b *testing.B) {
	for _, file := range []struct{ name, header, format string }{
		{"short", "", "%.6[2]f %.6f %.6f\n"},
		{"savetxt", "", "%.18[2]e %.18e %.18e\n"},
		{"ids", "id,x,y,z\n", "%d,%v,%v,%v\n"},
	} {
		b.Run(file.name, func(b *testing.B) {
			text, _ := randomSeeds(file.header, file.format, 1<<20)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := reader.DecodeSeeds(b.Context(), "s", bytes.NewReader(text)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
