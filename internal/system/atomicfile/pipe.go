package atomicfile

import (
	"errors"
	"runtime"
	"syscall"
)

// IsClosedPipe reports whether a write failed only because the reader of a pipe has left.
func IsClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // as Windows numbers them
	onWindows := runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
	return errors.Is(err, syscall.EPIPE) || onWindows
}
