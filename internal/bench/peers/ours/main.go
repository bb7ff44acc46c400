// Command ours is flowtrace's side of "make bench-peers". It times library calls as the peers' are timed:
// from seeds in memory to results in memory. It prints the least time and the engine as JSON.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"time"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace"
)

var (
	vectorsPath = flag.String("vectors", "", "float32 u, v and w of each node of a cube, x fastest")
	seedsPath   = flag.String("seeds", "", "float64 x, y and z of each seed")
	endsPath    = flag.String("ends", "", "gets float64 x, y, z and the steps taken, for each seed")
	nodes       = flag.Int("nodes", 0, "along each axis")
	step        = flag.Float64("step", 0, "in cells")
	steps       = flag.Int("steps", 0, "the most of a line")
	threads     = flag.Int("threads", 0, "that trace")
	repeats     = flag.Int("repeats", 1, "timed runs")
	backend     = flag.String("backend", "cpu", "cpu or cuda")
	normalize   = flag.String("normalize", "nodes", "nodes or samples")
	output      = flag.String("output", "last",
		"last, lines (all are kept, as the peers do) or streamed (each batch is dropped)")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "ours:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	vectors, vectorsErr := os.ReadFile(*vectorsPath)
	points, seedsErr := os.ReadFile(*seedsPath)
	if err := errors.Join(vectorsErr, seedsErr); err != nil {
		return err
	}
	grid := flow.UniformGrid([3]int{*nodes, *nodes, *nodes}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	field, err := flow.NewField(grid, hostmem.View[float32](vectors))
	if err != nil {
		return err
	}
	if *normalize == "nodes" {
		field.Normalize()
	}
	config := trace.Config{Threads: *threads}
	if err := config.Backend.UnmarshalText([]byte(*backend)); err != nil {
		return err
	}
	tracer, err := trace.New(field, config)
	if err != nil {
		return err
	}
	defer tracer.Close()
	seeds := trace.Points(hostmem.View[r3.Vector](points)...)
	options := trace.Options{
		Step: trace.Step{Size: *step}, Steps: *steps, Last: *output == "last", Check: trace.CheckOff,
	}

	var ends []float64
	summary, err := tracer.Trace(ctx, seeds, options, func(lines *flow.Lines) error {
		for i := range lines.Len() {
			p := lines.Point(i, lines.Count(i)-1)
			ends = append(ends, p.X, p.Y, p.Z, float64(lines.Ends[i][1].Steps))
		}
		return nil
	})
	if err != nil {
		return err
	}
	least := math.Inf(1)
	for range *repeats {
		seconds, err := timeCall(ctx, tracer, seeds, options)
		if err != nil {
			return err
		}
		least = min(least, seconds)
	}
	if err := os.WriteFile(*endsPath, hostmem.Bytes(ends), 0o600); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": least, "engine": summary.Engine})
}

func timeCall(ctx context.Context, tracer *trace.Tracer, seeds trace.Seeds, options trace.Options) (float64, error) {
	var kept []*flow.Lines
	if *output != "streamed" {
		debug.FreeOSMemory() // the peers' lines go to fresh pages too
	}
	start := time.Now()
	_, err := tracer.Trace(ctx, seeds, options, func(lines *flow.Lines) error {
		if *output != "streamed" {
			kept = append(kept, lines.Clone())
		}
		return nil
	})
	return time.Since(start).Seconds(), err
}
