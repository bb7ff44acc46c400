//go:build !unix

package atomicfile

import (
	"context"
	"io/fs"
	"os"
)

func descriptorNumber(string) (int, bool) { return 0, false }

func openDescriptor(string) (*os.File, error) { return nil, nil }

func openSpecial(_ context.Context, path string, _ fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY, 0)
}

func keepOwner(*os.File, fs.FileInfo) {}
