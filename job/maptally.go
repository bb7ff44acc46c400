package job

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// A MapTally counts the lines of a map.
type MapTally struct {
	Count int64 `json:"count"`
	// Links counts them by how they end, as in "z-/x+".
	Links map[string]int64 `json:"links"`
	// Missing has each value that some lines lack, and counts those by reason, as [flow.MapValue] does.
	Missing map[string]map[string]int64 `json:"missing"`
}

func tallyOf(m *flow.Map) *MapTally {
	t := &MapTally{Count: int64(m.Len()), Links: map[string]int64{}, Missing: map[string]map[string]int64{}}
	for _, link := range m.Links {
		t.Links[link.String()] += link.Count
	}
	for _, value := range m.Values {
		if value.Missing != nil {
			t.Missing[value.Name] = maps.Clone(value.Missing)
		}
	}
	return t
}

func (t *MapTally) describe(s *spell.Sheet) {
	lines := []string{spell.Counted(t.Count, "line")}
	for _, name := range slices.Sorted(maps.Keys(t.Missing)) {
		var total int64
		for _, count := range t.Missing[name] {
			total += count
		}
		lines = append(lines, fmt.Sprintf("%s without %s: %s", spell.Grouped(total), name, commonest(t.Missing[name])))
	}
	s.Add("map", lines...)
	s.Add("links", commonest(t.Links))
}

// commonest lists the largest counts, with their names.
func commonest(counts map[string]int64) string {
	const most = 8
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	var items []string
	for _, name := range names[:min(len(names), most)] {
		items = append(items, name+" "+spell.Grouped(counts[name]))
	}
	if len(names) > most {
		items = append(items, fmt.Sprintf("and %d more in -stats", len(names)-most))
	}
	return strings.Join(items, ", ")
}
