package netcdf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

func TestWhatIsKept(t *testing.T) {
	schema := testlines.Full()
	schema.Grid.LonLat, schema.Units.Epoch = true, "2000-01-01"
	schema.Attributes = []flow.Attribute{{Name: "a/b", Components: 1}, {Name: "lon", Components: 1}}
	for keep, want := range map[string]string{
		"points,id,offsets,x": "",
		"stop,t,time":         "t stop ",
		"a/b,attr_lon":        "a_b attr_lon ",
	} {
		l, err := newLayout(schema, column.Select(keep))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(namesOf(l.variables), " "); got != "lon lat z time "+want+"rowSize trajectory" {
			t.Errorf("-keep %s leaves %s", keep, got)
		}
	}
	if _, err := newLayout(schema, column.Select("speed")); err == nil || !strings.Contains(err.Error(), `no "speed"`) {
		t.Errorf("keeping what is not there gave %v", err)
	}
}

func TestNamesAreAllowedAndApart(t *testing.T) {
	long := "a" + strings.Repeat("é", 200)
	got := claimNames(column.Reserve("obs"),
		[]string{"a/b", "a_b", "obs", "_FillValue", "", "sea level ", "e\u0301", "\xffa\n", "2 m", long})
	want := []string{
		"attr_a_b", "a_b", "attr_obs", "attr__FillValue", "attr_", "sea level_", "é", "attr__a_",
		"2 m", long[:127] + "_9",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFormatWidensOnlyWhereItMust(t *testing.T) {
	l, err := newLayout(testlines.Schemas()["thinned"], nil)
	if err != nil {
		t.Fatal(err)
	}
	narrow, wide := &Writer{layout: l}, &Writer{layout: l, wideIDs: true}
	got := []byte{narrow.head(1<<28-1, 5)[3], narrow.head(1<<28, 5)[3], wide.head(5, 5)[3]}
	if !slices.Equal(got, []byte{2, 5, 5}) {
		t.Errorf("got the versions %v", got)
	}
}

// The files are sparse: they have a header, and the last id.
func TestLibnetcdfFindsTheEndOfLargeFiles(t *testing.T) {
	const script = `
import sys, netCDF4
for path in sys.argv[1:]:
    file = netCDF4.Dataset(path)
    print(file.file_format, file["t"].size, file["t"][-1], file["trajectory"][-1])
`
	testenv.Interpreter(t)
	l, err := newLayout(testlines.Plain(), nil)
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"-c", script}
	for _, points := range []int64{200_000_000, 5_000_000_000} {
		const pointBytes, lineBytes = 24, 60
		head, path := (&Writer{layout: l}).head(points, 3), filepath.Join(t.TempDir(), "large.nc")
		file, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		for at, data := range map[int64][]byte{0: head, int64(len(head)) + points*pointBytes + 3*lineBytes - 1: {42}} {
			if _, err := file.WriteAt(data, at); err != nil {
				t.Skipf("the temporary folder takes no large sparse file: %v", err)
			}
		}
		args = append(args, path)
	}
	want := "NETCDF3_64BIT_OFFSET 200000000 0.0 42\nNETCDF3_64BIT_DATA 5000000000 0.0 42\n"
	if got := string(testenv.Python(t, args...)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
