package dataset

import (
	"errors"
	"fmt"
)

// Unsupported returns an error that matches errors.ErrUnsupported, for input that is valid but is not read.
// The message should name the file and what was found, and say "not supported".
func Unsupported(format string, args ...any) error {
	return unsupported{fmt.Errorf(format, args...)}
}

type unsupported struct{ error }

func (u unsupported) Unwrap() []error { return []error{u.error, errors.ErrUnsupported} }

// At returns an error at a byte offset of a file. The format may wrap with %w.
func At(path string, offset int64, format string, args ...any) error {
	return fmt.Errorf("%s: at byte %d: %w", path, offset, fmt.Errorf(format, args...))
}

// AtLine returns an error at a line of a file. The format may wrap with %w.
func AtLine(path string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", path, line, fmt.Errorf(format, args...))
}
