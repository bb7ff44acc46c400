package reader

import (
	"context"
	"os"
	"path/filepath"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/meshfile"
)

// ReadMesh reads the triangles of an STL file, ASCII or binary, or of an OBJ file, whose polygons it
// cuts into triangles. All solids or groups of the file form one mesh, named after the file's base name.
//
// The mesh is as the file has it: vertices are not welded, and triangles without area are kept.
// A file with no triangles is an error, and so is a coordinate that is not finite.
func ReadMesh(ctx context.Context, path string) (mesh *flow.Mesh, err error) {
	err = dataset.WithFile(path, func(file *os.File, size int64) error {
		mesh, err = meshfile.Read(ctx, path, file, size)
		return err
	})
	if err != nil {
		return nil, err
	}
	mesh.Name = filepath.Base(path)
	return mesh, nil
}
