package plan

import (
	"context"
	"fmt"
	"time"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

// IndexMeshes gives the job the surfaces at which lines stop. The step must have been chosen.
func (p *Plan) IndexMeshes(ctx context.Context, timer *engine.Timer) error {
	if !p.Job.Uses(step.StopsAtMeshes) {
		return nil
	}
	defer timer.Since(time.Now())
	// A normalized step is measured by the shortest cell, and the others by the cell that they are in.
	reach := float32(min(p.Reach*1.01, 8))
	if p.Schema.Normalization == flow.NormalizeOff || p.Job.Uses(step.Adaptive) {
		reach *= min(p.Job.WidestCell(), 8)
	}
	outside, err := mesh.Index(ctx, p.Job, p.Schema.Meshes, len(p.Options.StopAt), reach)
	for _, stray := range outside {
		p.Warn("the mesh %q lies wholly outside the volume; are they in the same units? "+
			"The mesh spans %s, and the volume %s",
			stray.Name, boxText(mesh.Bounds(stray)), boxText(p.Header.Grid.Bounds()))
	}
	return err
}

func boxText(box [3]r1.Interval) string {
	return fmt.Sprintf("x %.6g to %.6g, y %.6g to %.6g, z %.6g to %.6g",
		box[0].Lo, box[0].Hi, box[1].Lo, box[1].Hi, box[2].Lo, box[2].Hi)
}
