// Package texture holds a field as a CUDA 3D array. Every field that a tracer takes to a GPU goes through it,
// and so can one for kernels of your own.
//
// A texel is a [flow.Node], as four float32, and cudaMemcpy3D copies boxes of them. The GPU reads every upload back
// through the texture and sums it, and an upload whose sum differs from its source's is an error.
// The program must be built with the tag cuda; without it, [New] returns an error that says so.
package texture
