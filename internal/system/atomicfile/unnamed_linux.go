package atomicfile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func createUnnamed(folder string, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, err
	}
	// Without /proc, as in some containers, the file could never be given a name.
	if _, err := os.Stat(procName(file)); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func procName(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

// link gives an unnamed file a name that does not exist yet.
func link(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, procName(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

// flush gets the errors of closing, from a copy of the descriptor: an unnamed file has to stay open.
func flush(file *os.File) error {
	duplicate, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return unix.Close(duplicate)
}
