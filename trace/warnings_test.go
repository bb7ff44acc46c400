package trace_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

const aboutBending, aboutSolids = "-normalize samples", "-mask speed:"

// wantWarnings traces a field with normalized nodes, and returns the result.
func wantWarnings(t *testing.T, name string, source flow.Source, bending, solids bool) result {
	t.Helper()
	j := job{source: source, nodes: true, seeds: trace.Random(300), options: trace.Options{Steps: 1}}
	r := j.run(t)
	if warned(r, aboutBending) != bending || warned(r, aboutSolids) != solids {
		t.Errorf("%s: the warnings are %q", name, r.Warnings)
	}
	// Whoever asks for the nodes to be normalized, or stops slow lines, needs no advice.
	j.options.Normalization, j.options.MinSpeed = flow.NormalizeNodes, 1e-30
	if asked := j.run(t); asked.Warnings != nil {
		t.Errorf("%s: the warnings are still %q", name, asked.Warnings)
	}
	return r
}

func TestOrdinaryFieldsGetNoWarning(t *testing.T) {
	for _, field := range flow.AnalyticFields() {
		for _, nodes := range []int{8, 16, 48} {
			wantWarnings(t, field.Name, testfield.Analytic(t, field.Name, nodes), false, false)
		}
	}
	for _, width := range []float64{2, 8, 30} {
		jet := func(p r3.Vector) r3.Vector { return xyz(math.Exp(-(p.Y*p.Y+p.Z*p.Z)/width), 0, 0) }
		wantWarnings(t, "a jet", steady(box(), jet), false, false)
	}
}

func TestSolidsThatCreepGetAWarningInBricksToo(t *testing.T) {
	for _, creep := range []float64{1e-3, 1e-12, 0} {
		for _, cells := range []int{0, 4} {
			channel := steady(box(), func(p r3.Vector) r3.Vector { return xyz(max(1-p.Y*p.Y/9, creep), 0, 0) })
			j := job{source: channel, seeds: trace.Random(300), options: trace.Options{Steps: 1}}
			j.choice.BrickCells = cells
			if r := j.run(t); warned(r, aboutSolids) != (creep > 0) {
				t.Errorf("solids at %g, bricks of %d: the warnings are %q", creep, cells, r.Warnings)
			}
		}
	}
}

func TestWarningsOnPublicFields(t *testing.T) {
	for _, name := range []string{
		"osuflow/tornado/1.vec", "osuflow/circle.vec", "vtk-legacy/RectGrid2.vtk", "vtk-xml/bubble_velocity.vti",
		"nrrd/slicer_deformationField.nrrd", "amira/testvector3c.am",
	} {
		wantWarnings(t, name, publicVolume(t, name), false, false)
	}
	wantWarnings(t, "the carotid", publicVolume(t, "vtk-legacy/carotid.vtk"), true, false)

	plate := publicVolume(t, "numpy/coldplate_velocity_field.npz")
	warnings := wantWarnings(t, "the cold plate", plate, true, true).Warnings
	_, advice, _ := strings.Cut(strings.Join(warnings, " "), aboutSolids)
	advice, _, _ = strings.Cut(advice, " ")
	speed, err := strconv.ParseFloat(advice, 64)
	if err != nil || speed < 0.003 || speed > 1 {
		t.Fatalf("the advice is %q, and the plate's solids move at about 3e-4, its fluid at 150", advice)
	}
	if r := (job{source: flow.MaskSlow(plate, speed), seeds: trace.Random(10)}).run(t); r.Warnings != nil {
		t.Errorf("with the mask, the warnings are %q", r.Warnings)
	}
}

func TestStepsAndLinesOfDoubtfulLengthGetAWarning(t *testing.T) {
	grid := testfield.Grids()["uniform"]
	spinUp := formula(grid, func(p r3.Vector, time float64) r3.Vector { return eddy(p, 0).Mul(0.01 + 4*time) }, 0, 1)
	still := formula(grid, eddy)
	for want, j := range map[string]job{
		"can miss what lies between": {source: spinUp, options: trace.Options{Pathlines: true, Step: stepOf(0.1)}},
		"crosses up to 11.3 cells": {
			source: still, options: trace.Options{MaxTime: 1, Step: stepOf(1)}, choice: tuning.Choice{BrickCells: 16},
		},
		"rounding can add": {source: still, options: trace.Options{Step: stepOf(1e-5)}},
		"beyond the cap": {
			source: still, options: trace.Options{Steps: 200_000, Check: trace.CheckOff},
			config: trace.Config{Memory: 2 << 20},
		},
		"": {
			source: still, options: trace.Options{MaxTime: 1}, choice: tuning.Choice{BrickCells: 16},
		},
	} {
		j.seeds = trace.Points(xyz(1, 0, 0))
		if got := strings.Join(j.run(t).Warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("the warnings are %q, want %q", got, want)
		}
	}
}
