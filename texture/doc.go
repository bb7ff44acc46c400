// Package texture holds a field as a CUDA 3D array, for programs that run kernels of their own on it.
// Tracing does not need it: a tracer keeps its own textures, and makes them in the same way.
//
// A texel is a [flow.Node], as four float32. The GPU reads every upload back through the texture and sums it,
// and an upload whose sum differs from the host's is an error.
// The program must be built with the tag cuda; without it, [New] returns an error that says so.
package texture
