// Package kernels holds the GPU's code, and a reference against which all tracing is measured.
//
// trace.cu has the kernels that trace, in the field that package texture has uploaded. support.cu sorts lines between
// their passes, checksum.cu verifies an upload, and gather.cu reads arrays that are on the GPU already.
// The arithmetic of tracing is step.cuh, which is generated from the Go in internal/step, and is not exported, since
// tuning changes it. [PTX] returns them compiled.
//
// [Reference] is RK4 and RK45 in float64, for streamlines and pathlines, written to be read. It shares no arithmetic
// with the tracer, so after the same steps the distance between their end points is the tracer's rounding error.
// [Paths] names the ways in which this processor can trace.
//
// Structs in this package may gain fields, so write their literals with field names.
package kernels
