// Package engine runs batches of lines through package step: the interface that the CPU and the GPU share,
// the CPU's side of it, and the check that compares any engine with plain Go.
package engine
