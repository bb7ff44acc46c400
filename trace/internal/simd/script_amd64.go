package simd

import "github.com/flowtrace/flowtrace/internal/system/processor"

var paths = map[string]*vectorPath{
	processor.AVX2:   {&passesAVX2, perform},
	processor.AVX512: {&passesAVX512, perform},
}

// perform makes the calls of a script that is not empty:
//
//	for _, call := range s {
//		call.address(b, call.arguments...)
//	}
//
//go:noescape
func perform(b *block, s script)

// prefetchLine asks for the step.Line at an address.
func prefetchLine(line uintptr)

// prefetch asks for the cache line of an address.
func prefetch(at uintptr)
