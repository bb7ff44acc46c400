package shard

import (
	"regexp"

	"github.com/flowtrace/flowtrace/internal/system/spell"
)

var figures = regexp.MustCompile(`[0-9][-+.0-9e]*`)

// Warnings returns those of all the shards, as a single run would give them.
// One that repeats another shard's with other figures is left out, or a thousand shards would give a thousand.
func (s *Set) Warnings() (warnings []string) {
	type said struct{ shard, index int }
	earlier := map[string]said{}
	var counts []int64
	for shard, f := range s.files {
		for _, text := range f.Warnings {
			warning, lines := spell.CutLines(text)
			form := figures.ReplaceAllString(warning, "0")
			if first, ok := earlier[form]; ok && first.shard != shard {
				counts[first.index] += lines
				continue
			}
			earlier[form] = said{shard, len(warnings)}
			warnings, counts = append(warnings, warning), append(counts, lines)
		}
	}
	for i, lines := range counts {
		if lines > 0 {
			warnings[i] = spell.WithLines(warnings[i], lines)
		}
	}
	return warnings
}
