package trace

import (
	"fmt"

	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A Backend is where lines are traced.
type Backend uint8

// The back ends.
const (
	// Auto takes the GPU where there is one and the job repays its start-up, and the CPU otherwise.
	Auto Backend = iota
	CPU
	CUDA
)

// String returns "auto", "cpu" or "cuda".
func (b Backend) String() string {
	if b > CUDA {
		return fmt.Sprintf("Backend(%d)", uint8(b))
	}
	return [...]string{"auto", "cpu", "cuda"}[b]
}

// MarshalText returns what String does.
func (b Backend) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads "auto", "cpu" or "cuda", so that a Backend can be a flag or a value in a file.
func (b *Backend) UnmarshalText(text []byte) error {
	if b == nil {
		return badoption.Errorf("a nil *Backend cannot be set")
	}
	for known := range CUDA + 1 {
		if known.String() == string(text) {
			*b = known
			return nil
		}
	}
	return badoption.Errorf("there is no back end %q; the choices are auto, cpu and cuda", text)
}

// A Config says what a Tracer may use. None of it changes a result. The zero value works.
type Config struct {
	// Backend is where to trace.
	Backend Backend
	// Device is the number of the GPU, among those that CUDA shows.
	Device int
	// Threads is the number of goroutines that trace on the CPU. Zero means one for each processor.
	Threads int
	// Memory caps the bytes that the field and the buffers of one call take, on the host and on the GPU each.
	// A field that does not fit is cut into bricks. Zero means what is free, within a control group's limit.
	Memory int64
	// TempDir is where whole lines wait while bricks or snapshots pass through memory. Empty means os.TempDir.
	TempDir string
}

func (c Config) validate() error {
	switch {
	case c.Backend > CUDA:
		return badoption.Errorf("there is no %v", c.Backend)
	case c.Device < 0 || c.Threads < 0 || c.Memory < 0:
		return badoption.Errorf("the device, the threads and the memory cannot be negative")
	}
	return nil
}
