//go:build cgo && unix

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

const forever = time.Hour

// finish runs a request, and returns its last event.
func finish(request string) event {
	handle := start(request)
	defer closeHandle(handle, forever)
	c, _ := lookUp[*call](handle)
	for {
		if e := c.await(forever); e.Event == "done" || e.Event == "error" {
			return e
		}
	}
}

func do(t testing.TB, request string) event {
	t.Helper()
	e := finish(request)
	if e.Event != "done" {
		t.Fatal(e.Text)
	}
	return e
}

func TestBadRequestsAreErrors(t *testing.T) {
	const tornado = `"spec": {"inputs": "../testdata/tornado.raw", "seeds": "-"}`
	for request, want := range map[string]string{
		``:                             "EOF",
		`[1]`:                          "cannot unmarshal",
		`{"do": "fly"}`:                `no request "fly"`,
		`{"do": "run", "filed": 1}`:    `"filed"`,
		`{"do": "run", "field": -7}`:   "closed",
		`{"do": "version"} {}`:         "after top-level value",
		`{"do": "run", "dataset": {}}`: `takes no "dataset"`,
		`{"do": "run", "stdin": {}}`:   `has the seeds "-"`,
		`{"do": "save"}`:               "needs a result",
		`{"do": "steps", "result": {"schema": "{}", "arrays": [null]}}`:                    "needs a result",
		`{"do": "save", "result": {"kind": "ftle", "schema": "{}"}}`:                       `lacks the array "ftle"`,
		`{"do": "steps", "result": {"schema": "{}"}}`:                                      `need the array "points"`,
		`{"do": "run", "seeds": {"type": "<f8", "shape": [1, 3]}, ` + tornado + `}`:        "needs an address",
		`{"do": "run", "seeds": {"address": 8, "type": "<i4"}, ` + tornado + `}`:           `the type "<f8"`,
		`{"do": "run", "seeds": {"type": "<f8", "shape": [-1, 3]}, ` + tornado + `}`:       "shape [-1 3]",
		`{"do": "open", "dataset": {"variables": [{"name": "u", "shape": [2]}]}}`:          "a name for each dimension",
		`{"do": "open", "dataset": {"variables": [{"name": "u", "address": 8}]}}`:          `the type ""`,
		`{"do": "run", "spec": {"inputs": "../testdata/tornado.raw", "max_time": "long"}}`: `max_time="long": `,
	} {
		if e := finish(request); e.Event != "error" || !strings.Contains(e.Text, want) {
			t.Errorf("%s: got %s %q, want an error with %q", request, e.Event, e.Text, want)
		}
	}
}

func TestGatherTakesAnyStrides(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]int32, 4001)
	for i := range values {
		values[i] = int32(i - 2000)
	}
	for range 500 {
		b := buffer{Address: uintptr(unsafe.Pointer(&values[2000])), Type: "<i4"}
		var start, count []int
		want := []int32{0}
		for range random.IntN(5) {
			first, n, stride := random.IntN(3), 1+random.IntN(5), []int{1, 1, 0, -1, 3, 5, -25, 60}[random.IntN(8)]
			b.Shape, b.Strides = append(b.Shape, first+n), append(b.Strides, 4*stride)
			start, count = append(start, first), append(count, n)
			var longer []int32
			for _, value := range want {
				for i := range n {
					longer = append(longer, value+int32((first+i)*stride))
				}
			}
			want = longer
		}
		got := make([]int32, len(want))
		if err := b.gather(t.Context(), start, count, hostmem.Bytes(got)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v from %v with the strides %v: got %v, %v; want %v", count, start, b.Strides, got, err, want)
		}
	}
	runtime.KeepAlive(values)
}

// The caller may be writing to the buffer of a reading, so the work must outlast that, and no more.
func TestClosingACallEndsItsReading(t *testing.T) {
	variable := `{"name": "v", "dims": ["y", "x", "component"], "shape": [4, 4, 2], "type": "<f4"}`
	field := do(t, `{"do": "open", "dataset": {"variables": [`+variable+`]}}`).Field
	handle := start(fmt.Sprintf(`{"do": "run", "field": %d}`, field))
	c, _ := lookUp[*call](handle)
	text := unsafe.Slice(c.next(forever), len(`{"event":"read"`))
	if want := `{"event":"read"`; string(text) != want || c.asked.Variable != "v" {
		t.Fatalf("got %s, want %s", text, want)
	}
	if closeHandle(field, 20*time.Millisecond) {
		t.Error("the field was freed while its caller was reading for it")
	}
	if !closeHandle(handle, forever) || !closeHandle(field, forever) || c.next(0) != nil {
		t.Error("the call or the field did not close")
	}
}

func TestClosingAFieldEndsAJobThatNobodyPolls(t *testing.T) {
	field := do(t, `{"do": "open", "spec": {"inputs": "../testdata/tornado.raw"}}`).Field
	const spec = `{"seeds": "random:1e9", "steps": 1, "last": true}`
	handle := start(fmt.Sprintf(`{"do": "run", "field": %d, "batches": true, "spec": %s}`, field, spec))
	defer closeHandle(handle, forever)
	c, _ := lookUp[*call](handle)
	c.await(forever).discard()
	if !closeHandle(field, time.Minute) {
		t.Fatal("the field did not close")
	}
	if e := c.await(forever); e.Text != "the field is closed" || !e.Usage {
		t.Errorf("the job ended with %+v", e)
	}
}

func TestAResultComesBackAsItLeft(t *testing.T) {
	const spec = `{"inputs": "../testdata/tornado.raw", "seeds": "random:3", "steps": 2, "direction": "both"}`
	lines := do(t, `{"do": "run", "spec": `+spec+`}`)
	defer lines.discard()
	text, err := json.Marshal(lines.Result)
	if err != nil {
		t.Fatal(err)
	}
	steps := do(t, `{"do": "steps", "result": `+string(text)+`}`)
	defer steps.discard()
	got, want := hostmem.View[int32](steps.Result.Arrays[0].data), slices.Repeat([]int32{-2, -1, 0, 1, 2}, 3)
	if !slices.Equal(got, want) {
		t.Errorf("got the steps %v, want %v", got, want)
	}
}

func TestAMapComesBackWithWhatItsPictureNeeds(t *testing.T) {
	const solid = "sphere:5,5,5:2"
	left := do(t, `{"do": "run", "spec": {"command": "map", "inputs": "../testdata/tornado.raw", "grid": "2,2,1", `+
		`"steps": 2, "solid": "`+solid+`"}}`)
	defer left.discard()
	m, err := left.Result.asMap()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(m.Solids, []string{solid}) || len(m.Links) == 0 || len(m.Headings) != 12 {
		t.Errorf("the map has the solids %q, the links %q and the headings %v", m.Solids, m.Links, m.Headings)
	}
}
