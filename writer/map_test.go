package writer_test

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/writer"
)

const oddValue = `integral:a<b>,"c"`

// mapOn returns a map that check_maps.py knows. If it is not gridded, it lists the nodes as seeds.
func mapOn(grid flow.Grid, gridded bool) *flow.Map {
	m := &flow.Map{Grid: &grid, Field: grid, Links: []flow.Link{
		{Backward: "=wäll,1", Forward: "x+"}, {Backward: "x-", Forward: "x+"},
	}}
	q, link, odd := flow.MapValue{Name: "q"}, flow.MapValue{Name: "link"}, flow.MapValue{Name: oddValue}
	for line := range m.Len() {
		_, seed := m.Seed(line)
		sum := seed.Dot(r3.Vector{X: 1, Y: 10, Z: 100})
		q.Numbers, odd.Numbers = append(q.Numbers, sum*1e100), append(odd.Numbers, sum)
		link.Codes = append(link.Codes, int32(min(line%4, 1)))
		if !gridded {
			m.IDs, m.Seeds = append(m.IDs, int64(100-line)), append(m.Seeds, seed)
		}
	}
	q.Numbers[0], q.Numbers[1], m.Values = math.NaN(), math.Inf(1), []flow.MapValue{q, link, odd}
	if !gridded {
		m.Grid = nil
	}
	return m
}

func saveMap(t *testing.T, path string, m *flow.Map, opts writer.Options) error {
	t.Helper()
	file, err := writer.CreateMap(t.Context(), path, m.Grid, opts)
	if err != nil {
		return err
	}
	_ = file.Write(m) // Commit tells
	return file.Commit()
}

func TestVTKAndNumPyReadMaps(t *testing.T) {
	folder := t.TempDir()
	even, uneven, turned := testGrids()
	for file, m := range map[string]*flow.Map{
		"even.vti": mapOn(even, true), "uneven.vtr": mapOn(uneven, true), "turned.vts": mapOn(turned, true),
		"uneven.npz": mapOn(uneven, true), "turned.npz": mapOn(turned, true), "list.npz": mapOn(even, false),
		"q.npy": mapOn(even, true),
	} {
		must(t, saveMap(t, filepath.Join(folder, file), m, writer.Options{}))
	}
	must(t, saveMap(t, filepath.Join(folder, "link.npy"), mapOn(even, true), writer.Options{Color: "link"}))
	if got := string(testenv.Python(t, "testdata/check_maps.py", folder, oddValue)); got != "8\n" {
		t.Errorf("checked %q files, want 8", got)
	}
}

func TestTheCSVOfAMap(t *testing.T) {
	grid := flow.UniformGrid([3]int{3, 1, 1}, r3.Vector{X: 1}, r3.Vector{X: 0.5})
	for gridded, ids := range map[bool][]string{true: {"0", "1", "2"}, false: {"100", "99", "98"}} {
		var text strings.Builder
		file := writer.NewMapCSV(t.Context(), &text, writer.Options{})
		must(t, file.Write(mapOn(grid, gridded)))
		must(t, file.Commit())
		want := `id,x,y,z,q,link,"integral:a<b>,""c"""` + "\n" + ids[0] + `,1,0,0,,"'=wäll,1/x+",1` + "\n" +
			ids[1] + ",1.5,0,0,inf,x-/x+,1.5\n" + ids[2] + ",2,0,0,2e+100,x-/x+,2\n"
		if text.String() != want {
			t.Errorf("got\n%swant\n%s", &text, want)
		}
	}
}

func TestThePictureOfAMapShowsTheValueThatIsNamed(t *testing.T) {
	even, _, _ := testGrids()
	picture := func(color string) string {
		path := filepath.Join(t.TempDir(), "a.png")
		must(t, saveMap(t, path, mapOn(even, true), writer.Options{Color: color, Width: 120}))
		return read(t, path)
	}
	if first := picture(""); first != picture("q") || first == picture("link") {
		t.Error("the default is not the first value, or the link looks the same")
	}
}

func TestMapsThatCannotBeWrittenLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	even, uneven, _ := testGrids()
	save := func(name string, m *flow.Map, color string) error {
		return saveMap(t, filepath.Join(folder, name), m, writer.Options{Color: color})
	}
	wantError(t, save("a.vti", mapOn(uneven, true), ""), "use .vtr")
	wantError(t, save("a.vtp", mapOn(even, true), ""), ".csv .npz .vti .vtr .vts .npy .png")
	wantError(t, save("a.npy", mapOn(even, true), "twist"), `no column "twist"`)
	if err := save("a.png", mapOn(even, false), ""); !errors.Is(err, writer.ErrUnknownFormat) {
		t.Errorf("a picture of a list gives %v", err)
	}
	for want, spoil := range map[string]func(*flow.Map){
		"does not fit":      func(m *flow.Map) { m.Values[0].Numbers = m.Values[0].Numbers[1:] },
		"none of its links": func(m *flow.Map) { m.Values[1].Codes[5] = 2 },
		"a name of its own": func(m *flow.Map) { m.Values[2].Name = "q" },
		"the map's field":   func(m *flow.Map) { m.Field.Axes[0].Coords = []float64{1} },
		"23 ids":            func(m *flow.Map) { m.IDs = m.IDs[1:] },
	} {
		m := mapOn(even, false)
		spoil(m)
		wantError(t, save("a.csv", m, ""), want)
	}
	wantFiles(t, folder, "")
}
