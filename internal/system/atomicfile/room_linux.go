package atomicfile

import "golang.org/x/sys/unix"

// freeBytes returns the space in a folder's file system, if that tells.
func freeBytes(folder string) (free float64, known bool) {
	var stat unix.Statfs_t
	if unix.Statfs(folder, &stat) != nil || stat.Blocks == 0 {
		return 0, false
	}
	return float64(stat.Bfree) * float64(max(stat.Frsize, stat.Bsize)), true
}
