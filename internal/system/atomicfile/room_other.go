//go:build !linux

package atomicfile

func freeBytes(string) (free float64, known bool) { return 0, false }
