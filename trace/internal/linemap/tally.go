package linemap

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A place is what a link tells of one end.
type place struct {
	stop    flow.Stop
	face    flow.Face
	surface uint16
}

// A link has the backward place in its upper half. As one number, it is compared at once.
type link uint64

func linkOf(ends *[2]flow.End) link {
	half := func(end *flow.End) link { return link(end.Stop) | link(end.Face)<<8 | link(end.Surface)<<16 }
	return half(&ends[0])<<32 | half(&ends[1])
}

func (l link) places() []place {
	half := func(l link) place { return place{flow.Stop(l), flow.Face(l >> 8), uint16(l >> 16)} }
	return []place{half(l >> 32), half(l)}
}

func (p place) name(meshes []*flow.Mesh) string {
	var name string
	switch p.stop {
	case flow.StopBoundary:
		name = p.face.String()
	case flow.StopSurface:
		name = meshes[p.surface].Name
	}
	return cmp.Or(name, p.stop.String())
}

type stopCounts [math.MaxUint8 + 1]int64

// blame returns the reason why a line may lack a value, or flow.NotTraced if it has ended well.
// Limits come first among the stops, so one is blamed only where lifting it could help.
func blame(ends *[2]flow.End) (stop flow.Stop) {
	for i := range ends {
		if own := ends[i].Stop; own != flow.StopBoundary && own != flow.StopSurface {
			stop = max(stop, own)
		}
	}
	return stop
}

// A tally counts links and missing values for several goroutines.
// It numbers the links as they happen to come, until finish puts them in order.
type tally struct {
	mutex  sync.Mutex
	codes  map[link]int32
	counts []int64
	// missing goes by the column.
	missing map[int]map[string]int64
}

func (t *tally) code(key link) int32 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	code, known := t.codes[key]
	if !known {
		if t.codes == nil {
			t.codes = map[link]int32{}
		}
		code = int32(len(t.counts))
		t.codes[key], t.counts = code, append(t.counts, 0)
	}
	return code
}

func (t *tally) addMissing(column int, counts *stopCounts) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for stop, count := range counts {
		if count == 0 {
			continue
		}
		if t.missing == nil {
			t.missing = map[int]map[string]int64{}
		}
		if t.missing[column] == nil {
			t.missing[column] = map[string]int64{}
		}
		reason := flow.Stop(stop).String()
		if flow.Stop(stop) == flow.NotTraced {
			reason = "other"
		}
		t.missing[column][reason] += count
	}
}

func (b *Builder) storeLinks(in *batch, from, to int) error {
	type met struct {
		link  link
		code  int32
		count int64
	}
	// Neighbours mostly share their link, and a task meets only a few.
	var seen []met
	last := 0
	for line := from; line < to; line++ {
		if key := linkOf(&in.Ends[line]); seen == nil || seen[last].link != key {
			if last = slices.IndexFunc(seen, func(m met) bool { return m.link == key }); last < 0 {
				if slices.ContainsFunc(key.places(), func(p place) bool {
					return p.stop == flow.StopSurface && int(p.surface) >= len(in.Schema.Meshes)
				}) {
					return errors.New("a line ends on a mesh that its schema lacks")
				}
				last, seen = len(seen), append(seen, met{link: key, code: b.tally.code(key)})
			}
		}
		if seen[last].count++; b.codes != nil {
			b.codes[b.added+line] = seen[last].code
		}
	}
	b.tally.mutex.Lock()
	defer b.tally.mutex.Unlock()
	for _, m := range seen {
		b.tally.counts[m.code] += m.count
	}
	return nil
}

// finish gives the map its counts, and numbers the links in the order of their spellings.
func (b *Builder) finish(meshes []*flow.Mesh) {
	m, named := &b.result, make([]flow.Link, len(b.tally.counts))
	for key, code := range b.tally.codes {
		places := key.places()
		named[code] = flow.Link{Backward: places[0].name(meshes), Forward: places[1].name(meshes)}
	}
	order := func(a, b flow.Link) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.Backward, b.Backward))
	}
	m.Links = slices.Compact(slices.SortedFunc(slices.Values(named), order))
	final := make([]int32, len(named))
	for code, link := range named {
		i, _ := slices.BinarySearchFunc(m.Links, link, order)
		final[code] = int32(i)
		m.Links[i].Count += b.tally.counts[code]
	}
	parallel.Each(b.plan.Threads, len(b.codes), 16*linesPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			b.codes[i] = final[b.codes[i]]
		}
	})
	for column, missing := range b.tally.missing {
		m.Values[column].Missing = missing
	}
}
