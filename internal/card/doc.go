// Package card works on arrays that the caller already has on a GPU, such as those of CuPy, PyTorch and JAX.
//
// An [Array] can bring any box of itself to the host, which serves every purpose, at the bus's speed. A [Field] spares
// the vectors that way: kernels turn them into the nodes of a texture, with the bits that the host would give them.
// Whatever reads the caller's memory first waits for all work on the GPU, which may still be writing it.
// The kernels are in kernels/gather.cu.
package card
