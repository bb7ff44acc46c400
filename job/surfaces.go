package job

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/reader"
)

// parseShapes refuses a shape that is misspelled, before any file is read.
func (r *runner) parseShapes() (err error) {
	read := func(text string) (flow.Shape, error) { return grammar.Shape(text, nil) }
	for _, text := range r.spec.StopAt {
		parsed(&err, "stop-at", text, read)
	}
	for _, text := range r.spec.Solid {
		parsed(&err, "solid", text, read)
	}
	return err
}

// readMeshes returns the surface of each value of an option. A shape is named by its spelling.
func (r *runner) readMeshes(ctx context.Context, option string, texts []string) (meshes []*flow.Mesh, _ error) {
	for _, text := range texts {
		shape, err := grammar.Shape(text, r.volume)
		if err != nil {
			return nil, usage.BadValue(option, text, err)
		}
		mesh := &flow.Mesh{Name: text, Shape: shape}
		if shape == nil {
			if mesh, err = reader.ReadMesh(ctx, text); err != nil {
				return nil, err
			}
		}
		meshes = append(meshes, mesh)
	}
	return meshes, nil
}
