// Package kernels is the arithmetic of a step, as far as a user of the library needs it.
//
// [Reference] is RK4 and RK45 in float64, for streamlines and pathlines, written to be read. It shares no arithmetic
// with the tracer, so after the same steps the distance between their end points is the tracer's rounding error.
// [Paths] names the ways in which this processor can trace.
//
// The tuned float32 arithmetic is not exported, since tuning changes it. It lives in internal/step (Go, from which
// the CUDA is generated), trace/internal/simd (vector assembly) and trace/internal/gpu (the launches).
// All give the same bits.
package kernels
