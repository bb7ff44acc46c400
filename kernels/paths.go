package kernels

import "github.com/flowtrace/flowtrace/internal/system/processor"

// Paths returns the names of the ways in which this processor can trace, from the plainest, "go",
// to the one that is used.
func Paths() []string { return processor.Paths() }
