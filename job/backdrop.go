package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

// This file has what lies behind the lines in pictures, and the option slice.

// Backdrop returns what a picture draws behind the lines of a trace with this Spec, with its Slice, for their
// [flow.Schema]. It traces nothing. The Spec is as for [Field.Run], and has no outputs.
func (f *Field) Backdrop(ctx context.Context, spec Spec) (behind flow.Backdrop, err error) {
	if spec.Outputs != nil || spec.Density != "" || spec.Stats != "" || cmp.Or(spec.Command, "trace") != "trace" {
		return "", usage.Errorf("a backdrop is that of a trace, and is written to no file")
	}
	to := IO{Backdrop: func(found flow.Backdrop) { behind = found }}
	_, err = f.run(ctx, spec, &runner{io: to, onlyBackdrop: true})
	return behind, err
}

// placeSlice resolves the option slice on a grid, for the pictures of values on its nodes.
func (r *runner) placeSlice(grid flow.Grid, units flow.Units) error {
	if r.slice == nil {
		return nil
	}
	plane, err := r.slice.Plane.On(grid, units.Axes)
	if err == nil {
		_, _, err = backdrop.PlaceSlice(grid, *plane)
	}
	if err != nil {
		return usage.BadValue("slice", r.spec.Slice, err)
	}
	r.outputs.Options.Slice = plane
	return nil
}

// sliceNodes is placeSlice for a result that has values of its own, and a lattice unless that is nil.
func (r *runner) sliceNodes(grid *flow.Grid, units flow.Units) error {
	switch {
	case r.slice == nil || grid == nil:
		return nil
	case r.slice.Name != "":
		return usage.Errorf("-slice takes the name of a scalar only for lines; this picture shows its own values")
	}
	return r.placeSlice(*grid, units)
}

// sliceSaved is sliceNodes for a result that has come back with its backdrop.
func (r *runner) sliceSaved(grid *flow.Grid, behind flow.Backdrop) error {
	given, err := backdrop.Decode(behind)
	if err != nil {
		return usage.Mark(err)
	}
	return r.sliceNodes(grid, given.Units)
}

// sliceLines refuses a slice that the field does not have, and settles its scalar.
func (r *runner) sliceLines(header flow.Header) error {
	if err := r.placeSlice(header.Grid, header.Units); err != nil || r.slice == nil {
		return err
	}
	if r.slice.Name == "" && backdrop.IsScalar(r.spec.Color, header) {
		r.slice.Name = r.spec.Color
	}
	r.slice.Name = cmp.Or(r.slice.Name, "speed")
	if r.spec.Section != "" && r.spec.Range != "" { // the default of a section, by seed, has no range
		r.outputs.Options.Color = cmp.Or(r.spec.Color, r.slice.Name)
	}
	if err := backdrop.CheckSlice(header, *r.outputs.Options.Slice, r.slice.Name); err != nil {
		return usage.BadValue("slice", r.spec.Slice, err)
	}
	return nil
}

// checkKeptSlice refuses a slice that lines which have been traced do not have.
func (r *runner) checkKeptSlice(schema *flow.Schema) error {
	if r.slice == nil || schema == nil {
		return nil
	}
	given, err := backdrop.Decode(schema.Backdrop)
	if err = cmp.Or(err, r.placeSlice(schema.Grid, schema.Units)); err != nil {
		return err
	}
	a, value, _ := backdrop.PlaceSlice(schema.Grid, *r.outputs.Options.Slice)
	if kept := given.Slice; kept == nil || kept.Axis != a || kept.Value != value ||
		cmp.Or(r.slice.Name, kept.Name) != kept.Name {
		return usage.Errorf("the lines do not carry this slice, and their field is not open to give it; "+
			"trace them with -slice %s", r.spec.Slice)
	}
	attribute, _, _ := strings.Cut(r.spec.Color, ".")
	isColor := func(a flow.Attribute) bool { return a.Name == attribute || a.Name == r.spec.Color }
	if r.spec.Color == given.Slice.Name && !slices.ContainsFunc(schema.Attributes, isColor) {
		r.outputs.Options.Color = "" // it names the slice, on which lines are plain
	}
	return nil
}

// findBackdrop samples the field once the lines are traced, if anything will draw them.
func (r *runner) findBackdrop(ctx context.Context) (flow.Backdrop, error) {
	options, slice, name := r.tracing.options, r.outputs.Options.Slice, ""
	forLines := r.outputs.Draws() || r.sharded() && r.rank.Index == 0
	forDensity := output.HasExtension(r.density, ".png")
	if r.io.Backdrop != nil && (r.onlyBackdrop || slice != nil || r.backdropIsCheap()) {
		forLines, forDensity = true, forDensity || r.io.Density != nil
	}
	if !forLines && !forDensity {
		return "", nil
	}
	if options.Density = forDensity; !forLines {
		slice = nil
	} else if slice != nil {
		name = r.slice.Name
	}
	key := backdropKey(options, slice, name)
	if last := r.field.backdrop.Load(); last != nil && last.key == key {
		return last.backdrop, nil
	}
	found, err := r.tracer.Backdrop(ctx, options, slice, name)
	if err == nil {
		r.field.backdrop.Store(&keptBackdrop{key, found})
	}
	return found, err
}

// backdropIsCheap reports whether it is worth finding for a caller who may never draw. That of a large field takes far
// longer than a few lines do, but not than a density.
func (r *runner) backdropIsCheap() bool {
	const smallField = 1 << 14 // nodes
	return r.outcome.summary.Bricks == 0 && r.field.onCard == nil &&
		(r.io.Density != nil || r.volume.Info().Grid.Box().Len() <= smallField)
}

// A keptBackdrop spares the next job on a Field from sampling it again.
type keptBackdrop struct {
	key      string
	backdrop flow.Backdrop
}

// backdropKey stands for all that a backdrop depends on.
func backdropKey(o trace.Options, slice *flow.Section, name string) string {
	return hashOf(func(hash io.Writer) {
		if o.Time != nil {
			_, _ = fmt.Fprintln(hash, *o.Time)
		}
		_, _ = fmt.Fprintln(hash, o.Pathlines && o.Direction == flow.Backward, o.Interpolate, o.Walls, o.Periodic,
			o.Density, o.Section, slice, name)
		for _, solid := range o.Solids {
			digestMesh(hash, solid)
		}
	})
}

// completeBackdrop gives the backdrop of a trace to its outputs and to the caller.
func (r *runner) completeBackdrop(ctx context.Context) (behind flow.Backdrop, err error) {
	if r.spec.Command != "trace" {
		return "", nil // a merge finds it in the schema
	}
	if behind, err = r.findBackdrop(ctx); err != nil {
		return "", err
	}
	if r.sink != nil {
		r.sink.SetBackdrop(behind)
	}
	if r.io.Backdrop != nil {
		r.io.Backdrop(behind)
	}
	return behind, nil
}
