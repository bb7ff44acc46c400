//go:build !linux

package emulated

func kernels() (launcher, error) { return nil, ErrUnavailable }
