package plan

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/s1"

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
	if p.System.Warped { // in cells, of which a step may cross more than it aims at
		reach = float32(min(max(p.Reach*1.25, 0.5), 4))
	} else if p.Schema.Normalization == flow.NormalizeOff || p.Job.Uses(step.Adaptive) {
		reach *= min(p.Job.WidestCell(), 8)
	}
	fits, err := mesh.Index(ctx, p.Job, p.System, p.Schema.Meshes, len(p.Options.StopAt), reach)
	for i, fit := range fits {
		surface := p.Schema.Meshes[i]
		switch p.InspectEdges(surface); fit {
		case mesh.Inside:
		case mesh.OneWedge:
			p.Warn("the mesh %q covers only one period of φ, but lines go on round the axis, and a mesh is not "+
				"repeated with the field; give one that goes all the way round", surface.Name)
		default:
			if surface.Shape != nil {
				p.Warn("the shape %q %s; %s The volume spans %s", surface.Name, misfits[fit], p.misfitHint(),
					boxText(mesh.Domain(p.Job, p.System)))
				continue
			}
			p.Warn("the mesh %q %s; %s The mesh spans %s, and the volume %s", surface.Name, misfits[fit],
				p.misfitHint(), boxText(mesh.Bounds(surface)), boxText(mesh.Domain(p.Job, p.System)))
		}
	}
	return err
}

var misfits = map[mesh.Fit]string{
	mesh.Outside: "lies wholly outside the volume",
	mesh.Far:     "lies more than a period outside the volume, and -periodic puts it into every period",
	mesh.TooLong: "is so many times as long as the volume's period that it is not repeated",
}

func (p *Plan) misfitHint() string {
	if p.System.Polar() {
		return "is it in Cartesian space, and in the unit of the radius?"
	}
	return "are they in the same units?"
}

// InspectEdges warns of a valid mesh whose longitudes seem to jump, as from 179 to -179.
func (p *Plan) InspectEdges(surface *flow.Mesh) {
	const turn = 360
	if !p.Header.Grid.LonLat {
		return
	}
	if box, ok := surface.Shape.(flow.Cuboid); ok && box.Corner.X-box.Opposite.X > turn/2 {
		p.Warn("the shape %q reaches from the longitude %.6g to %.6g the long way round; for the short way write "+
			"%.6g for %.6[3]g, and for the long way put the western corner first",
			surface.Name, box.Corner.X, box.Opposite.X, box.Opposite.X+turn)
	}
	if surface.Shape != nil {
		return
	}
	domain := p.Header.Grid.Longitudes()
	radians := func(x float64) float64 { return 2 * math.Pi * math.Remainder(x/turn, 1) }
	for _, triangle := range surface.Triangles {
		for i, vertex := range triangle {
			from, to := surface.Vertices[vertex].X, surface.Vertices[triangle[(i+1)%3]].X
			if long := math.Abs(to-from) / turn; long > 0.5 && long < 1-1e-6 &&
				domain.InteriorIntersects(s1.IntervalFromPointPair(radians(from), radians(to))) {
				p.Warn("the mesh %q has an edge from the longitude %.6g to %.6g, which is taken the long way round; "+
					"for the short way write %.6g for %.6g, and for the long way split the edge",
					surface.Name, from, to, min(from, to)+turn, min(from, to))
				return
			}
		}
	}
}

func boxText(box [3]r1.Interval) string {
	return fmt.Sprintf("x %.6g to %.6g, y %.6g to %.6g, z %.6g to %.6g",
		box[0].Lo, box[0].Hi, box[1].Lo, box[1].Hi, box[2].Lo, box[2].Hi)
}
