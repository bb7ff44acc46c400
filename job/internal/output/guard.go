package output

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// A fileID tells whether two paths lead to one file, which need not exist yet.
type fileID struct {
	label  string
	info   os.FileInfo // of the file, or else of its folder; nil if neither exists
	absent string      // the name within that folder
}

// identify takes Stream for the stream of this name, which may be a file.
func identify(path, name string, stream any) fileID {
	id := fileID{label: path}
	if path == Stream {
		id.label = name
		if file, ok := stream.(interface{ Stat() (os.FileInfo, error) }); ok {
			id.info, _ = file.Stat()
		}
		return id
	}
	if id.info, _ = os.Stat(path); id.info == nil {
		var folder string
		target, _ := atomicfile.FollowLinks(path) // creating the file will tell of a loop
		folder, id.absent = filepath.Split(cmp.Or(target, path))
		id.info, _ = os.Stat(folder + ".")
	}
	return id
}

// isFile reports whether what is written there stays, as it does not in a terminal, a pipe or a device.
func (id fileID) isFile() bool {
	return id.absent != "" || id.info == nil || id.info.Mode().IsRegular()
}

func (id fileID) is(other fileID) bool {
	return id.absent == other.absent && os.SameFile(id.info, other.info)
}

// IsFile reports whether path names a place where what is written stays.
func IsFile(path string) bool { return path != Stream && identify(path, "", nil).isFile() }

// Guard refuses outputs that would overwrite each other or an input.
func Guard(outputs []string, stdout io.Writer, inputs []string, stdin io.Reader) error {
	var written []fileID
	for _, path := range outputs {
		id := identify(path, "/dev/stdout", stdout)
		for _, earlier := range written {
			if id.isFile() && id.is(earlier) || id.label == earlier.label && id.label != os.DevNull {
				return usage.Errorf("two outputs would go to the same place: %s and %s", earlier.label, id.label)
			}
		}
		written = append(written, id)
	}
	written = slices.DeleteFunc(written, func(id fileID) bool { return !id.isFile() || id.absent != "" })
	if len(written) == 0 {
		return nil
	}
	for _, path := range inputs {
		input := identify(path, "/dev/stdin", stdin)
		if i := slices.IndexFunc(written, input.is); i >= 0 {
			return usage.Errorf("the output %s would overwrite the input %s", written[i].label, input.label)
		}
	}
	return nil
}
