package output

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/writer"
)

// Stream is the path that stands for standard output or standard input.
const Stream = "-"

// A Set is the outputs of one job.
type Set struct {
	Paths   []string
	Options writer.Options
	// Stdout is what Stream stands for. It returns io.EOF once it has had enough.
	Stdout io.Writer
	// Persist keeps the work going when the last output's reader has left.
	Persist bool
}

// HasExtension reports whether a path has one of the extensions, in any case.
func HasExtension(path string, extensions ...string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.EqualFold(filepath.Ext(path), e) })
}

// count returns the number of outputs that have one of the extensions.
func (s *Set) count(extensions ...string) (n int) {
	for _, path := range s.Paths {
		if HasExtension(path, extensions...) {
			n++
		}
	}
	return n
}

// OnlyShards reports whether there are outputs, and all can hold a shard.
func (s *Set) OnlyShards() bool { return len(s.Paths) > 0 && s.count(".npz") == len(s.Paths) }

// HasPicture reports whether an output is one.
func (s *Set) HasPicture() bool { return s.count(".png") > 0 }

// Draws reports whether an output is a picture or a page.
func (s *Set) Draws() bool { return s.count(".png", ".html") > 0 }

// PlacesArrays reports whether an output gains from knowing the number of points.
func (s *Set) PlacesArrays() bool { return s.count(".npz", ".nc", ".vtp") > 0 }

// CheckKeep refuses a choice of columns that no output would follow, or that would spoil a shard.
func (s *Set) CheckKeep(sharded bool) error {
	if sharded && s.count(".npz") > 0 {
		return usage.Errorf("a shard needs all its arrays, so give -keep to merge instead")
	}
	if s.count(".png", ".html", ".out") == len(s.Paths) {
		return usage.Errorf("-keep needs an output that is a CSV, .npz, .nc, .vtp or .vtk")
	}
	return nil
}

var errEnough = errors.New("standard output has had enough")

// stdout tells its own io.EOF from that of a file which is read back.
type stdout struct{ io.Writer }

func (s stdout) Write(data []byte) (int, error) {
	n, err := s.Writer.Write(data)
	if errors.Is(err, io.EOF) {
		err = errEnough
	}
	return n, err
}

// canDrop reports whether err only says that nobody wants the rest of an output, and the work is to go on without it.
func canDrop(err error, persist bool) bool {
	return errors.Is(err, errEnough) || persist && atomicfile.IsClosedPipe(err)
}

// commitAll completes all files, and then puts them in place.
func commitAll[F writer.Output](files []F) error {
	err := writer.Commit(files...)
	if atomicfile.IsClosedPipe(err) && len(files) > 1 {
		return lostOutputs{err}
	}
	return err
}

// lostOutputs hides its cause from errors.Is: a closed pipe is no quiet end if it cost other outputs.
type lostOutputs struct{ error }
