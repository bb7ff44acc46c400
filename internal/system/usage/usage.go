// Package usage marks errors in what was asked for, as against errors in the input or the machine.
package usage

import (
	"errors"
	"fmt"
)

// Err is matched, with errors.Is, by every error that this package marks.
var Err = errors.New("bad usage")

type marked struct{ error }

func (marked) Is(target error) bool { return target == Err }
func (m marked) Unwrap() error      { return m.error }

// Mark returns an error with the text of err, which matches both err and Err.
func Mark(err error) error { return marked{err} }

// Errorf is fmt.Errorf and Mark.
func Errorf(format string, args ...any) error { return Mark(fmt.Errorf(format, args...)) }

// BadValue marks err as the reason why a flag cannot have this value.
func BadValue(flag, text string, err error) error { return Errorf("-%s %s: %w", flag, text, err) }

// NoValue says that a flag lacks its value, which has this form.
func NoValue(flag, form string) error { return Errorf("-%s needs a value: -%[1]s %s", flag, form) }
