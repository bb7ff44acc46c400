package trace_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// drawDrift gives a job some of the options for drifters and pores.
func drawDrift(t *rapid.T, j job) job {
	o, grid := &j.options, j.source.Header().Grid
	framed := grid.Coordinates != flow.Cartesian || grid.Points != nil && !grid.LonLat
	o.Walls = oneOf(t, "walls", trace.WallsStop, trace.WallsZero, trace.WallsSlip)
	if !framed && sometimes(t, "faces", 2) {
		o.Interpolate, j.nodes = trace.InterpolateFaces, false
		if o.Attributes = o.Attributes[:min(len(o.Attributes), 2)]; sometimes(t, "length", 2) {
			o.Attributes = append(o.Attributes[:len(o.Attributes):len(o.Attributes)], "length")
		}
		if o.Normalization == flow.NormalizeAuto && !o.Pathlines && sometimes(t, "unit vectors", 2) {
			o.Normalization = flow.NormalizeSamples
			return j.unlessRefused(t, "-interpolate faces", "-walls slip")
		}
	}
	if sometimes(t, "walls alone", 5) {
		return j.unlessRefused(t, "-interpolate faces", "-walls slip")
	}
	j.nodes, o.Normalization, o.Density = false, flow.NormalizeOff, sometimes(t, "density", 2)
	if sometimes(t, "interval", 2) {
		o.Interval, o.Every = oneOf(t, "interval", 0.1, 0.35, 1), 1
	}
	if !framed && sometimes(t, "diffusion", 2) {
		k := oneOf(t, "diffusivity", 0.01, 0.3, 5)
		if o.Diffusivity, o.StopClosed = xyz(k, k, oneOf(t, "vertical", k, 0)), false; grid.LonLat {
			o.Diffusivity.X, o.Diffusivity.Y = 1e10*k, 1e10*k
		}
		if sometimes(t, "long kicks", 3) && !grid.LonLat {
			o.Step = trace.Step{Size: 0.2}
		}
	}
	return j.unlessRefused(t, "-interpolate faces", "-walls slip")
}

func TestImplementationsAgreeOnAnyDrift(t *testing.T) {
	agreeOnAny(t, 150, func(t *rapid.T, j job) job {
		if j = drawDrift(t, j); j.options.Density {
			j.seeds = trace.Join(trace.Grid(3, 2, 3), trace.Random(30)) // which have no weights
		}
		j.probe = sometimes(t, "probe", 12)
		return j
	})
}
