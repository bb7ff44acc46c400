//go:build cgo && unix

package main

import (
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// A closable is what a handle stands for.
type closable struct {
	io.Closer
	closing sync.Once
	closed  chan struct{}
}

var (
	handles    sync.Map
	lastHandle atomic.Int64
)

func newHandle(value io.Closer) int64 {
	handle := lastHandle.Add(1)
	handles.Store(handle, &closable{Closer: value, closed: make(chan struct{})})
	return handle
}

func lookUp[T io.Closer](handle int64) (value T, ok bool) {
	if entry, found := handles.Load(handle); found {
		value, ok = entry.(*closable).Closer.(T)
	}
	return value, ok
}

// closeHandle reports whether it was done in time.
func closeHandle(handle int64, patience time.Duration) bool {
	found, ok := handles.Load(handle)
	if !ok {
		return true
	}
	entry := found.(*closable)
	finish := func() {
		_ = entry.Close() // nothing that is closed here has anything left to save
		handles.Delete(handle)
		close(entry.closed)
	}
	entry.closing.Do(func() {
		if c, isCall := entry.Closer.(*call); isCall && c.ended.Load() {
			finish() // which spares a small call the waking of two threads
		} else {
			go finish()
		}
	})
	select {
	case <-entry.closed:
	case <-time.After(patience):
	}
	_, open := handles.Load(handle)
	return !open
}
