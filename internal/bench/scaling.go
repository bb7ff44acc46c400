package bench

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/trace"
)

// A ThreadRow is the CPU's best path on so many threads, for last points.
type ThreadRow struct {
	Threads int `json:"threads"`
	Timing
	SpeedUp float64 `json:"speed_up"`
	// Efficiency is SpeedUp over the threads, or over the physical cores if those are fewer.
	Efficiency float64 `json:"efficiency"`
}

func (b *bench) scaleThreads(ctx context.Context) error {
	printRow := b.out.table("Threads (last points)", column{"threads", 7}, column{"seeds ", 9}, column{"steps/s", 8},
		column{"speed-up", 9}, column{"per core", 9}, column{"call, ms", 9})
	var count int
	for threads := 1; threads < 2*b.Threads; threads *= 2 {
		row := ThreadRow{Threads: min(threads, b.Threads)}
		s := b.subject(trace.CPU)
		s.config.Threads = row.Threads
		r, err := b.open(s)
		if err != nil {
			return err
		}
		if _, err = r.warmUp(ctx); err == nil && count == 0 {
			count, err = r.fit(ctx, 2*b.Budget) // one thread gets longer, so that all of them have work enough
		}
		if err == nil {
			row.Timing, err = r.time(ctx, count)
		}
		if r.close(); err != nil {
			return err
		}
		cores := row.Threads
		if physical := b.Report.Machine.Cores; physical > 0 {
			cores = min(cores, physical)
		}
		row.SpeedUp = 1
		if threads > 1 {
			row.SpeedUp = ratio(row.Rate, b.Report.Threads[0].Rate)
		}
		row.Efficiency = row.SpeedUp / float64(cores)
		b.Report.Threads = append(b.Report.Threads, row)
		printRow(fmt.Sprint(row.Threads), seedsOf(count, b.allSeeds(trace.CPU)), perSecond(row.Rate),
			times(row.SpeedUp), percent(row.Efficiency), millis(row.Seconds.Call))
	}
	return nil
}

// A GrowthRow compares calls for last points before and after the "seeds" or the "steps" grew tenfold.
type GrowthRow struct {
	Backend string `json:"backend"`
	Grown   string `json:"grown"`
	Before  Timing `json:"before"`
	After   Timing `json:"after"`
	// Work is the factor on the steps really taken, and Time that on the whole call.
	Work float64 `json:"work_factor"`
	Time float64 `json:"time_factor"`
}

const growthFactor = 10

func (b *bench) growWork(ctx context.Context) error {
	printRow := b.out.table("Ten times the work (whole calls for last points)", column{"back end", -8},
		column{"grown", -6}, column{"seeds before ", 14},
		column{"before, ms", 11}, column{"after, ms", 10}, column{"steps taken", 12}, column{"time", 7})
	for _, backend := range b.backends() {
		for _, grown := range []string{"seeds", "steps"} {
			row := GrowthRow{Backend: backend.String(), Grown: grown}
			if err := b.grow(ctx, b.subject(backend), &row); err != nil {
				return err
			}
			row.Work = ratio(float64(row.After.Steps), float64(row.Before.Steps))
			row.Time = ratio(row.After.Seconds.Call, row.Before.Seconds.Call)
			b.Report.Growth = append(b.Report.Growth, row)
			printRow(row.Backend, grown, seedsOf(row.Before.Seeds, b.allSeeds(backend)),
				millis(row.Before.Seconds.Call), millis(row.After.Seconds.Call), times(row.Work), times(row.Time))
		}
	}
	if isPlainBox(b.grid()) {
		b.out.note("Where the steps grow, all axes wrap, so that lines do not end sooner.")
	}
	return nil
}

func (b *bench) grow(ctx context.Context, s subject, row *GrowthRow) error {
	if row.Grown == "steps" && isPlainBox(b.grid()) {
		wrapAllAxes(&s)
	}
	r, err := b.open(s)
	if err != nil {
		return err
	}
	defer r.close()
	if _, err := r.warmUp(ctx); err != nil {
		return err
	}
	count, err := r.fit(ctx, b.Budget/4)
	if err != nil {
		return err
	}
	if row.Before, err = r.time(ctx, count); err != nil {
		return err
	}
	if row.Grown == "seeds" {
		count *= growthFactor
	} else {
		r.options.Steps = int(min(growthFactor*int64(b.Steps), trace.MaxSteps))
	}
	row.After, err = r.time(ctx, count)
	return err
}
