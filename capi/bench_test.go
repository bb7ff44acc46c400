//go:build cgo && unix

package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// BenchmarkTenSeeds is what a small call costs, from its request to its result.
func BenchmarkTenSeeds(b *testing.B) {
	path := filepath.Join(b.TempDir(), "abc.vti")
	abc, err := flow.Analytic("abc", [3]int{128, 128, 128})
	if err != nil || writer.WriteVolume(b.Context(), path, abc, writer.Options{}) != nil {
		b.Fatal("the volume cannot be made", err)
	}
	field := do(b, fmt.Sprintf(`{"do": "open", "spec": {"inputs": %q}}`, path)).Field
	request := fmt.Sprintf(`{"do": "run", "field": %d, "spec": {"seeds": "random:10"}}`, field)
	do(b, request).discard()
	for b.Loop() {
		do(b, request).discard()
	}
	closeHandle(field, forever)
}
