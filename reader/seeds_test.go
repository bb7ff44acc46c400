package reader_test

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

func ExampleDecodeSeeds() {
	saved := "Inlet\nID;Z;Y;X\n7;3;2;1,5\n8;4;1;0,25\n"
	seeds, err := reader.DecodeSeeds(context.Background(), "inlet.csv", strings.NewReader(saved))
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range seeds.Points {
		fmt.Println(seeds.IDs[i], p.X, p.Y, p.Z)
	}
	// Output:
	// 7 1.5 2 3
	// 8 0.25 1 4
}

// seedArray returns a .npy file.
func seedArray(kind, fortran, shape string, values any) string {
	header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n",
		fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", kind, fortran, shape))
	data, _ := binary.Append([]byte(header), binary.LittleEndian, values)
	return string(data)
}

const legacySeeds = "# vtk DataFile Version 3.0\nseeds\nASCII\nDATASET POLYDATA\n" +
	"POINTS 2 double\n1 2 3 4 5 6.1\nVERTICES 1 2\n1 0\n"

func TestSeedFormats(t *testing.T) {
	two := flow.SeedList{Name: "seeds", Points: []r3.Vector{{X: 1, Y: 2, Z: 3}, {X: 4, Y: 5, Z: 6.1}}}
	planar := flow.SeedList{
		Name: "seeds", Points: []r3.Vector{{X: 1, Y: 5}, {X: 2, Y: 6}, {X: 3, Y: 7}, {X: 4, Y: 8}}, Planar: true,
	}
	piece := `<Piece NumberOfPoints="1"><Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">` +
		`%s</DataArray></Points></Piece>`
	polyData := fmt.Sprintf(`<VTKFile type="PolyData"><PolyData>`+piece+piece+`</PolyData></VTKFile>`,
		"1 2 3", "4 5 6.1")
	path := filepath.Join(t.TempDir(), "seeds")
	for content, want := range map[string]flow.SeedList{
		"1 2 3\n4 5 6.1": two,
		legacySeeds:      two,
		polyData:         two,
		seedArray("<f8", "False", "2, 3", []float64{1, 2, 3, 4, 5, 6.1}):   two,
		seedArray("<f8", "True", "2, 3", []float64{1, 4, 2, 5, 3, 6.1}):    two,
		seedArray("<i2", "False", "2, 4", []int16{1, 2, 3, 4, 5, 6, 7, 8}): planar,
		seedArray("<f4", "False", "3,", []float32{1, 2, 3}):                {Name: "seeds", Points: two.Points[:1]},
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := reader.ReadSeeds(t.Context(), path); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q as a file gave %v, %v", content, got, err)
		}
		got, err := reader.DecodeSeeds(t.Context(), "seeds", iotest.OneByteReader(strings.NewReader(content)))
		if err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q as a stream gave %v, %v", content, got, err)
		}
	}
}

var badSeeds = map[string]string{
	"": "s:1: the file has no rows",
	seedArray("<f8", "False", "0, 3", []float64{}):                   "shape [0 3]",
	seedArray("<f8", "False", "1, 4", []float64{1, 2, 3, 4}):         "shape [1 4]",
	seedArray("<f8", "False", "1, 2", []float64{1, 2, 3}):            "at byte 144: there is more data",
	seedArray("<f8", "False", "100000000000, 3", []float64{1, 2, 3}): "at byte 152: the file is cut short",
	seedArray("<f8", "False", "1, 3", []float64{1, math.NaN(), 3}):   "at byte 136: seed 0",
	strings.Replace(legacySeeds, "6.1", "nan", 1):                    "point 1 has the coordinate NaN",
	strings.Replace(legacySeeds, "POINTS 2", "POINTS 3", 1):          "s:7: ",
	strings.Replace(legacySeeds, "POINTS 2", "POINTS 0", 1):          "s has no points",

	`<VTKFile type="Collection"><Collection><DataSet file="a"/></Collection></VTKFile>`: "not supported as seeds",
}

func TestBadSeeds(t *testing.T) {
	for content, cause := range badSeeds {
		_, err := reader.DecodeSeeds(t.Context(), "s", strings.NewReader(content))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v; want %s", content, err, cause)
		}
	}
}

func TestSeedsFromASilentStreamCanBeCancelled(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(w, "1 2 3\n")
		cancel()
	}()
	if _, err := reader.DecodeSeeds(ctx, "s", r); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIDsThatCannotBeUsedAreTold(t *testing.T) {
	volume := openVolume(t, reader.Options{}, fileSet{"v.raw": rawRamp()}.write(t, "v.raw")...)
	for arrays, cause := range map[string]string{
		"POINT_DATA 2\nSCALARS id float\n7 8.5\n": "8.5 is not an exact whole number",
		"CELL_DATA 1\nSCALARS SeedIds int\n7\n":   "the cells do not give each of the 2 points one id",
	} {
		seeds, warnings, err := volume.DecodeSeeds(t.Context(), "s", strings.NewReader(legacySeeds+arrays), false)
		must(t, err)
		if wantText(t, warnings, cause); seeds.IDs != nil {
			t.Errorf("%q gave the ids %v", arrays, seeds.IDs)
		}
	}
}

func TestSeedsSavedByParaView(t *testing.T) {
	seeds, err := reader.ReadSeeds(t.Context(), testenv.Data(t, "seeds/paraview_seeds.vtp"))
	if err != nil || len(seeds.Points) != 100 {
		t.Fatalf("got %v, %v", seeds, err)
	}
	farthest := 0.0
	for _, point := range seeds.Points {
		farthest = max(farthest, point.Norm())
	}
	if math.Abs(farthest-7.9678964514) > 1e-9 { // the file's own RangeMax
		t.Errorf("the farthest seed is %v from the origin", farthest)
	}
}

// seedArchive returns a .npz file of two points, with these ids unless they are nil.
func seedArchive(t testing.TB, ids []int64) string {
	arrays := map[string]string{"points.npy": seedArray("<f4", "False", "2, 3", []float32{1, 2, 3, 4, 5, 6})}
	if ids != nil {
		arrays["id.npy"] = seedArray("<i8", "False", fmt.Sprint(len(ids), ","), ids)
	}
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for name, array := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = io.WriteString(member, array)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestAnArchiveGivesIDsOnlyIfEachPointHasOne(t *testing.T) {
	for _, c := range []struct{ ids, want []int64 }{{nil, nil}, {[]int64{7}, nil}, {[]int64{7, -8}, []int64{7, -8}}} {
		seeds, err := reader.DecodeSeeds(t.Context(), "name", strings.NewReader(seedArchive(t, c.ids)))
		if err != nil || len(seeds.Points) != 2 || !reflect.DeepEqual(seeds.IDs, c.want) {
			t.Errorf("with the ids %v: got %+v, %v", c.ids, seeds, err)
		}
	}
}

func FuzzDecodeSeeds(f *testing.F) {
	f.Add(seedArchive(f, []int64{7, 8}))
	f.Add(seedArray("<f4", "True", "2, 4", make([]float32, 8)))
	for content := range badSeeds {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		seeds, err := reader.DecodeSeeds(t.Context(), "name", strings.NewReader(content))
		if err != nil && !strings.HasPrefix(err.Error(), "name") || err == nil && len(seeds.Points) == 0 {
			t.Fatalf("got %v, %v", seeds, err)
		}
	})
}
