//go:build cgo && unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/internal/inforecord"
	"github.com/flowtrace/flowtrace/internal/keywords"
	"github.com/flowtrace/flowtrace/job"
)

// An event is one answer of flowtrace_next. Its keys are promised.
type event struct {
	Event string `json:"event"`
	// Text and Usage belong to an error, and Text to a warning.
	Text  string `json:"text,omitzero"`
	Usage bool   `json:"usage,omitzero"`
	// Done is the part of the work that is, for progress.
	Done *float64 `json:"done,omitzero"`
	*reading

	Field   int64              `json:"field,omitzero"`
	Info    *inforecord.Record `json:"info,omitzero"`
	Report  *job.Report        `json:"report,omitzero"`
	Result  *result            `json:"result,omitzero"`
	Density *result            `json:"density,omitzero"`
	Version string             `json:"version,omitzero"`
}

// discard frees what the caller would have owned, had the event reached it.
func (e event) discard() {
	for _, r := range []*result{e.Result, e.Density} {
		if r != nil {
			r.free()
		}
	}
	closeHandle(e.Field, 0)
}

// A call is one request under way.
type call struct {
	ctx    context.Context
	cancel context.CancelFunc
	events chan event
	// last has the event with which the work has ended, until that is taken. ended says that it has been.
	last     chan event
	ended    atomic.Bool
	progress atomic.Uint64

	mutex sync.Mutex // of the caller's side, below
	// asked is the reading that the caller has been asked for, and pinned holds the text that it was given.
	asked  *reading
	pinned runtime.Pinner
}

type callKey struct{}

func start(text string) int64 {
	c := &call{events: make(chan event), last: make(chan event, 1)}
	c.ctx, c.cancel = context.WithCancel(context.WithValue(context.Background(), callKey{}, c))
	go func() {
		done, err := c.work(text)
		if done.Event = "done"; err != nil {
			done.discard()
			done = event{Event: "error", Text: keywords.Rewrite(err.Error()), Usage: errors.Is(err, job.ErrUsage)}
		}
		c.last <- done
	}()
	return newHandle(c)
}

func (c *call) work(text string) (_ event, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("flowtrace has a fault; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	r, err := parseRequest(text)
	if err != nil {
		return event{}, err
	}
	return requests[r.Do].serve(c, r)
}

// send waits until the caller has taken an event, or the job is to end.
func (c *call) send(ctx context.Context, e event) error {
	select {
	case c.events <- e:
		return nil
	case <-ctx.Done():
		e.discard()
		return ctx.Err()
	}
}

func (c *call) warn(ctx context.Context, text string) {
	_ = c.send(ctx, event{Event: "warning", Text: keywords.Rewrite(text)})
}

// next returns an event as a string of C's, or nil once the call is being closed.
func (c *call) next(patience time.Duration) *byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ctx.Err() != nil {
		return nil
	}
	c.settle(nil)
	e := c.await(patience)
	text, err := json.Marshal(e)
	if c.asked = e.reading; err != nil {
		e.discard()
		text, _ = json.Marshal(event{Event: "error", Text: err.Error()})
	}
	text = append(text, 0)
	c.pinned.Pin(&text[0])
	return &text[0]
}

func (c *call) await(patience time.Duration) event {
	if c.ended.Load() {
		return event{Event: "error", Text: "the call has ended", Usage: true}
	}
	select {
	case e := <-c.events:
		return e
	case e := <-c.last:
		c.ended.Store(true)
		return e
	case <-time.After(patience):
		return event{Event: "progress", Done: new(math.Float64frombits(c.progress.Load()))}
	}
}

// settle is the end of the caller's use of the last event.
func (c *call) settle(outcome error) {
	if c.pinned.Unpin(); c.asked != nil {
		c.asked.outcome <- outcome
		c.asked = nil
	}
}

// Close ends the work, and waits for it.
func (c *call) Close() error {
	c.cancel()
	c.mutex.Lock()
	c.settle(context.Canceled)
	c.mutex.Unlock()
	if !c.ended.Swap(true) {
		(<-c.last).discard()
	}
	return nil
}
