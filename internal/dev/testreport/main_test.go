package main

import (
	"strings"
	"testing"
)

func TestSummarize(t *testing.T) {
	const passing = `{"Action":"output","Package":"p","Test":"TestA","Output":"hidden\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
`
	for name, c := range map[string]struct {
		events, want string
		ok           bool
	}{
		"a skip": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"    b_test.go:7: no GPU\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"--- SKIP: TestB\n"}
{"Action":"skip","Package":"p","Test":"TestB"}`, "   1 skipped: no GPU\n1 passed, 0 failed, 1 skipped\n", true},
		"a failure": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"wrong\n"}
{"Action":"fail","Package":"p","Test":"TestB"}`, "wrong\n1 passed, 1 failed, 0 skipped\n", false},
		"a crash": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"killed\n"}
{"Action":"fail","Package":"p"}`, "killed\n1 passed, 0 failed, 0 skipped\n", false},
		"a broken build": {passing + `{"Action":"build-output","Output":"undefined: x\n"}
{"Action":"build-fail"}`, "undefined: x\n1 passed, 0 failed, 0 skipped\n", false},
		"no tests": {"", "0 passed, 0 failed, 0 skipped\n", false},
	} {
		var got strings.Builder
		if ok := summarize(strings.NewReader(c.events), &got); ok != c.ok || got.String() != c.want {
			t.Errorf("%s: got %v and %q, want %v and %q", name, ok, &got, c.ok, c.want)
		}
	}
}
