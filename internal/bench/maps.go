package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// A MapRow is a map or a section of one of the standard magnetic problems.
type MapRow struct {
	Job     string `json:"job"`
	Backend string `json:"backend"`
	Timing
	// LineRate is Seeds over Seconds.Trace: for a map, its values a second.
	LineRate float64 `json:"lines_per_second"`
	// Share compares a section's Rate with that of the row before it, which has the same lines without one.
	Share float64 `json:"share,omitempty"`
}

// A section follows its lines for sectionTurns crossings. The tokamak takes about stepsPerTurn steps for each.
const sectionTurns, stepsPerTurn = 10, 400

// A mapJob is a row's subject, but for its back end.
type mapJob struct {
	name string
	subject
}

func (b *bench) timeMaps(ctx context.Context) error {
	jobs, err := b.mapJobs(ctx)
	if err != nil {
		return err
	}
	for _, backend := range b.backends() {
		printRow := b.out.table(fmt.Sprint("Maps and sections on ", backend),
			column{"job", -34}, column{"seeds ", 9}, column{"steps/seed", 11}, column{"steps/s", 8},
			column{"lines/s", 8}, column{"share", 6}, column{"call, ms", 9})
		for _, job := range jobs {
			job.config = b.subject(backend).config
			row, share := MapRow{Job: job.name, Backend: backend.String()}, ""
			if row.Timing, err = b.measureFeature(ctx, job.name, job.subject, &runner{}); err != nil {
				return fmt.Errorf("%s: %w", job.name, err)
			}
			if row.LineRate = ratio(float64(row.Seeds), row.Seconds.Trace); job.options.Section != nil {
				row.Share = ratio(row.Rate, b.Report.Maps[len(b.Report.Maps)-1].Rate)
				share = percent(row.Share)
			}
			b.Report.Maps = append(b.Report.Maps, row)
			printRow(job.name, seedsOf(row.Seeds, b.allSeeds(backend)), fmt.Sprint(row.Steps/int64(row.Seeds)),
				perSecond(row.Rate), perSecond(row.LineRate), share, millis(row.Seconds.Call))
		}
	}
	b.out.note("The fields are those of 'flowtrace gen', with the default step. The charges are seeded on a lattice " +
		"over the bottom face, and traced both ways. The share compares a section's steps/s with the row before it.")
	return nil
}

func (b *bench) mapJobs(ctx context.Context) ([]mapJob, error) {
	charges, chargesErr := b.problem(ctx, "charges")
	tokamak, tokamakErr := b.problem(ctx, "tokamak")
	if err := errors.Join(chargesErr, tokamakErr); err != nil {
		return nil, err
	}
	var jobs []mapJob
	for _, values := range [][]string{{"q"}, {"q", "length", "link"}, {"q", "twist"}} {
		plan, err := trace.NewMapJob(charges.Header(), trace.Random(1), values, trace.Options{})
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, mapJob{"charges, -values " + strings.Join(values, ","),
			subject{source: charges, options: plan.Options(), seeds: overBottom(charges.Header().Grid)}})
	}
	closed := func(count int) trace.Seeds {
		return trace.Random(int64(count)).Within(r3.Vector{X: 2.6, Z: -0.4}, r3.Vector{X: 3.4, Y: 2 * math.Pi, Z: 0.4})
	}
	ends := trace.Options{Steps: sectionTurns * stepsPerTurn, Last: true}
	section := trace.Options{Section: &flow.Section{Normal: r3.Vector{Y: 1}}, Crossings: sectionTurns}
	return append(jobs,
		mapJob{"tokamak, last points", subject{source: tokamak, options: ends, seeds: closed}},
		mapJob{fmt.Sprint("tokamak, -section -crossings ", sectionTurns),
			subject{source: tokamak, options: section, seeds: closed}},
	), nil
}

// problem loads one of flow.AnalyticFields on its own nodes, or on the workload's if those are fewer.
func (b *bench) problem(ctx context.Context, name string) (*flow.Field, error) {
	fields := flow.AnalyticFields()
	dims := fields[slices.IndexFunc(fields, func(f flow.AnalyticField) bool { return f.Name == name })].Dims
	if most := max(slices.Max(b.Report.Workload.Dims[:]), 8); most < StandardNodes/4 {
		dims = [3]int{most, most, most}
	}
	source, err := flow.Analytic(name, dims)
	if err != nil {
		return nil, err
	}
	return flow.Load(ctx, source, 0)
}

// overBottom returns what spreads about so many seeds over the face z-.
func overBottom(grid flow.Grid) func(count int) trace.Seeds {
	box := grid.Bounds()
	return func(count int) trace.Seeds {
		side := int(math.Sqrt(float64(count)))
		return trace.Grid(side, count/side, 1).Within(
			r3.Vector{X: box[0].Lo, Y: box[1].Lo, Z: box[2].Lo}, r3.Vector{X: box[0].Hi, Y: box[1].Hi, Z: box[2].Lo})
	}
}
