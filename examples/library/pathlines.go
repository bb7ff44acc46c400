package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// followPathlines follows particles through a series of files, and saves their paths for ParaView.
// With no files, it writes a double gyre first.
func followPathlines(ctx context.Context, config trace.Config, folder string, snapshots []string) error {
	if len(snapshots) == 0 {
		snapshots = []string{filepath.Join(folder, "gyre.pvd")}
		gyre, err := flow.Analytic("double-gyre", [3]int{65, 33, 1})
		if err == nil {
			err = writer.WriteVolume(ctx, snapshots[0], gyre, writer.Options{})
		}
		if err != nil {
			return err
		}
	}
	volume, err := reader.Open(ctx, reader.Options{}, snapshots...)
	if err != nil {
		return err
	}
	defer volume.Close()
	tracer, err := trace.New(volume, config)
	if err != nil {
		return err
	}
	defer tracer.Close()

	file, err := writer.Create(ctx, filepath.Join(folder, "pathlines.vtp"), writer.Options{})
	if err != nil {
		return err
	}
	defer file.Close()
	options := trace.Options{Pathlines: true, Steps: 100_000, Every: 10, Attributes: []string{"speed", "t"}}
	summary, err := tracer.Trace(ctx, trace.Random(1000), options, file.Write)
	if err != nil {
		return err
	}
	fmt.Printf("pathlines (%s): %d of %d last through %d snapshots, with %d points\n",
		summary.Engine, summary.Stops[flow.StopTime], summary.Seeds, volume.Header().Snapshots(), summary.Points)
	return file.Commit()
}
