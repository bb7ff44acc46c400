package badoption

import (
	"errors"
	"fmt"
)

// Err is trace.ErrOption.
var Err = errors.New("bad option")

type badOption struct{ error }

func (badOption) Is(target error) bool { return target == Err }

// Errorf is fmt.Errorf for an error that matches Err.
func Errorf(format string, args ...any) error { return badOption{fmt.Errorf(format, args...)} }
