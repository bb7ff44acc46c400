package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/abspath"
)

// A Watch remembers how files were when they were first read. Bricks and snapshots are read long after the header,
// and must not come from another version of a file. The zero value has seen nothing.
type Watch struct{ seen sync.Map }

type watchKey struct{}

// In returns a context in which [Unchanged] uses w.
func (w *Watch) In(ctx context.Context) context.Context { return context.WithValue(ctx, watchKey{}, w) }

// Unchanged runs read, which may be nil, and returns an error if the file is not as the context's Watch first saw it.
// Package reader does this for the file that it opens. A format does it for the further files that it reads.
func Unchanged(ctx context.Context, path string, read func() error) error {
	first := firstVersion(ctx, path)
	// Before, so that no library meets a header that was never checked; after, for a writer that came meanwhile.
	if change := first.change(); change != nil || read == nil {
		return change
	}
	err := read()
	return cmp.Or(first.change(), err)
}

// A version is one state of a file. The zero value is that of a file which is not watched.
type version struct {
	path, absolute string
	info           os.FileInfo
}

func firstVersion(ctx context.Context, path string) version {
	w, _ := ctx.Value(watchKey{}).(*Watch)
	if w == nil || path == "" {
		return version{}
	}
	first, ok := w.seen.Load(path)
	if !ok {
		absolute, _ := abspath.Of(path)
		info, err := os.Stat(absolute)
		if err != nil || !info.Mode().IsRegular() {
			return version{} // reading says what is wrong
		}
		os.SameFile(info, info) // Windows looks up a file's identity only when first asked
		first, _ = w.seen.LoadOrStore(path, version{path, absolute, info})
	}
	return first.(version)
}

// change says what has happened to the file, if anything. New permissions or links change no value, and do not count.
func (v version) change() error {
	if v.info == nil {
		return nil
	}
	var what string
	switch now, err := os.Stat(v.absolute); {
	case err != nil:
		return fmt.Errorf("%s can no longer be read: %w", v.path, errors.Unwrap(err))
	case !os.SameFile(v.info, now):
		what = "replaced"
	case now.Size() < v.info.Size():
		what = fmt.Sprintf("cut short at byte %d", now.Size())
	case now.Size() > v.info.Size() || !now.ModTime().Equal(v.info.ModTime()):
		what = "written to"
	default:
		return nil
	}
	return fmt.Errorf("%s: the file has changed since it was opened: it was %s; "+
		"wait until it is complete, or use a copy", v.path, what)
}
