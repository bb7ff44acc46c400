package picture

import (
	"cmp"
	"math"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// This file tells apart the nodes that have no value. The cause travels in the bits of a node's NaN, so it stays
// with the node through every cut and turn of its grid.

const quietNaN = 0x7fc00000

func noValue(cause backdrop.Cause) float32 { return math.Float32frombits(quietNaN | uint32(cause)) }

// causeOf is the reverse of noValue. A number has no cause.
func causeOf(value float32) backdrop.Cause {
	if bits := math.Float32bits(value); bits&^0xff == quietNaN {
		return backdrop.Cause(bits)
	}
	return backdrop.None
}

// explain gives the nodes of a quantity their causes.
func (q *quantity) explain(grid flow.Grid, behind *backdrop.Backdrop) error {
	causeAt, err := behind.Nodes.On(grid)
	at, ownsValue := q.at, q.keepsValues
	q.at = func(node int) float32 {
		value, cause := at(node), causeAt(node)
		if value != value || cause != backdrop.None && !ownsValue {
			return noValue(cause)
		}
		return value
	}
	return err
}

// addCauses gives a legend a key for each cause among the values, and keeps that for the others only if there are any.
func addCauses(legend *scene.Legend, values []float32, missing string, light bool) {
	var present [256]bool
	for _, value := range values {
		if value-value != 0 {
			present[causeOf(value)] = true
		}
	}
	if last := len(legend.Keys) - 1; last >= 0 && legend.Keys[last].Tone == scene.NoTone && !present[backdrop.None] {
		legend.Keys = legend.Keys[:last]
	}
	missing = cmp.Or(missing, "land") // with no name, it is the ground beneath levels that follow it
	labels := []string{
		backdrop.Missing: missing, backdrop.Outside: "outside the domain",
		backdrop.Aground: "met " + missing, backdrop.Left: "left the domain", backdrop.Stopped: "met a surface",
	}
	if missing == "land" {
		labels[backdrop.Aground] = "ran aground"
	} else if !strings.HasPrefix(missing, "land") {
		labels[backdrop.Aground] = "met a " + missing
	}
	for cause, label := range labels {
		if present[cause] && label != "" {
			legend.AddKey(label, scene.CausePalette(light)[cause])
		}
	}
}
