//go:build !amd64

package simd

var paths map[string]*vectorPath

func prefetchLine(uintptr) {}

func prefetch(uintptr) {}
