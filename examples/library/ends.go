package main

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// streamEnds counts where the lines of many random seeds leave an ABC flow.
// No more than a batch of them is ever in memory.
func streamEnds(ctx context.Context, config trace.Config, seeds int64) error {
	abc, err := flow.Analytic("abc", [3]int{32, 32, 32})
	if err != nil {
		return err
	}
	tracer, err := trace.New(abc, config)
	if err != nil {
		return err
	}
	defer tracer.Close()

	var exits [flow.FaceZMax + 1]int64
	summary, err := tracer.Trace(ctx, trace.Random(seeds), trace.Options{Last: true}, func(lines *flow.Lines) error {
		for _, ends := range lines.Ends {
			exits[ends[1].Face]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("ends (%s): %d lines take %d steps, and leave through", summary.Engine, summary.Seeds, summary.Steps)
	for face := flow.FaceXMin; face <= flow.FaceZMax; face++ {
		fmt.Printf(" %v %d", face, exits[face])
	}
	fmt.Println()
	return nil
}
