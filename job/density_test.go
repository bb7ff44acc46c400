package job_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/trace"
)

func TestADensityInMemoryIsThatOfTheFile(t *testing.T) {
	const line = "-seeds random:20 -steps 30 "
	direct, saved := filepath.Join(t.TempDir(), "d.vti"), filepath.Join(t.TempDir(), "d.vti")
	csvOf(t, line+"-density "+direct)
	var density *trace.Density
	report, err := job.Run(t.Context(), specOf(t, line), job.IO{Density: func(d *trace.Density) error {
		density = d
		return nil
	}})
	check(t, err)
	check(t, job.SaveDensity(t.Context(), job.Spec{Outputs: []string{saved}}, density))
	if readFile(t, saved) != readFile(t, direct) || report.Points != 20 {
		t.Errorf("the two densities differ, or the job kept more than its ends: %d points", report.Points)
	}

	check(t, os.Remove(direct))
	unwanted := errors.New("unwanted")
	_, err = job.Run(t.Context(), specOf(t, line+"-density "+direct), job.IO{Density: func(*trace.Density) error {
		return unwanted
	}})
	if _, absent := os.Stat(direct); !errors.Is(err, unwanted) || absent == nil {
		t.Errorf("the job ends with %v, and its file has %v", err, absent)
	}
}
