package attribute

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/step"
)

// A formula stores an attribute's components at a state.
type formula func(e *Evaluator, state *step.State, values []float64)

// A definition is all that there is to know of an attribute.
type definition struct {
	name       string
	components int
	// wide says that the values are float64.
	wide bool
	// sampled says that the formula reads the field, and so has no value outside it.
	sampled bool
	// carries has the values that lines must integrate for it.
	carries step.Features
	compute formula
}

// builtIn lists the attributes. A test names each place where the help and the docs must follow.
var builtIn = []definition{
	{name: "velocity", components: 3, sampled: true, compute: velocity},
	{name: "speed", components: 1, sampled: true, compute: speed},
	{name: "vorticity", components: 3, sampled: true, compute: vorticity},
	{name: "length", components: 1, wide: true, carries: step.CarriesLength, compute: length},
	{name: "time", components: 1, wide: true, carries: step.CarriesTime, compute: travelTime},
	{name: "t", components: 1, wide: true, compute: parameter},
}

func store(values []float64, v r3.Vector) { values[0], values[1], values[2] = v.X, v.Y, v.Z }

func velocity(e *Evaluator, _ *step.State, values []float64) { store(values, e.field.Vector(e.job)) }

func speed(e *Evaluator, _ *step.State, values []float64) {
	values[0] = e.job.Speed(e.field.Vector(e.job))
}

// vorticity is the curl of the field within the state's cell.
func vorticity(e *Evaluator, state *step.State, values []float64) {
	store(values, e.plan.System.Curl(e.job, state, &e.field))
}

func length(_ *Evaluator, state *step.State, values []float64) {
	values[0] = state.Carried[step.Length]
}

func travelTime(e *Evaluator, state *step.State, values []float64) {
	values[0] = e.job.TravelTime(state)
}

func parameter(e *Evaluator, state *step.State, values []float64) {
	values[0] = e.plan.ReportedT(state.T)
}

// sourceScalar defines the attribute for a scalar of the source, which has this number among those that are loaded.
func sourceScalar(name string, number int) definition {
	compute := func(e *Evaluator, state *step.State, values []float64) { values[0] = e.scalar(number, state) }
	return definition{name: name, components: 1, sampled: true, compute: compute}
}
