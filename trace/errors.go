package trace

import (
	"errors"
	"fmt"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

var (
	// ErrOption is matched, with errors.Is, by errors in a Config, in Options or in Seeds that no field could satisfy.
	ErrOption = badoption.Err
	// ErrNoGPU is matched by the error of a call that needs a GPU and finds none. The error says what is missing.
	ErrNoGPU = cuda.ErrUnavailable
	// ErrClosed is returned by a Tracer that has been closed.
	ErrClosed = errors.New("the tracer is closed")

	errNotMade = errors.New("the tracer is nil, or did not come from trace.New")
)

// A MismatchError says that a back end and the plain Go tracer disagreed. No line of that call can be trusted.
type MismatchError struct {
	// ID is the id of the seed.
	ID int64
	// Step is the first step at which a difference was seen, negative on the way backward.
	// Where only ends are compared, it is the last step that both took.
	Step int
	// Detail shows the two results.
	Detail string
}

func (e *MismatchError) Error() string {
	if e == nil {
		return "<nil>"
	}
	return fmt.Sprintf("the check disagrees at seed %d, step %d: %s", e.ID, e.Step, e.Detail)
}
