// Package budget divides a call's memory between the field and the buffers, on the host and on the GPU.
//
// It decides in the order in which things become known: [Budget.FitHost], [Budget.FitGPU] if there is one,
// and [Budget.SizeBuffers].
package budget
