package vtk

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

const (
	legacyName = "legacy VTK"
	xmlName    = "VTK XML"
)

// Legacy is the format of .vtk files.
var Legacy = dataset.Format{Name: legacyName, Magic: isLegacy, Extensions: []string{".vtk"}, Open: open}

// XML is the format of VTK's XML files. It also claims the kinds that are not read, to say what they are.
var XML = dataset.Format{
	Name: xmlName, Magic: isXML, Open: open,
	Extensions: []string{
		".vti", ".vtr", ".pvti", ".pvtr", ".pvd", ".vts", ".pvts", ".vtu", ".vtp", ".vtm", ".pvtu", ".pvtp",
	},
}

func trimStart(head []byte) []byte {
	return bytes.TrimLeft(head, " \t\r\n"+textblock.ByteOrderMark)
}

func isLegacy(head []byte) bool {
	const magic = "vtk datafile"
	head = bytes.TrimLeft(trimStart(head), "# ")
	return len(head) >= len(magic) && bytes.EqualFold(head[:len(magic)], []byte(magic))
}

func isXML(head []byte) bool {
	return bytes.HasPrefix(trimStart(head), []byte("<")) && bytes.Contains(head, []byte("<VTKFile"))
}

func open(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	doc, err := parse(ctx, File{Path: path, asVolume: true})
	if err != nil {
		return nil, err
	}
	return doc.dataset(ctx, hints)
}

// A File is a regular file, or what a stream held.
type File struct {
	// Path names the file in errors, and is opened unless Content is set.
	Path    string
	Content []byte
	// asVolume says that a structured grid is wanted for its arrays, and not for its points alone.
	asVolume bool
}

// with hands the file's bytes to use.
func (f File) with(ctx context.Context, use func(r io.ReaderAt, size int64) error) error {
	if f.Content != nil {
		return use(bytes.NewReader(f.Content), int64(len(f.Content)))
	}
	return dataset.Unchanged(ctx, f.Path, func() error {
		return dataset.WithFile(f.Path, func(file *os.File, size int64) error { return use(file, size) })
	})
}

// parse describes a file of either format, with the pieces that other files hold for it.
func parse(ctx context.Context, file File) (*document, error) {
	doc, err := parseAlone(ctx, file)
	if err != nil {
		return nil, err
	}
	return doc, doc.gatherPieces(ctx)
}

func parseAlone(ctx context.Context, file File) (doc *document, err error) {
	err = file.with(ctx, func(r io.ReaderAt, size int64) error {
		s := newScanner(ctx, file, r, size)
		switch head := s.window(); {
		case s.err != nil:
			return s.err
		case isLegacy(head):
			doc, err = parseLegacy(s)
		case bytes.HasPrefix(trimStart(head), []byte("<")):
			doc, err = parseXML(s)
		default:
			err = dataset.AtLine(file.Path, 1,
				`a VTK file begins with "# vtk DataFile" or <VTKFile>, and this begins with %q`, textblock.Clip(head))
		}
		return err
	})
	return doc, err
}
