package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// The exit statuses.
const (
	statusDone        = 0
	statusFailed      = 1
	statusUsage       = 2
	statusMismatch    = 3
	statusInterrupted = 130
)

// grace is how long interrupted work has to clear up. Work that is stuck in a system call is then left behind.
const grace = 500 * time.Millisecond

// Main runs the command with these arguments, which do not include the program's name, and returns the exit status.
func Main(args []string) int {
	delayFirstCollection()
	return mainWithin(context.Background(), args)
}

// delayFirstCollection lets the heap reach 32 MB, not 4, before it is first collected, so that a small job never is.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

func mainWithin(ctx context.Context, args []string) int {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not take the other outputs with it
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	status := make(chan int, 1)
	go func() {
		out := newConsole()
		status <- conclude(ctx, out, dispatch(ctx, out, args))
	}()
	select {
	case code := <-status:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-status:
		return code
	case <-time.After(grace):
		return statusInterrupted
	}
}

// conclude tells of err, and returns the exit status that goes with it.
func conclude(ctx context.Context, out *console, err error) int {
	_, mismatch := errors.AsType[*trace.MismatchError](err)
	switch {
	case err == nil:
		return statusDone
	case ctx.Err() != nil:
		out.fail("interrupted")
		return statusInterrupted
	case isClosedPipe(err):
		return statusDone
	case mismatch:
		out.fail(err.Error() + "\nNo result of this run can be trusted, and no output file was kept.")
		return statusMismatch
	case errors.Is(err, errUsage) || errors.Is(err, trace.ErrOption) || errors.Is(err, writer.ErrUnknownFormat):
		out.fail(err.Error())
		return statusUsage
	}
	out.fail(err.Error())
	return statusFailed
}

var errUsage = errors.New("bad usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == errUsage }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // as Windows numbers them
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// await returns the result of read, or the error of ctx as soon as that ends: a read from a terminal
// or a FIFO cannot be interrupted.
func await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
