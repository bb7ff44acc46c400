// Testreport turns the output of "go test -json" into that of plain "go test", and then says which tests were
// skipped and why, which go test tells only with -v. It fails if a test did, or if none passed.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// An event is one line of "go test -json".
type event struct {
	Action, Package, Test, Output string
}

type testID struct{ pkg, name string }

type report struct {
	out     io.Writer
	output  map[testID][]string // of the tests that are still running
	counts  map[string]int      // tests by their last action
	reasons map[string]int      // for skipping
	broken  bool
}

func main() {
	if !summarize(os.Stdin, os.Stdout) {
		os.Exit(1)
	}
}

func summarize(events io.Reader, out io.Writer) (ok bool) {
	r := report{out: out, output: map[testID][]string{}, counts: map[string]int{}, reasons: map[string]int{}}
	lines := bufio.NewScanner(events)
	for lines.Scan() {
		var e event
		if err := json.Unmarshal(lines.Bytes(), &e); err != nil {
			e = event{Action: "build-output", Output: lines.Text() + "\n"}
		}
		r.add(e)
	}
	if err := lines.Err(); err != nil {
		r.add(event{Action: "build-output", Output: err.Error() + "\n"})
		r.broken = true
	}
	for _, unfinished := range r.output { // after a crash or a timeout
		fmt.Fprint(out, strings.Join(unfinished, ""))
	}
	for _, reason := range slices.Sorted(maps.Keys(r.reasons)) {
		fmt.Fprintf(out, "%4d skipped: %s\n", r.reasons[reason], reason)
	}
	fmt.Fprintf(out, "%d passed, %d failed, %d skipped\n", r.counts["pass"], r.counts["fail"], r.counts["skip"])
	return !r.broken && r.counts["pass"] > 0
}

var sourcePlace = regexp.MustCompile(`^\s*\S+\.go:\d+: `)

func (r *report) add(e event) {
	r.broken = r.broken || e.Action == "fail" || e.Action == "build-fail"
	id := testID{e.Package, e.Test}
	switch {
	case e.Test == "":
		if e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n") {
			fmt.Fprint(r.out, e.Output)
		}
	case e.Action == "output" && !strings.HasPrefix(e.Output, "=== "):
		r.output[id] = append(r.output[id], e.Output)
	case e.Action == "pass" || e.Action == "fail" || e.Action == "skip":
		r.counts[e.Action]++
		output := r.output[id]
		delete(r.output, id)
		if e.Action == "fail" {
			fmt.Fprint(r.out, strings.Join(output, ""))
		}
		if e.Action == "skip" && len(output) > 1 { // the last line is "--- SKIP"
			r.reasons[strings.TrimSpace(sourcePlace.ReplaceAllString(output[len(output)-2], ""))]++
		}
	}
}
