package version

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionNamesTheCommit(t *testing.T) {
	for module, want := range map[string]string{
		"(devel)":                            "v1.2.3",
		"v1.2.3":                             "v1.2.3",
		"v1.2.3+dirty":                       "v1.2.3+modified",
		"v0.0.0-20260102030405-0123456789ab": "v1.2.3+0123456789ab",
		"v1.2.3-0.20260102030405-0123456789ab+dirty": "v1.2.3+0123456789ab.modified",
	} {
		if got := withCommit("v1.2.3", module); got != want {
			t.Errorf("%s: got %s, want %s", module, got, want)
		}
	}
}

func TestTheVersionIsNotThatOfAnImportingProgram(t *testing.T) {
	info := &debug.BuildInfo{
		Main: debug.Module{Path: "example.com/other", Version: "v9.9.9"},
		Deps: []*debug.Module{{Path: module, Version: "v1.2.3"}},
	}
	if got := moduleVersion(info); got != "v1.2.3" {
		t.Errorf("got %s", got)
	}
}
