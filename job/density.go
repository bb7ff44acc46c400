package job

import (
	"context"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/writer"
)

func (r *runner) sumsDensity() bool {
	return r.spec.Density != "" || r.io.Density != nil && r.spec.Command == "trace"
}

// wantsOnlyDensity reports whether a job has said nothing of its lines, so that they need not be kept.
func (r *runner) wantsOnlyDensity() bool {
	s := &r.spec
	return r.sumsDensity() && r.io.Lines == nil && s.Outputs == nil && !s.Last && s.Every == 0 && s.Interval == "" &&
		s.Section == "" && s.Attr == nil && s.Keep == nil
}

// planDensity gives the density its final name, and refuses one that could not be written.
func (r *runner) planDensity(ctx context.Context) (err error) {
	switch {
	case r.sumsDensity() && r.spec.Resume:
		return usage.Errorf("-resume cannot tell whether a density is finished, so it cannot go with -density")
	case r.density == "":
		return nil
	case r.density == output.Stream:
		return usage.Errorf("-density needs a file, whose extension picks the format")
	case r.rank.Count > 1 && !strings.Contains(r.density, shardMark):
		return usage.Errorf("a shard sums only its own lines, so -density needs %s in its name; "+
			"the density of the job is the sum of those files", shardMark)
	}
	if r.density, err = r.expand(r.density); err != nil {
		return err
	}
	return output.Try(ctx, output.Scalar, r.densityOptions(), r.density)
}

// densityOptions leaves out those that only suit lines.
func (r *runner) densityOptions() writer.Options {
	options := r.outputs.Options
	options.Keep, options.Color = "", ""
	return options
}

// createDensity starts the file of the density, if the job has one.
func (r *runner) createDensity(ctx context.Context) (err error) {
	if r.density == "" {
		return nil
	}
	grid := cells.Centres(r.volume.Header().Grid)
	r.densityFile, err = writer.CreateScalar(ctx, r.density, "density", grid, r.densityOptions())
	return err
}

// completeDensity delivers the density, and returns its file, if there is one, to be put in place with the others.
func (r *runner) completeDensity(behind flow.Backdrop) (files []writer.Output, err error) {
	density := r.outcome.summary.Density
	if density != nil {
		if density.Backdrop, err = backdrop.OfDensity(behind, r.outcome.summary.Schema); err != nil {
			return nil, err
		}
	}
	if r.densityFile != nil {
		r.densityFile.SetBackdrop(density.Backdrop)
		files, err = []writer.Output{r.densityFile}, r.densityFile.Write(density.Values)
	}
	if err == nil && density != nil && r.io.Density != nil {
		err = r.io.Density(density)
	}
	return files, err
}
