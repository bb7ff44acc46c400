package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40 // as in Linux

// FollowLinks returns the name that path leads to, which need not exist. Paths are never cleaned here:
// "link/../x" is not "x".
func FollowLinks(path string) (string, error) {
	for range maxLinks {
		if _, ok := descriptorNumber(path); ok {
			return path, nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link; opening it will tell of any other trouble
		}
		if !filepath.IsAbs(next) {
			next = folderOf(path) + next
		}
		path = next
	}
	return "", errors.New("too many levels of symbolic links")
}

// folderOf returns the folder of path, with a separator at its end.
func folderOf(path string) string {
	if folder, _ := filepath.Split(path); folder != "" {
		return folder
	}
	return "." + string(filepath.Separator)
}

func hiddenName(folder string) string { return folder + ".flowtrace-" + rand.Text()[:12] + ".tmp" }

// useUnnamed is switched off by tests of the fallback.
var useUnnamed = true

// createDraft returns a new file in folder, and its name if it had to be given one.
func createDraft(folder string, mode fs.FileMode) (*os.File, string, error) {
	if useUnnamed {
		if file, err := createUnnamed(folder, mode); err == nil {
			return file, "", nil
		}
	}
	name := hiddenName(folder)
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, "", err
	}
	return file, name, nil
}
