package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

var (
	cube   = r3.Vector{X: 1, Y: 1, Z: 1}
	square = r3.Vector{X: 1, Y: 1}

	contentScript = regexp.MustCompile(`(?s)type="application/json">(.*?)</script>`)
)

func page(t testing.TB, opts Options, batches ...*flow.Lines) []byte {
	t.Helper()
	return limitedPage(t, opts, limits, batches...)
}

// limitedPage lets a few lines be thinned as many would be.
func limitedPage(t testing.TB, opts Options, limits scene.Limits, batches ...*flow.Lines) []byte {
	t.Helper()
	var data bytes.Buffer
	v, err := newWriter(&data, opts, limits)
	if err != nil {
		t.Fatal(err)
	}
	for _, batch := range batches {
		if err := v.Write(batch); err != nil {
			t.Fatal(err)
		}
	}
	if err := v.Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func contentOf(t *testing.T, page []byte) (c content) {
	t.Helper()
	if err := json.Unmarshal(contentScript.FindSubmatch(page)[1], &c); err != nil {
		t.Fatal(err)
	}
	return c
}

// parallelLines returns lines that fill a square.
func parallelLines(count, points int) *flow.Lines {
	lines := make([]scenetest.Line, count)
	for i := range lines {
		y := float64(i) / float64(count)
		lines[i] = scenetest.Straight(r3.Vector{Y: y}, r3.Vector{X: 1, Y: y}, points, 1)
	}
	return scenetest.Batch(scenetest.Schema(square), lines...)
}

func TestBytesIgnoreBatches(t *testing.T) {
	schema, lines := scenetest.ABC(100)
	var batches []*flow.Lines
	for some := range slices.Chunk(lines, 7) {
		batches = append(batches, scenetest.Batch(schema, some...))
	}
	if !bytes.Equal(page(t, Options{}, scenetest.Batch(schema, lines...)), page(t, Options{}, batches...)) {
		t.Error("the pages differ")
	}
}

func TestAwkwardLinesGiveSoundJSON(t *testing.T) {
	for seed := range uint64(150) {
		if got := contentOf(t, page(t, Options{}, scenetest.Awkward(seed))); got.Half[0] <= 0 {
			t.Errorf("seed %d: the box reaches %v", seed, got.Half)
		}
	}
}

func TestPageRefersToNothingElse(t *testing.T) {
	if found := regexp.MustCompile(`https?:|\b(src|href)=|url\(|(?m)^import `).Find(page(t, Options{})); found != nil {
		t.Errorf("the page holds %q", found)
	}
}

func TestBadOptionsAreRefusedAtOnce(t *testing.T) {
	for _, opts := range []Options{{View: "1,2,3"}, {Range: [2]float64{2, 1}}} {
		if _, err := New(io.Discard, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestFinishStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	v, _ := New(io.Discard, Options{})
	if err := v.Finish(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTwoMillionPoints(b *testing.B) {
	schema, lines := scenetest.ABC(4300)
	batch := scenetest.Batch(schema, lines...)
	for b.Loop() {
		b.ReportMetric(float64(len(page(b, Options{}, batch))), "file-bytes")
	}
}

func TestASectionIsFacedAndColouredBySeed(t *testing.T) {
	batch := scenetest.Crossings(scenetest.Schema(cube).Grid, flow.Section{Normal: r3.Vector{Z: 1}}, cube,
		[]r3.Vector{{}, square})
	got := contentOf(t, page(t, Options{}, batch))
	if !got.Flat || got.Colorings[got.Opening].Name != "id" || got.Caption != "2 crossings of z = 0 by 1 line" {
		t.Errorf("the page is flat: %v, with the colouring %d, and says %q", got.Flat, got.Opening, got.Caption)
	}
}
