package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/trace"
)

// A SweepRow has the times of whole library calls for last points, at one count of seeds.
type SweepRow struct {
	Seeds int `json:"seeds"`
	// CPU is absent where it would have taken too long.
	CPU float64 `json:"cpu_seconds,omitempty"`
	// Resident is a call on a GPU that has the field. Cold is a first call: it starts CUDA and uploads the field.
	Resident float64 `json:"gpu_resident_seconds,omitempty"`
	Cold     float64 `json:"gpu_cold_seconds,omitempty"`
	// Auto is the back end that a first call picks by itself.
	Auto string `json:"auto"`
}

func (b *bench) sweepSeeds(ctx context.Context) error {
	backends := b.backends()
	var rows []SweepRow
	for count := b.allSeeds(backends[len(backends)-1]); len(rows) == 0 || count >= fewestSeeds; count /= 4 {
		rows = slices.Insert(rows, 0, SweepRow{Seeds: count, Auto: trace.CPU.String()})
	}
	printRow := b.out.table("Seed count (whole calls for last points, in ms)", column{"seeds", 9}, column{"cpu", 9},
		column{"gpu, resident", 14}, column{"faster", 7}, column{"gpu, with start-up", 20},
		column{"faster", 7}, column{"auto picks", 11})
	// The resident GPU goes first: while its tracer is open, CUDA's context lives, and no start is a cold one.
	if err := b.sweepResident(ctx, rows); err != nil {
		return err
	}
	cpu, err := b.open(b.subject(trace.CPU))
	if err != nil {
		return err
	}
	defer cpu.close()
	cpuHasTime := true
	for _, row := range rows {
		if cpuHasTime {
			timing, err := cpu.time(ctx, row.Seeds)
			if err != nil {
				return err
			}
			row.CPU = timing.Seconds.Call
			cpuHasTime = row.CPU < b.Budget.Seconds()
		}
		if b.hasGPU() {
			if err := b.startCold(ctx, &row); err != nil {
				return err
			}
		}
		b.Report.Sweep = append(b.Report.Sweep, row)
		printRow(fmt.Sprint(row.Seeds), millis(row.CPU), millis(row.Resident), faster(row.CPU, row.Resident),
			millis(row.Cold), faster(row.CPU, row.Cold), row.Auto)
	}
	if b.Report.Sweep[len(rows)-1].CPU == 0 {
		b.out.note("The CPU stops after its first call of more than %v.", b.Budget)
	}
	if b.hasGPU() {
		b.out.note("Start-up is one run of a new tracer, with the %s ms that loading the driver took. "+
			"It is what auto weighs.", millis(b.Report.Machine.Driver))
	}
	return nil
}

func (b *bench) sweepResident(ctx context.Context, rows []SweepRow) error {
	if !b.hasGPU() {
		return nil
	}
	gpu, err := b.open(b.subject(trace.CUDA))
	if err != nil {
		return err
	}
	defer gpu.close()
	if _, err := gpu.trace(ctx, rows[len(rows)-1].Seeds, nil); err != nil {
		return err
	}
	for i := range rows {
		timing, err := gpu.time(ctx, rows[i].Seeds)
		if err != nil {
			return err
		}
		rows[i].Resident = timing.Seconds.Call
	}
	return nil
}

// startCold sees what Auto picks, and times a first call on the GPU, which may be that very call.
func (b *bench) startCold(ctx context.Context, row *SweepRow) error {
	row.Auto = ""
	for _, backend := range []trace.Backend{trace.Auto, trace.CUDA} {
		start := time.Now()
		r, err := b.open(b.subject(backend))
		if err != nil {
			return err
		}
		summary, err := r.trace(ctx, row.Seeds, nil)
		row.Cold = b.Report.Machine.Driver + time.Since(start).Seconds()
		if r.close(); err != nil {
			return err
		}
		if row.Auto = cmp.Or(row.Auto, summary.Backend.String()); summary.Backend == trace.CUDA {
			break
		}
	}
	return nil
}

func faster(cpu, gpu float64) string {
	switch {
	case cpu == 0 || gpu == 0:
		return absent
	case gpu < cpu:
		return trace.CUDA.String()
	}
	return trace.CPU.String()
}
