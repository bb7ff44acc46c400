package job

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// ReaderOptions returns how the Spec has its volume read, for [reader.Open] and [reader.Inspect].
func (s Spec) ReaderOptions() (_ reader.Options, err error) {
	vector := func(name, text string, read func(string) (r3.Vector, error)) *r3.Vector {
		if text == "" {
			return nil
		}
		return new(parsed(&err, name, text, read))
	}
	options := reader.Options{
		Field: s.Field, Mask: s.Mask, Coords: s.Coords, Axes: s.Axes, DT: s.DT, TimeUnit: s.TimeUnit,
		DType: s.DType, Endian: s.Endian, Layout: s.Layout, Select: strings.Join(s.Select, ","), Columns: s.Columns,
		Frame: s.Frame, Interpolate: s.Interpolate,
		Crop:    parsed(&err, "crop", s.Crop, grammar.Crop),
		Origin:  vector("origin", s.Origin, grammar.Point),
		Spacing: vector("spacing", s.Spacing, grammar.Spacing),
		Dims:    parsed(&err, "dims", s.Dims, parse.Dims),
	}
	for a, period := range parsed(&err, "periodic", s.Periodic, grammar.Periodic) {
		options.Periodic[a] = period != trace.NotPeriodic
	}
	if err = cmp.Or(err, options.Validate()); err != nil {
		return reader.Options{}, usage.Mark(err)
	}
	return options, nil
}

// open refuses outputs that are not of this kind, reads the volume's header, and completes the options that need it.
func (r *runner) open(ctx context.Context, kind output.Kind) error {
	if r.field == nil && len(r.spec.Inputs) == 0 {
		return usage.Errorf("no volume was given; -help shows examples")
	}
	if err := r.planOutputs(ctx, kind); err != nil {
		return err
	}
	start := time.Now()
	if r.field == nil {
		volume, err := reader.Open(ctx, r.reading, r.spec.Inputs...)
		if err != nil {
			return err
		}
		r.field = newField(r.spec, r.spec.Inputs, volume)
	}
	r.volume = r.field.volume
	info := r.volume.Info()
	if err := checkRevolved(info.Grid, r.reading.Periodic); err != nil {
		return err
	}
	r.outcome.read += time.Since(start)
	r.outcome.input = describeVolume(r.field.names, info)
	if err := r.guard(info.Files); err != nil {
		return err
	}
	r.warn(info.Warnings...)
	return r.tracing.convertUnits(r.volume)
}

// checkRevolved refuses to wrap a φ that is still flat, as it is in a Field that was opened without that option.
func checkRevolved(grid flow.Grid, periodic [3]bool) error {
	if phi := grid.Coordinates.Phi(); phi >= 0 && periodic[phi] && grid.Axes[phi].N == 1 {
		return usage.Errorf("the field was opened flat along φ; to make it the same all round, "+
			"give -periodic %c when it is opened", "xyz"[phi])
	}
	return nil
}

// openToTrace is open and start, for a volume that must be fit for more than sampling.
func (r *runner) openToTrace(ctx context.Context, kind output.Kind) error {
	if err := r.open(ctx, kind); err != nil {
		return err
	}
	if refusal := r.volume.Info().Refusal; refusal != nil {
		return refusal
	}
	r.chooseEvenNormalization()
	if err := r.tracing.checkStepUnits(normalization(r.tracing.options, r.volume.Info())); err != nil {
		return err
	}
	mode := r.tracing.options.Normalization
	if r.spec.Command == "trace" {
		mode = normalization(r.tracing.options, r.volume.Info())
	}
	return r.start(ctx, mode == flow.NormalizeNodes)
}

// describeVolume says in a few lines what was opened and chosen.
func describeVolume(paths []string, info reader.Info) []string {
	line := fmt.Sprintf("%s: %s, %s", spell.Abridged(paths), info.Format, spell.Grid(info.Grid, info.Cells))
	if len(info.Times) > 1 {
		line += ", " + spell.Counted(len(info.Times), "snapshot")
	}
	lines := []string{line}
	if len(info.Fields) > 1 || info.Fields[0].Name != "" {
		lines = append(lines, "vectors: "+info.Vectors)
	}
	return append(lines, info.Notes...)
}
