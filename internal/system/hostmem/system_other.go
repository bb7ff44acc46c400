//go:build !linux

package hostmem

// Available returns the bytes that the process can still take. Systems other than Linux are not
// asked: they page, so only sizes that no such machine has are refused.
func Available() int64 { return 1 << 40 }

// AdviseHugePages does nothing here.
func AdviseHugePages([]byte) {}
