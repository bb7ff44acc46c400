//go:build !cuda

package cuda

import "fmt"

// Built reports whether the program has GPU support.
const Built = false

var errNotBuilt = fmt.Errorf(
	`%w: this program was built without GPU support; build it with "make cuda", on Linux with a CUDA 12 or 13 toolkit`,
	ErrUnavailable)

// Names returns the name of each GPU.
func Names() ([]string, error) { return nil, errNotBuilt }

// Open starts the GPU with this number.
func Open(int) (Device, error) { return nil, errNotBuilt }
