package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// allocate may fail, since the writes report any cause that matters.
func allocate(file *os.File, bytes int64) { _ = unix.Fallocate(int(file.Fd()), 0, 0, bytes) }

// freeBytes returns the space in a folder's file system, if that tells.
func freeBytes(folder string) (free float64, known bool) {
	var stat unix.Statfs_t
	if unix.Statfs(folder, &stat) != nil || stat.Blocks == 0 {
		return 0, false
	}
	return float64(stat.Bfree) * float64(max(stat.Frsize, stat.Bsize)), true
}
