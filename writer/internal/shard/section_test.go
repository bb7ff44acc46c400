package shard

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
)

func TestFaultySectionsAreNamed(t *testing.T) {
	path := split(t, Job{Count: 1}, testlines.Make(testlines.Sectioned(testlines.Full()), 4, 5))[0]
	whole, err := os.ReadFile(path)
	must(t, err)
	spoil := func(data []byte) []byte { return append(data[:len(data)-1], 0x7f) }
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
	}
	for _, c := range []struct {
		member string
		edit   func([]byte) []byte
		want   string
	}{
		{"step", spoil, "its line 3 is impossible"},
		{"crossing", spoil, "its line 3 is impossible"},
		{"step", func([]byte) []byte { return nil }, "the array step is missing"},
		{"shard", replace(`"format":3`, `"format":2`), "the format 2 has no sections"},
		{"shard", replace(`"crossing"`, `"crossinG"`), "the attribute crossing"},
	} {
		must(t, os.WriteFile(path, repack(whole, zip.Store, func(name string, data []byte) []byte {
			if name == c.member+".npy" {
				return c.edit(data)
			}
			return data
		}), 0o644))
		if _, _, err := merge(t.Context(), path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want one with %q", c.member, err, c.want)
		}
	}
}

func TestOnlyASectionEndsAtCrossings(t *testing.T) {
	lines := testlines.Make(testlines.Plain(), 4, 5)
	lines.Ends[2][1].Stop = flow.StopCrossings
	_, _, err := merge(t.Context(), split(t, Job{Count: 1}, lines)...)
	if err == nil || !strings.Contains(err.Error(), "its line 2 is impossible") {
		t.Errorf("got the error %v", err)
	}
}

func TestShardsOfOtherSectionsAreNotMixed(t *testing.T) {
	lines := testlines.Make(testlines.Sectioned(testlines.Plain()), 4, 5)
	first := split(t, Job{Count: 2}, lines)
	lines.Schema.Section.Point.Y++
	_, _, err := merge(t.Context(), first[0], split(t, Job{Count: 2}, lines)[1])
	if err == nil || !strings.Contains(err.Error(), "another job") {
		t.Errorf("got the error %v", err)
	}
}
