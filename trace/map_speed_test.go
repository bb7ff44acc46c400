package trace_test

import (
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// BenchmarkQ is for profiles. 'flowtrace bench -sections maps' gives the figures.
func BenchmarkQ(b *testing.B) {
	source, err := flow.Analytic("charges", [3]int{129, 129, 65})
	if err != nil {
		b.Fatal(err)
	}
	tracer, err := trace.New(testfield.Load(b, source), trace.Config{Backend: trace.CPU, Threads: 1})
	if err != nil {
		b.Fatal(err)
	}
	defer tracer.Close()
	seeds := trace.Grid(400, 400, 1).Within(xyz(-2.25, -2.25, 0), xyz(2.25, 2.25, 0))
	options := trace.Options{Check: trace.CheckOff}
	for b.Loop() {
		if _, _, err := tracer.Map(b.Context(), seeds, []string{"q"}, options); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(seeds.Len())*float64(b.N)/b.Elapsed().Seconds(), "values/s")
}
