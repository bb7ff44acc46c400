package trace

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

var defaultStep = Step{Size: 0.25, Cells: true}

// chooseStep settles the size of the step, and all in the job that follows from it.
func (c *call) chooseStep(ctx context.Context) error {
	o, mode := c.options, c.schema.Normalization
	if o.Step.Size == 0 {
		o.Step = defaultStep
	}
	inCells := slices.ContainsFunc([]Step{o.Step, o.MinStep, o.MaxStep}, func(s Step) bool { return s.Cells && s.Size > 0 })
	cell, err := c.cellStep(ctx, inCells)
	if err != nil {
		return err
	}
	sizeOf := func(s Step) float64 {
		if s.Cells {
			return s.Size * cell
		}
		return s.Size
	}
	size := sizeOf(o.Step)
	if err := scaleJob(c.job, c.schema.Grid, size, mode); err != nil {
		return err
	}
	c.schema.Step, c.reach = size, 1
	countSteps(c.job)
	switch {
	case o.Method == RK45:
		return boundSteps(c.job, o.Tolerance, sizeOf(o.MinStep), sizeOf(o.MaxStep))
	case cell > 0:
		c.reach = size / cell
	}
	if c.reach > 1+1e-6 {
		c.warnOfLongSteps(cell)
	} else if mode == flow.NormalizeOff && c.resident == nil {
		c.watchSpeeds()
	}
	if c.reach < tinyStep {
		c.warn("a step of %.3g crosses at most %.3g of a cell, and rounding can add 3e-8 of a cell to each; a longer step is more accurate", size, c.reach)
	}
	return nil
}

// tinyStep is the share of a cell at which rounding may reach 3e-5 of the way.
const tinyStep = 1e-3 / (1 + 1e-6)

// warnOfLongSteps takes the step that crosses one cell.
func (c *call) warnOfLongSteps(cell float64) {
	size := c.schema.Step
	c.warn("a step of %.3g crosses up to %.3g cells, and can miss what lies between; a quarter of a cell is -step %.3g", size, size/cell, cell/4)
}

// watchSpeeds measures each snapshot or brick as it is read, since one may be far faster than those that set the step.
func (c *call) watchSpeeds() {
	var mutex sync.Mutex
	var fastest float64
	measure := c.speedometer()
	c.needs.Store.Watch = func(box flow.Box, nodes []flow.Node) {
		found := measure(box, nodes)
		mutex.Lock()
		defer mutex.Unlock()
		fastest = max(fastest, found)
	}
	c.warnLate = func() {
		mutex.Lock()
		defer mutex.Unlock()
		if cell := 1 / math.Sqrt(fastest); c.schema.Step > cell*(1+1e-6) {
			c.warnOfLongSteps(cell)
		}
	}
}

// cellStep returns the step that crosses one cell. If that is not needed but for a warning, and would mean reading
// what may not be read otherwise, it returns 0.
func (c *call) cellStep(ctx context.Context, needed bool) (float64, error) {
	edges := c.cellEdges()
	switch {
	case c.probing:
		return math.Abs(c.job.Axes[0].Unit), nil
	case !needed && c.resident == nil && c.schema.Normalization != flow.NormalizeOff:
		return slices.Min(edges[:]), nil
	case !needed && c.resident == nil:
		return 0, nil
	case c.schema.Normalization != flow.NormalizeOff:
		return c.shortestMovingEdge(ctx, edges)
	}
	if c.resident != nil {
		return c.resident.CellTime(func() (float64, error) { return c.cellTime(ctx, c.start) })
	}
	times := []float64{c.start}
	if c.options.Pathlines {
		// A field that starts from rest takes its step from the first snapshot that moves.
		all := c.tracer.header.Times
		if c.options.Direction == flow.Backward {
			times = slices.Clone(all[:volume.IntervalAt(all, c.start, 0, -1)+2])
			slices.Reverse(times)
		} else {
			times = all[volume.IntervalAt(all, c.start, 0, 1):]
		}
	}
	return c.cellTime(ctx, times...)
}

// cellEdges returns the shortest cell along each axis, as a step measures it, or +Inf where that does not count.
func (c *call) cellEdges() (edges [3]float64) {
	grid := c.schema.Grid
	for a, axis := range grid.Axes {
		edges[a] = axis.MinWidth() * coordinateLength(grid, a) / grid.LengthUnit()
		if axis.NoLength || grid.LonLat && a != 1 && grid.Axes[1].N > 1 {
			edges[a] = math.Inf(1)
		}
	}
	return edges
}

// shortestMovingEdge returns the shortest of the edges along whose axis any node moves. It reads only until it knows.
func (c *call) shortestMovingEdge(ctx context.Context, edges [3]float64) (float64, error) {
	shortest, found := slices.Min(edges[:]), math.Inf(1)
	if math.IsInf(shortest, 1) {
		return 1, nil
	}
	if !slices.ContainsFunc(edges[:], func(edge float64) bool { return edge > shortest*(1+1e-6) && !math.IsInf(edge, 1) }) {
		return shortest, nil
	}
	rows := rates(c.job, c.schema.Grid)
	for a, row := range rows {
		rows[a] = exact.Scale(row, math.Abs(c.job.Axes[a].Unit))
	}
	// In a turned grid, rounding leaves a trace of motion along every axis.
	noise := 0.0
	if c.job.Uses(step.Turned) {
		noise = 1e-6
	}
	err := c.needs.Store.Scan(ctx, c.start, func(_ flow.Box, nodes []flow.Node) bool {
		for i := 0; i < len(nodes) && found > shortest; i++ {
			v := vectorOf(nodes[i])
			for a, row := range rows {
				if edges[a] < found && math.Abs(exact.Dot(row, v)) > float64(noise*(math.Abs(v.X)+math.Abs(v.Y)+math.Abs(v.Z))) {
					found = edges[a]
				}
			}
		}
		return found > shortest
	})
	if math.IsInf(found, 1) {
		return shortest, err
	}
	return found, err
}

func vectorOf(node flow.Node) r3.Vector {
	return r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}
}

// speedometer returns a function that gives the square of the greatest speed among the nodes of a box, in their own cells.
func (c *call) speedometer() func(box flow.Box, nodes []flow.Node) float64 {
	grid := c.schema.Grid
	rows := rates(c.job, grid)
	// perCell has, for each node of an axis, the cells in one grid unit there.
	var perCell [3][]float64
	for a, axis := range grid.Axes {
		perCell[a] = slices.Repeat([]float64{1}, axis.N)
		for i := 0; i < axis.N && axis.N > 1 && axis.Coords != nil; i++ {
			perCell[a][i] = math.Abs(c.job.Axes[a].Unit) / min(math.Abs(axis.Width(max(i-1, 0))), math.Abs(axis.Width(min(i, axis.N-2))))
		}
	}
	if grid.LonLat && grid.Axes[0].N > 1 && grid.Axes[1].N > 1 {
		// Meridians meet at the poles, and must not shrink the step.
		rows[0] = r3.Vector{X: rows[1].Y}
		perCell[0] = slices.Repeat([]float64{1}, len(perCell[0]))
	}
	return func(box flow.Box, nodes []flow.Node) float64 {
		return fastestSquared(c.tracer.config.Threads, rows, perCell, box, nodes)
	}
}

// cellTime returns the time in which no node moves further than its own cell, at the first of the times that has any motion.
func (c *call) cellTime(ctx context.Context, times ...float64) (float64, error) {
	measure, fastest := c.speedometer(), 0.0
	for i := 0; i < len(times) && fastest == 0; i++ {
		err := c.needs.Store.Scan(ctx, times[i], func(box flow.Box, nodes []flow.Node) bool {
			fastest = max(fastest, measure(box, nodes))
			return true
		})
		if err != nil {
			return 0, err
		}
	}
	if fastest == 0 {
		return math.Abs(c.job.Axes[0].Unit), nil // nothing moves, so any step will do
	}
	return 1 / math.Sqrt(fastest), nil
}

func fastestSquared(threads int, rows [3]r3.Vector, perCell [3][]float64, box flow.Box, nodes []flow.Node) (fastest float64) {
	var mutex sync.Mutex
	dims := box.Dims()
	parallel.Each(threads, dims[1]*dims[2], 1<<16/dims[0]+1, func(from, to int) {
		var most float64
		for row := from; row < to; row++ {
			alongY, alongZ := exact.Scale(rows[1], perCell[1][box.Min[1]+row%dims[1]]), exact.Scale(rows[2], perCell[2][box.Min[2]+row/dims[1]])
			for i, node := range nodes[row*dims[0]:][:dims[0]] {
				v := vectorOf(node)
				cells := r3.Vector{X: exact.Dot(rows[0], v) * perCell[0][box.Min[0]+i], Y: exact.Dot(alongY, v), Z: exact.Dot(alongZ, v)}
				if square := exact.Dot(cells, cells); square > most {
					most = square
				}
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		fastest = max(fastest, most)
	})
	return fastest
}
