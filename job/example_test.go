package job_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/trace"
)

// Trace as the command would, and read the lines.
func Example() {
	spec := job.Spec{Inputs: []string{"../testdata/tornado.raw"}, Seeds: []string{"random:3"}, Steps: new(50)}
	report, err := job.Run(context.Background(), spec, job.IO{Lines: func(lines *flow.Lines) error {
		for i := range lines.Len() {
			fmt.Println(lines.Count(i), "points:", lines.Ends[i][1].Stop)
		}
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Normalize, report.Stops, report.Warnings)
	// Output:
	// 51 points: steps
	// 28 points: boundary
	// 51 points: steps
	// nodes map[boundary:1 steps:2] []
}

// Keep only where a line crosses a plane, as in a Poincaré section.
func Example_section() {
	spec := job.Spec{
		Inputs: []string{"../testdata/tornado.raw"}, Seeds: []string{"point:14,14,14"}, Section: "x=14", Crossings: 3,
	}
	report, err := job.Run(context.Background(), spec, job.IO{Lines: func(lines *flow.Lines) error {
		ways := lines.Values[len(lines.Values)-1] // flow.CrossingAttribute comes last
		for i := range lines.Count(0) {
			p := lines.Point(0, i)
			fmt.Printf("step %d: %.1f %.1f %.1f, crossing %g\n", lines.StepAt(0, i), p.X, p.Y, p.Z, ways.At(i))
		}
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*report.Crossings, "crossings of", report.Section)
	// Output:
	// step 0: 14.0 14.0 14.0, crossing 0
	// step 30: 14.0 11.2 17.4, crossing 1
	// step 42: 14.0 13.6 18.5, crossing -1
	// step 101: 14.0 12.8 23.6, crossing 1
	// 3 crossings of x=14
}

// Take a job from JSON, and sample the field as CSV.
func Example_json() {
	const text = `{"command": "probe", "inputs": "../testdata/tornado.raw", "seeds": "point:-1,0,0"}`
	var spec job.Spec
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		log.Fatal(err)
	}
	report, err := job.Run(context.Background(), spec, job.IO{Stdout: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Probed.Missing, "outside")
	fmt.Println(json.Unmarshal([]byte(`{"max_tim": 5}`), &spec))
	// Output:
	// id,x,y,z,u,v,w
	// 0,-1,0,0,,,
	// 1 outside
	// there is no option "max_tim"; did you mean "max_time"?
}

// Compute an FTLE in two shards, and merge them into memory.
func Example_shards() {
	folder, err := os.MkdirTemp("", "shards")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	ctx, merge := context.Background(), job.Spec{Command: "merge"}
	for i := range 2 {
		part := filepath.Join(folder, fmt.Sprint(i, ".npz"))
		merge.Inputs = append(merge.Inputs, part)
		_, err := job.Run(ctx, job.Spec{
			Command: "ftle", Inputs: []string{"../testdata/tornado.raw"}, MaxTime: "2", Grid: "8,8,4",
			Shard: fmt.Sprint(i, "/2"), Outputs: []string{part},
		}, job.IO{})
		if err != nil {
			log.Fatal(err)
		}
	}
	_, err = job.Run(ctx, merge, job.IO{FTLE: func(ftle *trace.FTLE) error {
		fmt.Println(len(ftle.Values), "exponents on", ftle.Grid.Dims(), "nodes")
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 256 exponents on [8 8 4] nodes
}

// List what a front end would offer.
func ExampleOptions() {
	for _, o := range job.Options("probe")[:3] {
		fmt.Printf("%s: -%s %s\n", o.Topic, o.Name, o.Placeholder)
	}
	// Output:
	// Seeds: -seeds FILE|SOURCE
	// Seeds: -rng N
	// Output: -o FILE
}
