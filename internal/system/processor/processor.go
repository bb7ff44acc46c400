// Package processor says which vector instructions this machine has.
package processor

import "golang.org/x/sys/cpu"

// The ways in which a processor can trace.
const (
	Go     = "go" // with no vector instructions
	AVX2   = "avx2"
	AVX512 = "avx512"
)

// Paths returns the ways that the processor and the system support, with the fastest last.
func Paths() []string {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI1 || !x86.HasBMI2 || !x86.HasPOPCNT:
		return []string{Go}
	case !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512VL:
		return []string{Go, AVX2}
	}
	return []string{Go, AVX2, AVX512}
}
