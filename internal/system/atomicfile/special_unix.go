//go:build unix

package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// descriptorNumber recognizes the names that a process has for its own open files.
func descriptorNumber(path string) (int, bool) {
	folder, name := filepath.Split(path)
	number, err := strconv.Atoi(name)
	return number, err == nil && (folder == "/dev/fd/" || folder == "/proc/self/fd/")
}

// openDescriptor returns nil unless path names an open file. Opening that anew would lose its position,
// as in "-o /dev/stdout >> log".
func openDescriptor(path string) (*os.File, error) {
	number, ok := descriptorNumber(path)
	if !ok {
		return nil, nil
	}
	flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_ACCMODE == unix.O_RDONLY {
		return nil, unix.EBADF
	}
	duplicate, err := unix.FcntlInt(uintptr(number), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(duplicate), path), nil
}

// openSpecial opens a device or a FIFO. It polls for the FIFO's reader, since a blocked open cannot be interrupted.
func openSpecial(ctx context.Context, path string, mode fs.FileMode) (*os.File, error) {
	if mode&fs.ModeNamedPipe == 0 {
		return os.OpenFile(path, os.O_WRONLY, 0)
	}
	for {
		descriptor, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(descriptor), path), nil
		}
		if !errors.Is(err, unix.ENXIO) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// keepOwner gives file the owner and group of old, or as much of that as the process may.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
