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

// HasExtension ignores the case.
func HasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// OnlyShards reports whether there are outputs, and all can hold a shard.
func (s *Set) OnlyShards() bool {
	isOther := func(path string) bool { return !HasExtension(path, ".npz") }
	return len(s.Paths) > 0 && !slices.ContainsFunc(s.Paths, isOther)
}

// PlacesArrays reports whether an output gains from knowing the number of points.
func (s *Set) PlacesArrays() bool {
	return slices.ContainsFunc(s.Paths, func(path string) bool {
		return HasExtension(path, ".npz") || HasExtension(path, ".vtp")
	})
}

// CheckKeep refuses a choice of columns that no output would follow, or that would spoil a shard.
func (s *Set) CheckKeep(sharded bool) error {
	ignores := func(path string) bool {
		return HasExtension(path, ".png") || HasExtension(path, ".html") || HasExtension(path, ".out")
	}
	if sharded && slices.ContainsFunc(s.Paths, func(path string) bool { return HasExtension(path, ".npz") }) {
		return usage.Errorf("a shard needs all its arrays, so give -keep to merge instead")
	}
	if len(slices.DeleteFunc(slices.Clone(s.Paths), ignores)) == 0 {
		return usage.Errorf("-keep needs an output that is a CSV, .npz, .vtp or .vtk")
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
