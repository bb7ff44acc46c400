package writer

import (
	"context"
	"errors"
	"io"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
)

// An Output is a file in the making: a [*File], a [*ScalarFile] or a [*MapFile].
type Output interface {
	// Commit completes the file and puts it in place.
	Commit() error
	// Close discards the file, unless it was committed.
	Close() error

	complete() error
	base() *output
}

// Commit completes all the outputs, and only then puts them in place, so that a full disk
// leaves every older file as it was. It closes them all, whatever happens.
func Commit[T Output](outputs ...T) error {
	for _, o := range outputs {
		if any(o) != nil {
			defer o.Close()
		}
	}
	for _, o := range outputs {
		if any(o) == nil {
			return errNotCreated
		}
		if err := o.base().do(o.complete); err != nil {
			return err
		}
		if err := o.base().do(o.base().finish); err != nil {
			return err
		}
	}
	for _, o := range outputs {
		if file := o.base().file; file != nil {
			if err := file.Commit(); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	errClosed     = errors.New("the output is already closed")
	errNotCreated = errors.New("the output is nil, or did not come from a function of package writer")
)

// output is what files of every kind have in common.
type output struct {
	ctx  context.Context
	w    io.Writer
	file *atomicfile.File // nil when w is the caller's
	err  error            // the first failure, after which nothing can be committed
}

func createOutput(ctx context.Context, path string) (output, error) {
	file, err := atomicfile.Create(ctx, path)
	return output{ctx: ctx, w: file, file: file}, err
}

func (o *output) base() *output { return o }

// do runs a step of the writing, unless an earlier one failed.
func (o *output) do(step func() error) error {
	if o.ctx == nil {
		return errNotCreated
	}
	if o.err == nil {
		o.err = o.ctx.Err()
	}
	if o.err == nil {
		o.err = step()
		if o.err != nil && o.ctx.Err() != nil {
			o.err = o.ctx.Err() // it is the cause
		}
	}
	return o.err
}

func (o *output) finish() error {
	if o.file == nil {
		return nil
	}
	return o.file.Finish()
}

func (o *output) close() error {
	o.err = errClosed
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}
