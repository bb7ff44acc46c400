// Package gpu is the host's side of tracing on a CUDA device. The device's side is in package kernels.
//
// Lines run in passes. A pass orders the running lines by place, so that warps are full and share the caches,
// gives each some hundreds of rounds of common steps, and then gives careful steps to those that need them.
// The arithmetic is package step, translated by internal/step/generate. The PTX is committed ("make ptx" makes it
// again), and has a placeholder for the features; the driver compiles it once for each set that is used.
package gpu
