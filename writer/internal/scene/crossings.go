package scene

import (
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// This file has the part of a Sampler that gathers the crossings of a section.

// ampleDots is the mean number of dots in a line above which dots are dropped rather than lines.
const ampleDots = 1000

// IsSection reports whether the points are the crossings of a section.
func (s *Sample) IsSection() bool { return s.cut != nil }

// addCrossings counts the crossings of a line, and keeps those that are to be drawn.
func (s *Sampler) addCrossings(batch *flow.Lines, line int, rank uint64) {
	sample, marks := &s.sample, batch.Values[column.CrossingIndex(batch.Schema)]
	kept := s.newLine(batch, line, rank)
	sample.reserve(batch.Count(line)/sample.stride, s.limits.Points)
	for i := range batch.Count(line) {
		if marks.At(int(batch.Offsets[line])+i) == 0 {
			continue
		}
		// Every second crossing would miss one of a pair of islands, so the choice is random.
		if sample.crossings++; rank <= s.maxRank && splitMix(^uint64(sample.crossings))%uint64(sample.stride) == 0 {
			s.addPoint(&kept, batch, line, i, false)
		}
	}
	if kept.Count = len(sample.Points) - kept.First; kept.Count > 0 {
		sample.Lines = append(sample.Lines, kept)
	}
	for len(sample.Points) > s.limits.Points || s.limits.Lines > 0 && len(sample.Lines) > s.limits.Lines {
		ample := min(ampleDots, s.limits.Points/2) * len(sample.Lines)
		if len(sample.Points) > max(s.limits.Points, ample) {
			s.halveDots()
		} else {
			s.dropLines()
		}
	}
}

// halveDots keeps a random half of the dots.
func (s *Sampler) halveDots() {
	sample, count := &s.sample, 0
	sample.stride *= 2
	for l := range sample.Lines {
		line, first, backward := &sample.Lines[l], count, 0
		for i := range line.Count {
			if splitMix(line.Rank+uint64(i)*uint64(sample.stride)+uint64(sample.stride/2))&1 == 0 {
				sample.move(count, line.First+i)
				if count++; i < line.Backward {
					backward++
				}
			}
		}
		line.First, line.Count, line.Backward = first, count-first, backward
	}
	sample.truncate(count)
}

// sectionCaption says what the dots are.
func (s *Sample) sectionCaption() string {
	caption := fmt.Sprintf("%s of %v by %s",
		spell.Counted(s.crossings, "crossing"), s.cut, spell.Counted(s.total, "line"))
	if s.Thinned() {
		caption = "Thinned to " + spell.Grouped(int64(len(s.Points))) + " of " + caption
	}
	return caption
}
