package plan

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// This file has what is particular to grids whose cells differ from place to place.

// checkPeriods refuses to wrap an axis whose ends cannot be joined.
func checkPeriods(system *step.System, periodic [3]Period) error {
	grid := system.Grid
	for a, axis := range system.Axes {
		asked := periodic[a]
		if asked == NotPeriodic && grid.Axes[a].Periodic {
			asked = Periodic
		}
		switch name := "xyz"[a]; {
		case asked == NotPeriodic || grid.Axes[a].N == 1:
		case a == 2 && grid.Heights != nil:
			return badoption.Errorf("z cannot be periodic, since its levels follow the terrain")
		case step.HasPoints(grid, a) && !axis.Seam && (!axis.Joins || asked != Periodic):
			return badoption.Errorf("%c cannot be periodic: on a curvilinear grid, only an axis whose last points "+
				"lie on the first, or one cell short of them, can wrap", name)
		case grid.Coordinates != flow.Cartesian && axis.Turn == 0 && (a == 0 || axis.Angular):
			return badoption.Errorf("%c cannot be periodic: on a %v grid it is the %s",
				name, grid.Coordinates, [2]string{"radius", "colatitude"}[a])
		}
	}
	return nil
}

// checkTerrain refuses meshes on one level that follows the terrain, which they would take for a plane.
func (p *Plan) checkTerrain() error {
	if o := &p.Options; p.Job.Uses(step.Terrain) && p.Job.Axes[2].Nodes == 1 && len(o.StopAt)+len(o.Solids) > 0 {
		return badoption.Errorf("-stop-at and -solid need a plane or a volume, and this is one level that follows " +
			"the terrain; -crop can take its cell with both faces")
	}
	return nil
}

// NeedsFlatLevels refuses something that would take differences along levels for those at one height.
func (p *Plan) NeedsFlatLevels(what string) error {
	if !p.Job.Uses(step.Terrain) {
		return nil
	}
	return badoption.Errorf("%s cannot be found on levels that follow the terrain", what)
}

func (p *Plan) hasPoints(a int) bool { return step.HasPoints(p.Header.Grid, a) }

// inspectPoints warns where a curvilinear grid stops lines that the flow would not.
func (p *Plan) inspectPoints() {
	grid := p.Header.Grid
	if !p.Job.Uses(step.Curvilinear) || p.Options.Probing {
		return
	}
	cells := curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}
	for a, axis := range p.System.Axes {
		if axis.Joins && !p.Job.Uses(step.PeriodicX<<a) {
			p.Warn("the grid's last points along %c lie about a cell short of its first, and lines end at that gap; "+
				"-periodic %[1]c closes it", "xyz"[a])
		}
		for side := range flow.Face(2) {
			if !axis.Seam && cells.Cut(a, side == 1) {
				p.Warn("the face %v folds back onto itself, as in the wake of a C-grid; lines do not cross that cut, "+
					"and end there as boundary", flow.FaceXMin+flow.Face(2*a)+side)
			}
		}
	}
	if share := p.Job.Geometry.Places.Rounding; share > 0.1 {
		p.Warn("float32 moves the grid's points by up to %.2g of their thinnest cells, so lines within those are "+
			"not exact, and may end as folded", share)
	}
}

// stepLocally has RK4 take its part of the cell that a line is in, where the step is given in cells,
// and always on a staggered grid.
func (p *Plan) stepLocally() {
	o := &p.Options
	local := p.Job.Uses(step.Staggered) || p.System.Warped && (o.Step.Size == 0 || o.Step.Cells)
	if local && !o.Adaptive && !o.Probing {
		p.Job.Features |= step.LocalSteps
	}
}

// boundLocalSteps sets the control of LocalSteps.
func (p *Plan) boundLocalSteps() {
	cells := float32(min(max(p.Options.Step.Size, 0x1p-20), 0x1p20))
	p.Schema.StepCells = p.Options.Step.Size
	// A step of size 1 suits the fastest node in a typical cell. Only a field that jumps, as at an axis that is a sink,
	// would take it far below that, and without end.
	p.Job.Control = step.Control{Cells: cells, MinSize: 0x1p-6, MaxSize: 0x1p80}
	if p.Job.Uses(step.Curvilinear) {
		p.Job.Control.MinSize *= float32(p.System.Finest / p.System.Cell)
	}
}

// frameRate is rate on a grid that is traced in frames: a component of a vector, in typical cells.
func (p *Plan) frameRate(a int) r3.Vector {
	grid := p.Header.Grid
	return exact.Scale(grid.Tangent(exact.Basis(a)), 1/(p.System.Cell*grid.LengthUnit()))
}
