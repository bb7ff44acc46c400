package main

import (
	"context"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// traceOwnField traces the magnetic field round a thick wire, whose lines are circles,
// and compares their lengths with 2πr.
func traceOwnField(ctx context.Context, config trace.Config) error {
	const n, spacing, wire = 201, 0.01, 0.1
	grid := flow.UniformGrid([3]int{n, n, 1}, r3.Vector{X: -1, Y: -1}, r3.Vector{X: spacing, Y: spacing, Z: spacing})
	var vectors []float32
	for j := range n {
		for i := range n {
			p := grid.Position(i, j, 0)
			square := max(p.Norm2(), wire*wire)
			vectors = append(vectors, float32(-p.Y/square), float32(p.X/square), 0)
		}
	}
	field, err := flow.NewField(grid, vectors)
	if err != nil {
		return err
	}
	tracer, err := trace.New(field, config)
	if err != nil {
		return err
	}
	defer tracer.Close()

	var worst float64
	seeds := trace.Line(r3.Vector{X: 0.2}, r3.Vector{X: 0.9}, 50)
	options := trace.Options{StopClosed: true, Steps: 10_000, Attributes: []string{"length"}}
	summary, err := tracer.Trace(ctx, seeds, options, func(lines *flow.Lines) error {
		for i := range lines.Len() {
			length := lines.Values[0].At(int(lines.Offsets[i+1]) - 1)
			worst = max(worst, math.Abs(length/(2*math.Pi*lines.Point(i, 0).Norm())-1))
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("own memory (%s): %d of %d lines close, with lengths within %.2f%% of 2πr\n",
		summary.Engine, summary.Stops[flow.StopClosed], summary.Seeds, 100*worst)
	return nil
}
