package trace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A row holds all values of one point: x, y, z and t, and then the attributes.
const rowHead = 4

// An attribute is a kind of value at a point.
type attribute struct {
	flow.Attribute
	// sampled says that it needs the field, and so has no value outside it.
	sampled bool
	compute func(r *renderer, state *step.State, values []float64)
}

var builtInAttributes = []attribute{
	{flow.Attribute{Name: "velocity", Components: 3}, true, func(r *renderer, _ *step.State, values []float64) {
		v := exact.Array(r.velocity(r.fractions))
		copy(values, v[:])
	}},
	{flow.Attribute{Name: "speed", Components: 1}, true, func(r *renderer, _ *step.State, values []float64) {
		values[0] = exact.Norm(r.velocity(r.fractions))
	}},
	{flow.Attribute{Name: "vorticity", Components: 3}, true, (*renderer).vorticity},
	{flow.Attribute{Name: "length", Components: 1, Wide: true}, false, func(_ *renderer, state *step.State, values []float64) {
		values[0] = state.Carried[step.Length]
	}},
	{flow.Attribute{Name: "time", Components: 1, Wide: true}, false, func(r *renderer, state *step.State, values []float64) {
		values[0] = r.job.TravelTime(state)
	}},
	{flow.Attribute{Name: "t", Components: 1, Wide: true}, false, func(r *renderer, state *step.State, values []float64) {
		values[0] = r.call.reportedT(state.T)
	}},
}

// An attributePlan is the attributes that a call was asked for.
type attributePlan struct {
	list    []attribute
	scalars []string
	// width is the length of a row, and sampled says that any attribute is.
	width   int
	sampled bool
}

// planOutput completes the schema, but for the step.
func (c *call) planOutput() error {
	o, schema, plan := c.options, c.schema, &c.attributes
	schema.Direction, schema.Last, schema.Every, schema.Timed = o.Direction, o.Last, int(c.job.Every), c.job.Uses(step.UnequalSteps)
	schema.Wide, schema.Weighted = o.Wide || needsWide(c.job, schema.Grid), c.seeds.weighted
	for a, axis := range c.job.Axes {
		if o.Wrap {
			schema.Seam[a] = axis.Span * math.Abs(axis.Unit)
		}
	}
	plan.width = rowHead
	for i, name := range o.Attributes {
		if schema.Faces = schema.Faces || name == "face"; name == "face" || slices.Index(o.Attributes, name) < i {
			continue
		}
		found, err := plan.find(name, c.tracer.header.Scalars)
		if err != nil {
			return err
		}
		plan.list, schema.Attributes = append(plan.list, found), append(schema.Attributes, found.Attribute)
		plan.width, plan.sampled = plan.width+found.Components, plan.sampled || found.sampled
	}
	return nil
}

func (p *attributePlan) find(name string, scalars []string) (attribute, error) {
	choices := []string{"face"}
	for _, known := range builtInAttributes {
		if choices = append(choices, known.Name); known.Name == name {
			return known, nil
		}
	}
	if !slices.Contains(scalars, name) {
		return attribute{}, fmt.Errorf("there is no attribute %q; the choices are %q", name, append(choices, scalars...))
	}
	number := len(p.scalars)
	p.scalars = append(p.scalars, name)
	return attribute{flow.Attribute{Name: name, Components: 1}, true, func(r *renderer, state *step.State, values []float64) {
		values[0] = r.scalar(number, state)
	}}, nil
}

// keeps says what lines must leave on a tape: bare float32 points will do unless more is wanted of them.
func (c *call) keeps() step.Features {
	if c.schema.Wide || c.schema.Timed || len(c.attributes.list) > 0 {
		return step.KeepsStates
	}
	return step.KeepsPoints
}

// reportedT turns a line's t into the one in results, which for pathlines is the time itself.
func (c *call) reportedT(t float64) float64 {
	if c.options.Pathlines {
		return c.start + t
	}
	return t
}

// A renderer turns states into rows. Attributes are made on the host for every back end. It serves one goroutine.
type renderer struct {
	ctx  context.Context
	call *call
	job  *step.Job
	held *volume.HostView
	// err is the first failure to read a cell that was not in memory.
	err error

	// These describe the place of the state in hand.
	cell      step.Vector
	corners   [2]step.Corners
	fractions step.Vector
	inMargin  [3]bool
	when      float32
}

func (c *call) newRenderer(ctx context.Context, held *volume.HostView) *renderer {
	return &renderer{ctx: ctx, call: c, job: c.job, held: held, cell: step.Vector{-1}}
}

// render fills a row from a state as step.Job.StateOf gives it.
func (r *renderer) render(state *step.State, row []float64) {
	point := r.job.World(state)
	row[0], row[1], row[2], row[3] = point[0], point[1], point[2], r.call.reportedT(state.T)
	plan, inField := &r.call.attributes, state.Stop == step.Running
	if plan.sampled && inField {
		r.visit(state)
	}
	values := row[rowHead:]
	for i := range plan.list {
		attribute := &plan.list[i]
		if inField || !attribute.sampled {
			attribute.compute(r, state, values)
		}
		for c, value := range values[:attribute.Components] {
			if attribute.sampled && (!inField || math.IsNaN(value-value)) {
				values[c] = math.NaN() // one NaN, since processors differ in which they make
			}
		}
		values = values[attribute.Components:]
	}
}

func (r *renderer) visit(state *step.State) {
	r.fractions, r.inMargin = r.job.Fractions(&state.At)
	r.when = r.job.When(state.T)
	for layer := 0; layer < int(r.call.layers()) && state.At.Cell != r.cell; layer++ {
		corners, err := r.held.Vectors(r.ctx, r.job, layer, state.At.Cell)
		if r.err = cmp.Or(r.err, err); r.call.normalized {
			corners = corners.Restored()
		}
		r.corners[layer] = corners
	}
	r.cell = state.At.Cell
}

func (r *renderer) value(corners *[2]step.Corners, i int, fractions step.Vector) float64 {
	value := corners[0].Value(i, fractions)
	if r.job.Uses(step.Unsteady) {
		value = step.Between(value, corners[1].Value(i, fractions), r.when)
	}
	return float64(value)
}

func (r *renderer) velocity(fractions step.Vector) r3.Vector {
	return r3.Vector{X: r.value(&r.corners, 0, fractions), Y: r.value(&r.corners, 1, fractions), Z: r.value(&r.corners, 2, fractions)}
}

func (r *renderer) scalar(number int, state *step.State) float64 {
	var corners [2]step.Corners
	for layer := range int(r.call.layers()) {
		values, err := r.held.Scalar(r.ctx, r.job, layer, number, state.At.Cell)
		r.err = cmp.Or(r.err, err)
		for corner, value := range values {
			corners[layer][corner][0] = value
		}
	}
	return r.value(&corners, 0, r.fractions)
}

// vorticity is the curl of the trilinear field within the state's cell.
func (r *renderer) vorticity(state *step.State, values []float64) {
	grid := r.call.schema.Grid
	var latitude float32
	if grid.LonLat {
		latitude = float32(r.job.World(state)[1])
	}
	cosine := float64(step.CosLatitude(latitude))
	var curl r3.Vector
	for a, axis := range r.job.Axes {
		if axis.Nodes == 1 || r.inMargin[a] || grid.Axes[a].NoLength {
			continue
		}
		low, high, gradient := r.fractions, r.fractions, basis(a)
		low[a], high[a] = 0, 1
		if grid.Turned() {
			gradient = grid.Tangent(exact.Vector(r.job.Geometry.Inverse[a]))
		}
		width := float64(r.job.Width(a, state.At.Cell[a])) * axis.Unit * coordinateLength(grid, a)
		if grid.LonLat && a == 0 {
			width *= cosine
		}
		curl = curl.Add(exact.Cross(exact.Scale(gradient, 1/width), r.velocity(high).Sub(r.velocity(low))))
	}
	if v := r.velocity(r.fractions); grid.LonLat {
		// On a sphere, a flow along a parallel curves.
		sine := math.Copysign(float64(step.CosLatitude(90-max(latitude, -latitude))), float64(latitude))
		curl.Z += v.X * sine / (cosine * flow.EarthRadius)
	} else if math.IsNaN(v.X) {
		curl = v
	}
	values[0], values[1], values[2] = curl.X, curl.Y, curl.Z
}
