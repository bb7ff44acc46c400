// Package emulated is a GPU for tests: the CUDA source compiled for the host, behind the interfaces of package cuda.
// It tests the kernels' logic and all Go code above them where there is no GPU.
// It says nothing about races, warps or speed.
package emulated
