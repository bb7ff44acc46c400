package writer_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

func gather(t *testing.T, batches ...*flow.Lines) []writer.Array {
	t.Helper()
	var gatherer writer.Gatherer
	for _, lines := range batches {
		must(t, gatherer.Write(t.Context(), lines))
	}
	return gatherer.Take()
}

func arrayNamed(arrays []writer.Array, name string) *writer.Array {
	return &arrays[slices.IndexFunc(arrays, func(a writer.Array) bool { return a.Name == name })]
}

func TestCSVOfASection(t *testing.T) {
	schema := testlines.Sectioned(testlines.Plain())
	schema.Direction = flow.Both
	lines := &flow.Lines{
		Schema: schema, Offsets: []int64{0, 5}, IDs: []int64{7},
		Ends:   [][2]flow.End{{{T: -9, Steps: 40, Stop: flow.StopSteps}, {T: 5, Steps: 21, Stop: flow.StopCrossings}}},
		Points: flow.Floats{F32: make([]float32, 15)},
		Steps:  []int32{-40, -3, 12, 12, 21}, T: []float64{-9, -0.7, 2.8, 2.9, 5},
		Values: []flow.Floats{{F32: []float32{0, -1, 1, -1, 1}}},
	}
	const want = "step,t,stop,crossing\n-40,-9,steps,0\n-3,-0.7,,-1\n12,2.8,,1\n12,2.9,,-1\n21,5,crossings,1\n"
	if got := encode(t, ".csv", writer.Options{Keep: "step,t,stop,crossing"}, lines); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSectionsComeBackFromTheirArrays(t *testing.T) {
	for _, name := range []string{"section", "section-backward", "section-both", "last-section-both"} {
		lines := testlines.Make(testlines.Schemas()[name], 30, 9)
		arrays := gather(t, testlines.Cut(lines, 7)...)
		if crossing := arrayNamed(arrays, "crossing"); crossing.Type != "|i1" || crossing.Per != "point" {
			t.Errorf("%s: the crossings are of the type %s, for each %s", name, crossing.Type, crossing.Per)
		}
		again, err := writer.LinesOf(lines.Schema, arrays)
		must(t, err)
		if encode(t, ".csv", writer.Options{}, again) != encode(t, ".csv", writer.Options{}, lines) {
			t.Errorf("%s came back changed", name)
		}
		arrayNamed(arrays, "crossing").Data[0] = 2
		_, err = writer.LinesOf(lines.Schema, arrays)
		wantError(t, err, "line 0 is impossible")
	}
}

func TestAScalarHidesNoArrayOfASection(t *testing.T) {
	schema := testlines.Plain()
	schema.Attributes = []flow.Attribute{{Name: "crossing", Components: 1}, {Name: "step", Components: 1}}
	lines := testlines.Make(testlines.Sectioned(schema), 5, 5)
	header, _, _ := strings.Cut(encode(t, ".csv", writer.Options{}, lines), "\n")
	if !strings.HasSuffix(header, ",stop,attr_crossing,attr_step,crossing") {
		t.Errorf("the CSV has %s", header)
	}
	arrays := gather(t, lines)
	for name, want := range map[string]string{
		"attr_crossing": "<f4", "attr_step": "<f4", "crossing": "|i1", "step": "<i4",
	} {
		if got := arrayNamed(arrays, name).Type; got != want {
			t.Errorf("%s is of the type %s, want %s", name, got, want)
		}
	}
}

func TestBadSectionsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*flow.Lines){
		"steps or values": func(l *flow.Lines) { l.Steps = l.Steps[1:] },
		"must be timed":   func(l *flow.Lines) { l.Schema.Timed = false },
		"crossing last":   func(l *flow.Lines) { l.Schema.Attributes, l.Values = nil, nil },
	} {
		file, err := writer.Create(t.Context(), filepath.Join(t.TempDir(), "a.npz"), writer.Options{})
		must(t, err)
		lines := testlines.Make(testlines.Sectioned(testlines.Plain()), 5, 5)
		spoil(lines)
		wantError(t, file.Write(lines), want)
		must(t, file.Close())
	}
}
