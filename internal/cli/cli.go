package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/job"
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

// heapSlack is what Go's heap may take beyond -memory. The program's own pages take most of the other 32 MB allowed.
const heapSlack = 32 << 20

// limitHeap keeps garbage from adding to what the tracer holds. A lower GOMEMLIMIT stays.
func limitHeap(memory string) {
	if memory == "" {
		return
	}
	if bytes, err := parse.Bytes(memory); err == nil { // the job refuses the others
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), bytes+heapSlack))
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
	case atomicfile.IsClosedPipe(err):
		return statusDone
	case mismatch:
		out.fail(err.Error() + "\nNo result of this run can be trusted, and no output file was kept.")
		return statusMismatch
	case errors.Is(err, job.ErrUsage) || errors.Is(err, trace.ErrOption) || errors.Is(err, writer.ErrUnknownFormat):
		out.fail(err.Error())
		return statusUsage
	}
	out.fail(err.Error())
	return statusFailed
}
