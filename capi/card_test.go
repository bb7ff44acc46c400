//go:build cgo && unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// The emulation fails the test if a result's memory is not given back.
func TestResultsGoToTheCardAndComeBack(t *testing.T) {
	for name, option := range map[string]string{"lines": `"attr": "speed"`, "section": `"section": "x=14"`} {
		t.Run(name, func(t *testing.T) { goToTheCardAndBack(t, option) })
	}
}

func goToTheCardAndBack(t *testing.T, option string) {
	on := testcard.Emulating(t, emulated.For(t))
	gpus.open[0] = on.GPU
	defer delete(gpus.open, 0)
	// The seeds are a transposed view.
	seeds := fmt.Sprintf(`{"address": %d, "type": "<f4", "shape": [2, 3], "strides": [4, 8], "device": 0}`,
		testcard.Put(on, []float32{10, 20, 11, 21, 12, 22}))
	const run = `{"do": "run", "on_device": %t, "seeds": %s,
		"spec": {"inputs": "../testdata/tornado.raw", "seeds": "-", "backend": "cpu", %s}}`
	want, got := do(t, fmt.Sprintf(run, false, seeds, option)), do(t, fmt.Sprintf(run, true, seeds, option))
	defer want.discard()
	defer got.discard()
	var uploaded int64
	for i, a := range got.Result.Arrays {
		array, _ := json.Marshal(a.buffer)
		back := do(t, fmt.Sprintf(`{"do": "download", "array": %s}`, array))
		if data := want.Result.Arrays[i].data; a.DLPack == 0 || !bytes.Equal(back.Result.Arrays[0].data, data) {
			t.Errorf("%s has no tensor, or differs", a.Name)
		}
		uploaded += int64(a.bytes())
		back.discard()
	}
	if first := hostmem.View[float32](want.Result.Arrays[0].data)[:3]; !slices.Equal(first, []float32{10, 11, 12}) {
		t.Errorf("the first seed is %v", first)
	}
	if crossed := got.Report.Bytes; crossed["up"] != uploaded || crossed["down"] != 2*3*8 {
		t.Errorf("the report has the bytes %v, and the arrays %d", crossed, uploaded)
	}
}
