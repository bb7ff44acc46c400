//go:build !amd64

package simd

func available() []*passes { return nil }
