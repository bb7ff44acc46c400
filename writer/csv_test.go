package writer_test

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

func TestCSVOfEveryColumn(t *testing.T) {
	schema := testlines.Plain()
	schema.Direction, schema.Faces, schema.Weighted, schema.Sources = flow.Both, true, true, []string{"a", "b"}
	schema.Meshes = []*flow.Mesh{{Name: "far.stl"}, {Name: `-x;"1".stl`}}
	schema.Attributes = []flow.Attribute{
		{Name: "t", Components: 1, Wide: true}, {Name: "x", Components: 1}, {Name: "=v", Components: 3},
	}
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	lines := &flow.Lines{
		Schema: schema, Offsets: []int64{0, 3, 4}, IDs: []int64{9007199254740993, -4},
		Sources: []int32{0, 1}, Weights: []float64{0.1, math.NaN()},
		Ends: [][2]flow.End{
			{{T: -0.2, Steps: 1, Stop: flow.StopSurface, Surface: 1},
				{T: 0.25, Steps: 1, Stop: flow.StopBoundary, Face: flow.FaceYMax}},
			{{Stop: flow.StopMasked}, {T: math.Copysign(0, -1), Stop: flow.StopOutside}},
		},
		Points: flow.Floats{F32: []float32{0.1, 5000000.5, 1e-9, 1, 2, 3, 4, 5, 6, -7, 8, 1e20}},
		Values: []flow.Floats{
			{F64: make([]float64, 4)}, {F32: []float32{1, inf, -inf, nan}},
			{F32: []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, nan, nan, nan}},
		},
	}
	want := `id,step,t,x,y,z,stop,source,surface,weight,attr_x,'=v_x,'=v_y,'=v_z,face
9007199254740993,-1,-0.2,0.1,5000000.5,1e-09,surface,0,"'-x;""1"".stl",0.1,1,1,2,3,
9007199254740993,0,0,1,2,3,,0,,0.1,inf,4,5,6,
9007199254740993,1,0.25,4,5,6,boundary,0,,0.1,-inf,7,8,9,y+
-4,0,0,-7,8,1e+20,outside,1,,,,,,,
`
	if got := encode(t, ".csv", writer.Options{}, lines); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCSVKeepsEveryBitAndTheOrder(t *testing.T) {
	for _, schema := range []*flow.Schema{testlines.Plain(), testlines.Full()} {
		lines := testlines.Make(schema, 300, 200)
		rows, err := csv.NewReader(strings.NewReader(encode(t, ".csv", writer.Options{Threads: 5}, lines))).ReadAll()
		must(t, err)
		if 3*(len(rows)-1) != lines.Points.Len() {
			t.Fatalf("%d rows for %d coordinates", len(rows), lines.Points.Len())
		}
		for i := range lines.Points.Len() {
			text := rows[1+i/3][3+i%3]
			got, _ := strconv.ParseFloat(text, map[bool]int{false: 32, true: 64}[schema.Wide])
			if got != lines.Points.At(i) {
				t.Fatalf("coordinate %d is %s, want %v", i, text, lines.Points.At(i))
			}
		}
	}
}

func TestProbes(t *testing.T) {
	var text strings.Builder
	nan := math.NaN()
	points := []r3.Vector{{X: 0.1, Y: 2}, {Z: -1}}
	vectors := []r3.Vector{{X: float64(float32(0.3)), Z: 1}, {X: nan, Y: nan, Z: nan}}
	table := writer.NewProbeCSV(t.Context(), &text, writer.Options{})
	must(t, table.Write([]int64{7}, points[:1], vectors[:1]))
	must(t, table.Write([]int64{-1}, points[1:], vectors[1:]))
	if want := "id,x,y,z,u,v,w\n7,0.1,2,0,0.3,0,1\n-1,0,0,-1,,,\n"; text.String() != want {
		t.Errorf("got %q, want %q", text.String(), want)
	}
	wantError(t, table.Write(nil, points[:1], vectors), "for 1 points")
}
