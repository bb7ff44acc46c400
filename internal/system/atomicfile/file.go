package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A File is an output in the making. Its errors name the path that it was created with.
type File struct {
	path     string // as the user gave it
	target   string // with symbolic links followed; empty when written in place
	file     *os.File
	hidden   string // the name that file has for now, if any
	finished bool
	closed   bool
	unwatch  func() bool
}

// Create starts the file at path, and reports at once if it cannot be written. The end of ctx
// interrupts the wait for the reader of a FIFO.
func Create(ctx context.Context, path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(ctx); err != nil {
		_ = f.Close()
		return nil, f.explain(err)
	}
	return f, nil
}

func (f *File) open(ctx context.Context) error {
	target, err := FollowLinks(f.path)
	if err != nil {
		return err
	}
	if f.file, err = openDescriptor(target); f.file != nil || err != nil {
		return err
	}
	old, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.path != "":
		return f.openDraft(target, nil)
	case err != nil:
		return err
	case old.IsDir():
		return errors.New("it is a directory")
	case old.Mode().IsRegular():
		return f.openDraft(target, old)
	}
	file, err := openSpecial(ctx, f.path, old.Mode())
	if err != nil {
		return err
	}
	f.file, f.unwatch = file, context.AfterFunc(ctx, func() { _ = file.SetWriteDeadline(time.Now()) })
	return nil
}

func (f *File) openDraft(target string, old fs.FileInfo) (err error) {
	f.target = target
	mode := fs.FileMode(0o666)
	if old != nil {
		// A rename would get round the old file's protection, so ask for leave to write to it.
		probe, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = probe.Close()
		mode = old.Mode().Perm()
	}
	if f.file, f.hidden, err = createDraft(folderOf(target), mode); err != nil {
		return err
	}
	if old != nil {
		// Some file systems have no owners or modes. The draft is then no more open than the old file was.
		keepOwner(f.file, old)
		_ = f.file.Chmod(mode)
	}
	return nil
}

// InPlace reports whether the bytes go straight to a device or the like, which takes only Write.
func (f *File) InPlace() bool { return f.target == "" }

// Folder returns the folder in which the file will lie, or "" if it is written in place.
func (f *File) Folder() string {
	if f.InPlace() {
		return ""
	}
	return folderOf(f.target)
}

// CheckRoom returns an error if the disk is known to have no room for this many bytes.
func (f *File) CheckRoom(bytes float64) error {
	if f.InPlace() {
		return nil
	}
	if free, known := freeBytes(f.Folder()); known && bytes > free {
		return f.explain(fmt.Errorf("it takes %s, and the disk has %s free", hostmem.Size(bytes), hostmem.Size(free)))
	}
	return nil
}

// Reserve takes the room for the file's first bytes where the system can, which also makes writing them faster.
// The file must become at least that long.
func (f *File) Reserve(bytes int64) error {
	err := f.CheckRoom(float64(bytes))
	if err == nil && !f.InPlace() {
		allocate(f.file, bytes)
	}
	return err
}

// Write appends to the file.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.explain(err)
}

// WriteAt overwrites a part of the file.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(p, offset)
	return n, f.explain(err)
}

// ReadFrom appends all of r. From another file, the kernel copies where it can.
func (f *File) ReadFrom(r io.Reader) (int64, error) {
	n, err := f.file.ReadFrom(r)
	return n, f.explain(err)
}

// Sync waits until the data is on the disk, so that the file is whole after a loss of power too.
func (f *File) Sync() error {
	if f.InPlace() {
		return nil
	}
	return f.explain(f.file.Sync())
}

// Finish ends the writing, and reports the errors that a file system keeps until a file is closed.
// Nothing is in place yet.
func (f *File) Finish() error {
	switch {
	case f.closed:
		return f.explain(fs.ErrClosed)
	case f.finished:
		return nil
	}
	var err error
	if f.unnamed() {
		err = flush(f.file)
	} else {
		err = f.file.Close()
	}
	f.finished = err == nil
	return f.explain(err)
}

func (f *File) unnamed() bool { return !f.InPlace() && f.hidden == "" }

// Commit finishes the file, puts it in place and closes it.
func (f *File) Commit() error {
	defer f.Close()
	if err := f.Finish(); err != nil || f.InPlace() {
		return err
	}
	if f.unnamed() {
		err := link(f.file, f.target)
		if !errors.Is(err, fs.ErrExist) {
			return f.explain(err)
		}
		// Only a rename replaces a file in one step.
		hidden := hiddenName(f.Folder())
		if err := link(f.file, hidden); err != nil {
			return f.explain(err)
		}
		f.hidden = hidden
	}
	if err := os.Rename(f.hidden, f.target); err != nil {
		return f.explain(err)
	}
	f.hidden = ""
	return nil
}

// Close discards the file, unless it was committed. It may be called more than once.
func (f *File) Close() error {
	if f.closed {
		return nil
	}
	f.closed = true
	if f.unwatch != nil {
		f.unwatch()
	}
	if f.file != nil {
		_ = f.file.Close() // what matters of this, Finish has reported
	}
	if f.hidden != "" {
		return os.Remove(f.hidden)
	}
	return nil
}

func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.path, cause(err))
}

// cause strips from err the name of a draft, which would mean nothing to the user.
func cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		return link.Err
	}
	return err
}
