package dataset

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// DeflateRatio is the most that one byte of zlib, gzip or zip data can expand to.
const DeflateRatio = 1032

// FileSize returns the size of a regular file. Anything else is an error: opening a pipe could block for ever.
func FileSize(path string) (int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case info.IsDir():
		return 0, fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is not a regular file; save the data to a file first", path)
	}
	return info.Size(), nil
}

// WithFile opens a regular file, hands it to use with its size, and closes it.
func WithFile(path string, use func(file *os.File, size int64) error) error {
	size, err := FileSize(path)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file, size)
}

// Beside returns the path of a file that the file at path refers to by name.
func Beside(path, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(path), name)
}

// CheckSize returns an error unless a file of this size has need bytes from offset on.
func CheckSize(path string, size, offset, need int64) error {
	if offset < 0 || need < 0 || offset > size || need > size-offset {
		return At(path, size, "the file is cut short: the header declares %d bytes of data from byte %d on",
			need, offset)
	}
	return nil
}

// ReadFile is Layout.ReadAt on a file that it opens for the purpose. Its errors name the file.
func (l Layout) ReadFile(ctx context.Context, path string, offset int64, dst Target) error {
	return WithFile(path, func(file *os.File, _ int64) error {
		if err := l.ReadAt(ctx, file, offset, dst); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}
