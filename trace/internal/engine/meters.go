package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Timer adds up time from any goroutine.
type Timer struct {
	total atomic.Int64
	busy  *union
}

// Add adds a duration that has just ended.
func (t *Timer) Add(duration time.Duration) {
	if t.total.Add(int64(duration)); t.busy != nil {
		t.busy.add(duration)
	}
}

// Since adds the time since start, as in: defer timer.Since(time.Now()).
func (t *Timer) Since(start time.Time) { t.Add(time.Since(start)) }

// Total returns the sum.
func (t *Timer) Total() time.Duration { return time.Duration(t.total.Load()) }

// A union measures the time that spans cover together.
type union struct {
	mutex sync.Mutex
	begun time.Time
	// spans are apart and in order. They count from begun.
	spans   [][2]time.Duration
	covered time.Duration
}

func (u *union) add(duration time.Duration) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	end := time.Since(u.begun)
	start := max(end-duration, 0)
	for last := len(u.spans) - 1; last >= 0 && u.spans[last][1] >= start; last-- {
		start, u.covered = min(start, u.spans[last][0]), u.covered-(u.spans[last][1]-u.spans[last][0])
		u.spans = u.spans[:last]
	}
	u.spans, u.covered = append(u.spans, [2]time.Duration{start, end}), u.covered+end-start
}

// Meters collect what one call spends.
type Meters struct {
	Start, Load, Prepare, Upload, Trace, Sort, Download, Assemble, Check, Deliver Timer

	Bricks, BytesLoaded, BytesUp, BytesDown atomic.Int64
	// Finished counts lines as they end, for progress. Those that are traced again for their points count twice.
	Finished atomic.Int64
	// CheckedInPart says that some line has run past its stretch.
	CheckedInPart atomic.Bool

	busy union
}

// Join starts to measure Busy.
func (m *Meters) Join() {
	m.busy.begun = time.Now()
	for _, timer := range []*Timer{
		&m.Start, &m.Load, &m.Prepare, &m.Upload, &m.Trace, &m.Download, &m.Assemble, &m.Check, &m.Deliver,
	} {
		timer.busy = &m.busy
	}
}

// Busy returns the time since Join in which any timer ran.
func (m *Meters) Busy() time.Duration {
	m.busy.mutex.Lock()
	defer m.busy.mutex.Unlock()
	return m.busy.covered
}
