package scene

import (
	"fmt"
	"maps"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// This file has the colourings by category. A category has the same colour whichever others occur.

// A scheme gives each category of a kind its tone and its name.
type scheme struct {
	title  string
	colors []uint32
	// tone returns an index into colors, or one past their end for a category that has no colour of its own.
	tone  func(category int) int
	label func(category int) string
}

func itself(category int) int { return category }

// legend has a key for each category that occurs, in the order of their numbers. Those without a colour share grey.
func (s scheme) legend(present map[int]bool) Legend {
	legend := Legend{Ruler: Ruler{Title: s.title}, Palette: listed(s.colors)}
	legend.LightPalette = legend.Palette.forPaper()
	var rest []int
	for _, category := range slices.Sorted(maps.Keys(present)) {
		if tone := s.toneOf(category); tone != NoTone {
			legend.Keys = append(legend.Keys, Key{tone, s.label(category)})
		} else {
			rest = append(rest, category)
		}
	}
	if len(rest) == 1 {
		legend.Keys = append(legend.Keys, Key{NoTone, s.label(rest[0])})
	} else if len(rest) > 1 {
		legend.Keys = append(legend.Keys, Key{NoTone, fmt.Sprintf("%d more", len(rest))})
	}
	return legend
}

func (s scheme) toneOf(category int) Tone {
	if tone := s.tone(category); tone >= 0 && tone < len(s.colors) {
		return Tone(tone)
	}
	return NoTone
}

// colorHalves colours the backward (0) and the forward (1) half of each line by its category.
func (s *Sample) colorHalves(kind scheme, category func(line *Line, end int) int) Coloring {
	tones, present := make([]Tone, len(s.Points)), map[int]bool{}
	for l := range s.Lines {
		line := &s.Lines[l]
		own := tones[line.First:][:line.Count]
		for end, half := range [2][]Tone{own[:line.Backward], own[line.Backward:]} {
			if len(half) > 0 {
				present[category(line, end)] = true
				fill(half, kind.toneOf(category(line, end)))
			}
		}
	}
	return Coloring{kind.legend(present), tones}
}

func fill(tones []Tone, tone Tone) {
	for i := range tones {
		tones[i] = tone
	}
}

func (s *Sample) reasonScheme() scheme {
	return scheme{
		title: "stop", colors: slices.Concat(stopColors, meshColors),
		tone: func(reason int) int {
			if reason >= int(firstSurface) {
				return len(stopColors) + reason - int(firstSurface)
			}
			return reason - int(flow.StopSteps)
		},
		label: func(reason int) string { return s.ReasonName(Reason(reason)) },
	}
}

func (s *Sample) colorByStop() Coloring {
	return s.colorHalves(s.reasonScheme(), func(line *Line, end int) int { return int(line.Reasons[end]) })
}

func (s *Sample) colorByFace() Coloring {
	faces := scheme{
		title: "face", colors: distinct,
		tone: func(face int) int { return face - int(flow.FaceXMin) },
		label: func(face int) string {
			if flow.Face(face) == flow.NoFace {
				return "none"
			}
			return flow.Face(face).String()
		},
	}
	return s.colorHalves(faces, func(line *Line, end int) int { return int(line.Faces[end]) })
}

func (s *Sample) colorBySource() Coloring {
	sources := scheme{title: "source", colors: distinct, tone: itself, label: s.SourceName}
	return s.colorHalves(sources, func(line *Line, _ int) int { return int(line.Source) })
}

// colorByWay tells the crossings to the higher side from those to the lower.
func colorByWay(marks []float32) Coloring {
	const down, up = 0, 1
	ways := scheme{
		title: flow.CrossingAttribute, colors: distinct, tone: itself,
		label: func(way int) string { return [...]string{down: "−1", up: "1"}[way] },
	}
	coloring := Coloring{ways.legend(map[int]bool{down: true, up: true}), make([]Tone, len(marks))}
	slices.Reverse(coloring.Keys)
	for i, mark := range marks {
		if mark > 0 {
			coloring.Tones[i] = up
		}
	}
	return coloring
}

// colorBySeed gives each line a colour of the wheel, far from those of the lines before and after it.
func (s *Sample) colorBySeed() Coloring {
	const goldenTurn = 97 // of 255 tones
	palette, tones := ramp(wheel), make([]Tone, len(s.Points))
	for _, line := range s.Lines {
		fill(tones[line.First:][:line.Count], Tone(uint64(line.ID)%uint64(NoTone)*goldenTurn%uint64(NoTone)))
	}
	return Coloring{Legend{Ruler: Ruler{Title: "by seed"}, Palette: palette, LightPalette: palette.forPaper()}, tones}
}
