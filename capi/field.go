//go:build cgo && unix

package main

import (
	"context"
	"runtime/debug"

	"github.com/flowtrace/flowtrace/job"
)

// An openField is what the handle of a field stands for.
type openField struct {
	*job.Field
	// device is the GPU that takes results, unless a job names another.
	device int
	// lifetime ends first, which frees the jobs that wait for their callers to take an event.
	lifetime context.Context
	end      context.CancelFunc
}

func newOpenField(field *job.Field, device int) openField {
	lifetime, end := context.WithCancel(context.Background())
	return openField{field, device, lifetime, end}
}

// leastReturned is the size of a field whose memory is worth a collection: Go would wait until it needs more itself,
// while the caller's own allocations go short.
const leastReturned = 1 << 20

// Close also gives a large field's memory back to the system.
func (f openField) Close() error {
	f.end()
	err := f.Field.Close()
	if f.Info().Grid.Box().Len() >= leastReturned {
		debug.FreeOSMemory()
	}
	return err
}
