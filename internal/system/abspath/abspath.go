// Package abspath names a file so that it is still found after the process has changed its folder.
package abspath

import (
	"os"
	"path/filepath"
	"runtime"
)

// Of does not clean the path, since ".." after a symbolic link is not the folder before it.
func Of(path string) (string, error) {
	if runtime.GOOS == "windows" {
		return filepath.Abs(path)
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	folder, err := os.Getwd()
	return folder + "/" + path, err
}
