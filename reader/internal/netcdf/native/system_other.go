//go:build !((linux && (amd64 || arm64 || ppc64le)) || darwin || windows)

package native

import (
	"errors"
	"time"
)

// No library can be loaded on these systems, so all that follows openLibrary is never reached.

func libraryNames() []string { return nil }

func openLibrary(string) (uintptr, error) { return 0, errors.ErrUnsupported }

func hdf5Handle(uintptr) uintptr { return 0 }

func findSymbol(uintptr, string) uintptr { return 0 }

func register(any, uintptr) {}

func newCallback(any) uintptr { return 0 }

func processorTime() time.Duration { return 0 }
