package vtk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

func TestEncodings(t *testing.T) {
	dims := [3]int{37, 31, 43} // several tiles
	values := counting(3 * 37 * 31 * 43)
	for _, e := range append(encodings(10_001), encoding{format: "raw", codec: "ZLib", blockSize: 1 << 30}) {
		t.Run(fmt.Sprint(e), func(t *testing.T) {
			set, err := openContent(t.Context(), e.image(dims, values))
			if err != nil {
				t.Fatal(err)
			}
			checkBoxes(t, set.Arrays[0], values)
		})
	}
}

const legacyHead = "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\n"

var legacyBinary = strings.Replace(legacyHead, "ASCII", "BINARY", 1) +
	"POINT_DATA 2\nSCALARS s short\nLOOKUP_TABLE default\n\n \x00\x02"

func imageOf(attributes, pieces string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><!-- note --><VTKFile type="ImageData">` +
		"\n<ImageData WholeExtent='0 3 0 0 0 0' " + attributes + ">\n" + pieces + "</ImageData></VTKFile>"
}

func parallelOf(pieces string) string {
	return `<VTKFile type="PImageData"><PImageData WholeExtent="0 3 0 0 0 0">` + pieces + `</PImageData></VTKFile>`
}

func pieceOf(first, last int, arrays string) string {
	return fmt.Sprintf("<Piece Extent='%d %d 0 0 0 0'><PointData>\n%s</PointData></Piece>\n", first, last, arrays)
}

func textArray(name, attributes, text string) string {
	return fmt.Sprintf("<DataArray type='Float64' Name='%s' format='ascii' %s>%s</DataArray>\n", name, attributes, text)
}

// arrays holds the values of each, by its name.
type arrays = map[string][]float32

var accepted = []struct {
	content string
	want    arrays
}{
	{legacyHead + "point_data 2 vectors a%20b float 1 2 3\r\n4 5 6", arrays{"a b": {1, 2, 3, 4, 5, 6}}},
	{legacyHead + "POINT_DATA 2\nSCALARS s int 2\n1 2 3 4\nSCALARS s int\n5 6",
		arrays{"s": {1, 2, 3, 4}, "s:2": {5, 6}}},
	{legacyHead + "CELL_DATA 1\nSCALARS s int\n7\nPOINT_DATA 2\nSCALARS s int\n1 2",
		arrays{"s": {1, 2}, "s:cells": {7}}},
	{legacyHead + "POINT_DATA 2\nFIELD f 3\nNULL_ARRAY\nodd 1 1 int 9\ns 1 2 int 1 2\n", arrays{"s": {1, 2}}},
	{legacyHead + "POINT_DATA 2\nSCALARS s int\nLOOKUP_TABLE t\n1 2\nLOOKUP_TABLE t 1\n0 0 0 1\n" +
		"FIELD f 1\nv 1 2 variant\n6 3\n6 3\n", arrays{"s": {1, 2}}},
	{strings.Replace(legacyHead, "title\n", "", 1) + "POINT_DATA 2\nSCALARS s int\n1 2", arrays{"s": {1, 2}}},
	{legacyBinary, arrays{"s": {0x0a20, 2}}},
	{imageOf("", pieceOf(2, 3, textArray("s", "", "3 4"))+pieceOf(0, -1, "")+pieceOf(0, 1, textArray("s", "", "1 2"))),
		arrays{"s": {1, 2, 3, 4}}},
	{imageOf("", pieceOf(1, 2, textArray("s", "", "<InformationKey name='k'><Value>9</Value></InformationKey> 1 2"))),
		arrays{"s": {1, 2}}},
	{imageOf("TimeValues='0 5'",
		pieceOf(0, 3, textArray("s", "TimeStep='0'", "0 0 0 0")+textArray("s", "TimeStep='1'", "1 2 3 4"))),
		arrays{"s": {1, 2, 3, 4}}},
}

func TestAccepted(t *testing.T) {
	for _, c := range accepted {
		content, want := c.content, c.want
		if got, err := readContent(t.Context(), []byte(content)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngave %v, %v", content, got, err)
		}
	}
}

// A refusal is a file, and a pattern for its error.
type refusal struct{ content, pattern string }

func refusals() []refusal {
	small := func(e encoding, old, replacement string) string {
		return strings.Replace(string(e.image([3]int{5, 2, 2}, counting(60))), old, replacement, 2)
	}
	raw, packed := encoding{format: "raw"}, encoding{format: "raw", codec: "ZLib", blockSize: 100}
	bomb := encoding{format: "raw", codec: "ZLib", blockSize: 1 << 20}
	bombWith := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(small(bomb, "", "")) }
	return []refusal{
		{"", "f:1: a VTK file begins"},
		{legacyHead, "f:6: .*ends before any data"},
		{legacyHead + "POINT_DATA 3\n", "f:6: POINT_DATA says 3"},
		{legacyHead + "POINT_DATA 2\nVECTORS v float\n1 2 3\n4 5", "f:9: .*cut short after 5 of the 6"},
		{legacyHead + "POINT_DATA 2\nVECTORS v float\n1 2 3\nSCALARS s int\n", `f:9: found "SCALARS" after 3`},
		{legacyHead + "POINT_DATA 2\nSCALARS s int\n1 2 3\n", `f:8: expected a keyword, and found "3"`},
		{legacyHead + "POINT_DATA 2\nSCALARS s int\n1\n2x\n", `f:9: "2x" is not a number`},
		{legacyHead + "POINT_DATA 2\nSCALARS s real\n1 2\n", `f:\d: .*type "real"`},
		{legacyHead + "DIMENSIONS 2000000 2000000 2000000", "f:6: .*too large"},
		{legacyBinary[:len(legacyBinary)-1], `f: at byte \d+: .*cut short in the array "s"`},
		{strings.Replace(legacyHead, "STRUCTURED_POINTS\nDIMENSIONS 2 1 1",
			"UNSTRUCTURED_GRID POINTS 1 float 0 0 0", 1),
			"f holds an unstructured grid .UNSTRUCTURED_GRID.*not supported"},
		{strings.Replace(legacyHead, "_POINTS", "_GRID", 1) + "POINTS 1 float 0 0 0 CELL_DATA 1 SCALARS s int\n1",
			"f:6: there are 1 points, but the dimensions .* make 2"},
		{strings.Replace(legacyHead, "STRUCTURED_POINTS", "RECTILINEAR_GRID", 1) +
			"X_COORDINATES 1 int 0 CELL_DATA 1 SCALARS s int\n1", "f:6: there are 1 x coordinates for 2"},

		{`<VTKFile type="HyperTreeGrid"><HyperTreeGrid/></VTKFile>`, "f holds .*HyperTreeGrid.*not supported"},
		{imageOf("Spacing='1 1'", pieceOf(0, 3, "")), "f:2: Spacing has 2 numbers"},
		{imageOf("", pieceOf(0, 4, "")), "f: the pieces span"},
		{imageOf("", pieceOf(0, 0, "")+pieceOf(2, 3, "")), "f: no piece holds the points 1:1"},
		{imageOf("", pieceOf(0, 1, textArray("s", "", "1 2"))+pieceOf(1, 3, "")), `f:4: the array "s" is missing`},
		{imageOf("", pieceOf(0, 3, textArray("s", "", "1 2 3"))), "f:4: .*too short"},
		{imageOf("", pieceOf(0, 3, textArray("s", "", "1.0 2.0\n3.0"))), "f:5: .*cut short"},
		{imageOf("", pieceOf(0, 3, textArray("s", "", "1 2 3 4\n5"))), "f:5: .*more than the 4 values"},
		{imageOf("", "<Piece></Peace>"), "f:3: the XML is damaged"},
		{small(raw, "0 4 0 1 0 1", "0 3 0 1 0 1"), `f: at byte \d+: .*has 240 bytes, where .* need 192`},
		{small(raw, "\x00\x00\x80\x3f", ""), `f: at byte \d+: .*cut short: 240 bytes are declared, and 237`},
		{small(packed, "ZLib", "LZMA"), "f: .*vtkLZMADataCompressor is not supported"},
		{small(packed, "0 4 0 1 0 1", "0 4000 0 4000 0 4000"), `f: at byte \d+: .*3 blocks of 100 bytes`},
		{small(packed, "\x78\x01", "\x78\x02"), `f: at byte \d+: .*zlib block 0 is damaged`},
		{small(encoding{format: "binary", joined: true}, "AAAAAA", "AAA\nAAA"), `f: at byte \d+: .*base64`},
		{bombWith("0 4 0 1 0 1", "0 0 0 1 0 1", "\x10\x00\xf0", "\x10\x00\x30"),
			"f: .*more data than the header declares"},
		{bombWith("0 4 0 1 0 1", "0 4 0 1 0 8191", "\x10\x00\xf0\x00\x00", "\x10\x00\x00\x00\x0f"),
			"f: .*cannot expand to 983040"},
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals() {
		content, pattern := c.content, c.pattern
		_, err := readContent(t.Context(), []byte(content))
		if err == nil || !regexp.MustCompile("^"+pattern).MatchString(err.Error()) {
			t.Errorf("%q\ngave %v; want %s", content, err, pattern)
		}
		if errors.Is(err, errors.ErrUnsupported) != strings.Contains(pattern, "not supported") {
			t.Errorf("%v: damaged and unsupported files are mixed up", err)
		}
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	files := [][]byte{[]byte(legacyBinary)}
	for _, e := range encodings(20) {
		files = append(files, e.image([3]int{2, 2, 1}, counting(12)))
	}
	for _, file := range files {
		for length := range file {
			if _, err := openContent(t.Context(), file[:length]); err == nil || !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("%q gave %v", file[:length], err)
			}
		}
	}
}

func TestCancel(t *testing.T) {
	set, err := openContent(t.Context(), encodings(20)[4].image([3]int{2, 2, 1}, counting(12)))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, readErr := readBox(ctx, set.Arrays[0], 0, set.Arrays[0].Grid.Box())
	_, openErr := openContent(ctx, []byte(legacyBinary))
	if !errors.Is(readErr, context.Canceled) || !errors.Is(openErr, context.Canceled) {
		t.Errorf("got %v and %v", readErr, openErr)
	}
}

func TestFilesThatNameOthers(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"a.vti": imageOf("", pieceOf(0, 2, textArray("s", "", "1 2 3"))),
		"b.vti": imageOf("", pieceOf(2, 3, textArray("s", "", "3 4"))),
		"s.pvd": `<VTKFile type="Collection"><Collection><DataSet timestep="2" file="b.vti"/>` +
			`<DataSet timestep="0.5" file="a.vti"/></Collection></VTKFile>`,
		"p.pvti": parallelOf(`<Piece Source="a.vti"/><Piece Source="b.vti"/>`),
		"q.pvti": parallelOf(`<Piece Source="a.vti"/>`),
		"r.pvti": parallelOf(`<Piece Source="r.pvti"/>`),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	openFile := func(name string) (*dataset.Dataset, error) {
		return open(t.Context(), filepath.Join(folder, name), dataset.Hints{})
	}
	want := []dataset.Member{
		{Path: filepath.Join(folder, "a.vti"), Time: 0.5, Timed: true},
		{Path: filepath.Join(folder, "b.vti"), Time: 2, Timed: true},
	}
	if set, err := openFile("s.pvd"); err != nil || !reflect.DeepEqual(set.Members, want) {
		t.Errorf("the collection gave %+v, %v", set, err)
	}
	for name, cause := range map[string]string{"q.pvti": "no piece holds", "r.pvti": "holds PImageData"} {
		if _, err := openFile(name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	set, err := openFile("p.pvti")
	if err != nil {
		t.Fatal(err)
	}
	got, err := readBox(t.Context(), set.Arrays[0], 0, set.Arrays[0].Grid.Box())
	if !reflect.DeepEqual(got, []float32{1, 2, 3, 4}) || len(set.Files) != 2 {
		t.Errorf("the pieces in %v gave %v, %v", set.Files, got, err)
	}
}

// fuzz starts from the files of these tests that have one format.
func fuzz(f *testing.F, format dataset.Format, more ...string) {
	for _, c := range refusals() {
		more = append(more, c.content)
	}
	for _, c := range accepted {
		more = append(more, c.content)
	}
	for _, content := range more {
		if format.Magic([]byte(content)) {
			f.Add([]byte(content))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		arrays, volumeErr := readContent(t.Context(), content)
		for name, values := range arrays {
			if len(values) > dataset.DeflateRatio*len(content) {
				t.Fatalf("%q has %d values from %d bytes", name, len(values), len(content))
			}
		}
		_, pointsErr := Points(t.Context(), File{Path: "f", Content: append([]byte{}, content...)})
		for _, err := range []error{volumeErr, pointsErr} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") && !strings.HasPrefix(err.Error(), "f ") {
				t.Fatalf("the error names no file: %v", err)
			}
		}
	})
}

func FuzzLegacy(f *testing.F) {
	fuzz(f, Legacy,
		legacyBinary+"\nMETADATA\nCOMPONENT_NAMES\na\nINFORMATION 1\nNAME UNITS_LABEL LOCATION x\nDATA m\n\n"+
			"PEDIGREE_IDS p string\n\xc1a\x80\x01b\n"+
			"FIELD f 3\nb 1 2 bit\nP\nvtkGhostType 1 2 char\n\x00\x02\nTIME 1 1 char\n\x01\nCOLOR_SCALARS c 1\nab",
		legacyStructured, legacyPolar)
}

// legacyPolar is one cell of a disk, as Idefix writes it.
const legacyPolar = "# vtk DataFile Version 2.0\nIdefix\nASCII\nDATASET STRUCTURED_GRID\nFIELD FieldData 2\n" +
	"GEOMETRY 1 1 int\n1\nX1L_NATIVE_COORDINATES 1 2 float\n1 2\nDIMENSIONS 2 2 1\n" +
	"POINTS 4 float\n1 0 0 2 0 0 0 1 0 0 2 0\nCELL_DATA 1\nSCALARS VX1 float\nLOOKUP_TABLE default\n1\n"

func FuzzXML(f *testing.F) {
	more := []string{
		`<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="1"><Points>` +
			textArray("p", "NumberOfComponents='3'", "1 2 3") + `</Points></Piece></PolyData></VTKFile>`,
		`<VTKFile type="RectilinearGrid"><RectilinearGrid WholeExtent="0 1 0 1 0 1"><FieldData>` +
			textArray("TimeValue", "", "1") + `</FieldData><Piece Extent="0 1 0 1 0 1"><CellData>` +
			textArray("s", "", "1") + textArray("vtkGhostType", "", "32") + `</CellData><Coordinates>` +
			strings.Repeat(textArray("x", "", "0 1"), 3) + `</Coordinates></Piece></RectilinearGrid></VTKFile>`,
		`<VTKFile type="Collection"><Collection><DataSet timestep="2" part="0" file="b"/></Collection></VTKFile>`,
		structuredPieces,
	}
	for _, e := range encodings(20) {
		more = append(more, string(e.image([3]int{2, 2, 1}, counting(12))))
	}
	fuzz(f, XML, more...)
}

func BenchmarkRead(b *testing.B) {
	const n = 128
	values := counting(3 * n * n * n)
	head := fmt.Sprintf("# vtk DataFile Version 3.0\n\n%%s\nDATASET STRUCTURED_POINTS\nDIMENSIONS %d %[1]d %[1]d\n"+
		"POINT_DATA %d\nVECTORS v float\n", n, n*n*n)
	image := func(format, codec string) func() []byte {
		return func() []byte {
			return encoding{format: format, codec: codec, blockSize: 32 << 10}.image([3]int{n, n, n}, values)
		}
	}
	for name, content := range map[string]func() []byte{
		"raw": image("raw", ""), "base64": image("binary", ""),
		"zlib": image("raw", "ZLib"), "lz4": image("raw", "LZ4"),
		"legacy-binary": func() []byte {
			return append(fmt.Appendf(nil, head, "BINARY"), make([]byte, 4*len(values))...)
		},
		"legacy-ascii": func() []byte {
			return append(fmt.Appendf(nil, head, "ASCII"), bytes.Repeat([]byte("-0.123456 "), len(values))...)
		},
	} {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "volume")
			if err := os.WriteFile(path, content(), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(4 * len(values)))
			b.ReportAllocs()
			for b.Loop() {
				set, err := open(b.Context(), path, dataset.Hints{})
				if err == nil {
					_, err = readBox(b.Context(), set.Arrays[0], 0, set.Arrays[0].Grid.Box())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
