//go:build !linux

package atomicfile

import "os"

func allocate(*os.File, int64) {}

func freeBytes(string) (free float64, known bool) { return 0, false }
