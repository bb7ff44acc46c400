package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Group is an errgroup that takes a panic to the goroutine which waits. There a host, such as an interpreter,
// can recover from it, where it would otherwise end the process.
type Group struct {
	*errgroup.Group
	fault atomic.Value
}

// NewGroup returns a group, and a context that ends with its first error.
func NewGroup(ctx context.Context) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return &Group{Group: group}, ctx
}

// Go starts work on a goroutine.
func (g *Group) Go(work func() error) {
	g.Group.Go(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				g.fault.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				err = errors.New("a goroutine has panicked")
			}
		}()
		return work()
	})
}

// Wait returns the first error, once all work has ended.
func (g *Group) Wait() error {
	err := g.Group.Wait()
	if fault := g.fault.Load(); fault != nil {
		panic(fault)
	}
	return err
}
