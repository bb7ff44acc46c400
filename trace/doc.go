// Package trace follows seeds through a vector field, on the CPU or on a CUDA GPU.
//
// A [Tracer] is made from a [flow.Source]: a file from package reader, a [flow.Field] in memory, or
// an analytic field. It loads what a call needs and keeps it, on the GPU too, until it is closed.
// [Tracer.Trace] takes [Seeds] and [Options], and streams [flow.Lines] to a function in bounded batches.
//
// Every seed gets a line, in seed order, with a reason for each end. The result is the same, bit for bit,
// on every back end and for any number of threads, memory cap and sharding; how it is cut into batches is not.
// By default a sample of the seeds is traced a second time in plain Go, and any difference is a [MismatchError].
//
// A plain go build gives the CPU back end. The GPU needs the build tag cuda and a CUDA toolkit;
// see docs/library.md.
//
// Structs in this package may gain fields, so write their literals with field names.
package trace
