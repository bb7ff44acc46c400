package meshfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

var (
	stlStart  = regexp.MustCompile(`(?i)^\W*solid`)
	objVertex = regexp.MustCompile(`(?m)^\s*v\s`)
)

// Read returns the mesh in a file of this size, which errors call path.
func Read(ctx context.Context, path string, r io.ReaderAt, size int64) (*flow.Mesh, error) {
	head := make([]byte, min(size, dataset.HeadSize))
	if _, err := r.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var mesh *flow.Mesh
	var err error
	text := func() *textblock.Reader { return textblock.NewReader(path, io.NewSectionReader(r, 0, size)) }
	letters, isText := textOf(head)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case size == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case size >= stlHeaderBytes && size == binarySTLSize(head):
		mesh, err = readBinarySTL(ctx, path, r, head, size)
	case isText && stlStart.Match(letters):
		mesh, err = readTextSTL(ctx, text())
	case extension == ".obj" || isText && objVertex.Match(letters):
		mesh, err = readOBJ(ctx, text())
	case extension == ".stl" && isText:
		mesh, err = readTextSTL(ctx, text())
	case extension == ".stl":
		mesh, err = readBinarySTL(ctx, path, r, head, size)
	default:
		return nil, dataset.Unsupported("%s begins with %q, and is not supported as a mesh; save it as STL or OBJ",
			path, textblock.Clip(head))
	}
	if err == nil && len(mesh.Triangles) == 0 {
		return nil, fmt.Errorf("%s has no triangles", path)
	}
	return mesh, err
}

// textOf returns the head of a text without the zeros of UTF-16. A binary STL may begin with "solid" too,
// but has a zero in its count of triangles, or among the first of them.
func textOf(head []byte) (letters []byte, isText bool) {
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return bytes.ReplaceAll(head, []byte{0}, nil), true
	}
	return head, bytes.IndexByte(head, 0) < 0
}
