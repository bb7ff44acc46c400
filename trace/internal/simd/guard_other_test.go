//go:build !linux

package simd

import "testing"

func guarded[T any](_ *testing.T, values []T, _ bool) []T { return values }
