package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// A JobRow is a whole job on a resident field, from seeds in host memory to a finished file, with the default check.
type JobRow struct {
	// Output is "last" or "lines", and Format the file's extension.
	Output     string   `json:"output"`
	Format     string   `json:"format"`
	Attributes []string `json:"attributes,omitempty"`
	Backend    string   `json:"backend"`
	Seeds      int      `json:"seeds"`
	Points     int64    `json:"points"`
	Bytes      int64    `json:"bytes"`
	// Seconds is the job's time, and PlainSeconds that of plain writes of as many bytes.
	Seconds      float64 `json:"seconds"`
	PlainSeconds float64 `json:"plain_write_seconds"`
}

var threeAttributes = []string{"speed", "time", "vorticity"}

var jobs = []JobRow{
	{Output: "last", Format: ".npz"},
	{Output: "lines", Format: ".npz"},
	{Output: "lines", Format: ".npz", Attributes: []string{"speed"}},
	{Output: "lines", Format: ".npz", Attributes: threeAttributes},
	{Output: "lines", Format: ".vtp", Attributes: threeAttributes},
	{Output: "lines", Format: ".csv"},
}

// A job of whole lines takes one in so many of the workload's seeds, to keep its file within a few GB.
const seedsPerLine = 10

func (b *bench) timeJobs(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "flowtrace-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for _, backend := range b.backends() {
		if err := b.timeJobsOn(ctx, backend, folder); err != nil {
			return err
		}
	}
	b.out.note("A job goes from seeds in memory to a finished file, on a resident field, with the default check. "+
		"Plain writes put as many bytes into the same folder, within %s. Neither waits for the disk.", os.TempDir())
	return nil
}

func (b *bench) timeJobsOn(ctx context.Context, backend trace.Backend, folder string) error {
	r, err := b.open(b.subject(backend))
	if err != nil {
		return err
	}
	defer r.close()
	warm, err := r.warmUp(ctx)
	if err != nil {
		return err
	}
	printRow := b.out.table("Whole jobs on "+warm.Engine+" (times in ms)",
		column{"output", -11}, column{"attributes", -21}, column{"seeds", 9}, column{"MB", 7}, column{"job", 7},
		column{"points/s", 9}, column{"plain writes", 13}, column{"job/writes", 11})
	for _, row := range jobs {
		if row.Backend, row.Seeds = backend.String(), b.allSeeds(backend); row.Output == "lines" {
			row.Seeds = max(row.Seeds/seedsPerLine, 1)
		}
		if err := r.timeJob(ctx, &row, filepath.Join(folder, "job"+row.Format)); err != nil {
			return fmt.Errorf("%s to %s: %w", row.Output, row.Format, err)
		}
		b.Report.Jobs = append(b.Report.Jobs, row)
		printRow(row.Output+" "+row.Format, strings.Join(row.Attributes, ","), fmt.Sprint(row.Seeds),
			fmt.Sprint(row.Bytes/1e6), millis(row.Seconds), perSecond(ratio(float64(row.Points), row.Seconds)),
			millis(row.PlainSeconds), times(ratio(row.Seconds, row.PlainSeconds)))
	}
	return nil
}

// timeJob fills in a row with the best times of its runs.
func (r *runner) timeJob(ctx context.Context, row *JobRow, path string) error {
	r.options.Last, r.options.Attributes, r.options.Check = row.Output == "last", row.Attributes, trace.CheckSample
	r.options.Counted = nil
	if _, err := r.warmUp(ctx); err != nil {
		return err
	}
	var spent time.Duration
	for run := 0; r.bench.runsAgain(run, spent); run++ {
		took, err := r.saveJob(ctx, row, path)
		if err != nil {
			return err
		}
		plain, err := writePlainly(path, row.Bytes)
		if err != nil {
			return err
		}
		spent += took + plain
		if run == 0 || took.Seconds() < row.Seconds {
			row.Seconds = took.Seconds()
		}
		if run == 0 || plain.Seconds() < row.PlainSeconds {
			row.PlainSeconds = plain.Seconds()
		}
	}
	return nil
}

// saveJob does a job once, notes its size, and removes its file.
func (r *runner) saveJob(ctx context.Context, row *JobRow, path string) (time.Duration, error) {
	if _, err := r.bench.seeds(row.Seeds); err != nil {
		return 0, err
	}
	start := time.Now()
	file, err := writer.Create(ctx, path, writer.Options{Threads: r.config.Threads, Lines: int64(row.Seeds)})
	if err != nil {
		return 0, err
	}
	defer file.Close()
	r.options.Counted = file.Expect
	summary, err := r.trace(ctx, row.Seeds, file.Write)
	if err == nil {
		err = file.Commit()
	}
	took := time.Since(start)
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	row.Points, row.Bytes = summary.Points, info.Size()
	return took, os.Remove(path)
}

// writePlainly times the writing of a file of some size, and removes it.
func writePlainly(path string, size int64) (time.Duration, error) {
	block := []byte(strings.Repeat("flowing ", 1<<20))
	start := time.Now()
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	for ; size > 0 && err == nil; size -= int64(len(block)) {
		_, err = file.Write(block[:min(size, int64(len(block)))])
	}
	err = errors.Join(err, file.Close())
	return time.Since(start), errors.Join(err, os.Remove(path))
}
