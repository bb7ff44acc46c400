//go:build !cuda

package texture

import "github.com/flowtrace/flowtrace/internal/cuda"

func newArray(cuda.Device, [3]int) (cuda.Array, error) { return nil, cuda.ErrUnavailable }
