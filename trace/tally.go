package trace

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A tally counts lines for the Summary. Goroutines keep their own, and merge them into the call's.
type tally struct {
	mutex         sync.Mutex
	steps, points int64
	ends          map[fate]int64
	flux          map[fate]float64
	outlets       []Outlet
	// outside is the box of the seeds that lie outside, if anyOutside.
	outside    [3]r1.Interval
	anyOutside bool

	// recent counts the ends of one source by their stop, which spares the map a lookup for each.
	recent       [flow.StopSurface]int64
	recentSource int
}

type fate struct {
	source  int
	stop    flow.Stop
	surface int
}

func fateOf(source int, end flow.End) fate {
	if end.Stop == flow.StopSurface {
		return fate{source, end.Stop, int(end.Surface)}
	}
	return fate{source, end.Stop, -1}
}

func (t *tally) add(key fate, count int64) {
	if t.ends == nil {
		t.ends = map[fate]int64{}
	}
	t.ends[key] += count
}

func (t *tally) flush() {
	for stop, count := range t.recent {
		if count > 0 && flow.Stop(stop) != flow.NotTraced {
			t.add(fate{t.recentSource, flow.Stop(stop), -1}, count)
		}
	}
	clear(t.recent[:])
}

func (t *tally) addEnds(source int, ends *[2]flow.End) {
	if source != t.recentSource {
		t.flush()
		t.recentSource = source
	}
	for i := range ends {
		end := &ends[i]
		t.steps += int64(end.Steps)
		if int(end.Stop) < len(t.recent) {
			t.recent[end.Stop]++
		} else {
			t.add(fateOf(source, *end), 1)
		}
	}
}

func (t *tally) addOutside(seed step.Point) {
	for a, x := range seed {
		if !t.anyOutside {
			t.outside[a] = r1.EmptyInterval()
		}
		t.outside[a] = t.outside[a].AddPoint(x)
	}
	t.anyOutside = true
}

func (t *tally) merge(part *tally) {
	part.flush()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.steps += part.steps
	for key, count := range part.ends {
		t.add(key, count)
	}
	if box := part.outside; part.anyOutside {
		t.addOutside(step.Point{box[0].Lo, box[1].Lo, box[2].Lo})
		t.addOutside(step.Point{box[0].Hi, box[1].Hi, box[2].Hi})
	}
}

// addBatch counts a batch's points, and sums its weights in seed order, so that the sums do not depend on the threads.
func (t *tally) addBatch(lines *flow.Lines) {
	t.points += lines.Offsets[lines.Len()]
	if t.flux == nil {
		t.flux = map[fate]float64{}
	}
	for i, weight := range lines.Weights {
		for _, end := range lines.Ends[i] {
			t.flux[fateOf(int(lines.Sources[i]), end)] += weight
		}
	}
	t.outlets = addOutlets(t.outlets, lines)
}

// fill writes the counts into a summary. A source without weights has a flux of NaN.
func (t *tally) fill(summary *Summary) {
	summary.Steps, summary.Points, summary.Outside = t.steps, t.points, t.outside
	summary.Stops, summary.Fates, summary.Outlets = map[flow.Stop]int64{}, nil, t.outlets
	for _, key := range slices.SortedFunc(maps.Keys(t.ends), func(a, b fate) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.stop, b.stop), cmp.Compare(a.surface, b.surface))
	}) {
		flux, weighted := t.flux[key]
		if !weighted {
			flux = math.NaN()
		}
		summary.Stops[key.stop] += t.ends[key]
		summary.Fates = append(summary.Fates,
			Fate{Source: key.source, Stop: key.stop, Surface: key.surface, Ends: t.ends[key], Flux: flux})
	}
}

// Add counts a batch of lines as Trace counts those that it delivers. It is for lines that come from elsewhere, such
// as shards, and starts from the zero Summary. It sets Schema, Seeds, Steps, Points, Stops, Fates and Outlets.
func (s *Summary) Add(lines *flow.Lines) {
	t := tally{steps: s.Steps, points: s.Points, outside: s.Outside, flux: map[fate]float64{}, outlets: s.Outlets}
	for _, earlier := range s.Fates {
		key := fate{earlier.Source, earlier.Stop, earlier.Surface}
		t.add(key, earlier.Ends)
		t.flux[key] = earlier.Flux
	}
	for i := range lines.Ends {
		t.addEnds(int(lines.Sources[i]), &lines.Ends[i])
	}
	t.flush()
	t.addBatch(lines)
	t.fill(s)
	s.Schema = lines.Schema
	s.Seeds += int64(lines.Len())
}
