package writer_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// traced stands in for a tracer: it returns a line of one step along x, from the seed (0, id, 0).
func traced(id int64) *flow.Lines {
	grid := flow.UniformGrid([3]int{2, 2, 2}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	return &flow.Lines{
		Schema:  &flow.Schema{Grid: grid, Normalization: flow.NormalizeOff, Step: 0.5, Every: 1},
		IDs:     []int64{id},
		Offsets: []int64{0, 2},
		Ends:    [][2]flow.End{{1: {T: 0.5, Steps: 1, Stop: flow.StopSteps}}},
		Points:  flow.Floats{F32: []float32{0, float32(id), 0, 0.5, float32(id), 0}},
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Two files from one trace. Neither appears unless both are complete.
func ExampleCreate() {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)

	var files []*writer.File
	for _, name := range []string{"lines.vtp", "lines.npz"} {
		file, err := writer.Create(context.Background(), filepath.Join(folder, name), writer.Options{})
		check(err)
		defer file.Close()
		files = append(files, file)
	}
	for _, file := range files {
		check(file.Write(traced(0))) // once for each batch
	}
	check(writer.Commit(files...))

	entries, _ := os.ReadDir(folder)
	fmt.Println(entries[0].Name(), entries[1].Name())
	// Output: lines.npz lines.vtp
}

// Two processes would each write one shard, and a third would merge them.
func ExampleOpenShards() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)

	paths := []string{filepath.Join(folder, "part0.npz"), filepath.Join(folder, "part1.npz")}
	for i, path := range paths {
		file, err := writer.Create(ctx, path,
			writer.Options{Shard: &writer.Shard{Index: i, Count: 2, Seeds: 2, Digest: "job 1"}})
		check(err)
		check(file.Write(traced(int64(i))))
		check(file.Commit())
	}

	shards, err := writer.OpenShards(ctx, paths, writer.Options{})
	check(err)
	out := writer.NewCSV(ctx, os.Stdout, writer.Options{})
	check(shards.Merge(ctx, out.Write))
	check(out.Commit())
	// Output:
	// id,step,t,x,y,z,stop
	// 0,0,0,0,0,0,
	// 0,1,0.5,0.5,0,0,steps
	// 1,0,0,0,1,0,
	// 1,1,0.5,0.5,1,0,steps
}

func ExampleWriteVolume() {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)

	field, err := flow.Analytic("abc", [3]int{10, 10, 10})
	check(err)
	path := filepath.Join(folder, "abc.raw")
	check(writer.WriteVolume(context.Background(), path, field, writer.Options{}))

	info, _ := os.Stat(path)
	fmt.Println(info.Size(), "bytes")
	// Output: 12012 bytes
}

func ExampleNewScalarCSV() {
	grid := flow.UniformGrid([3]int{2, 2, 1}, r3.Vector{}, r3.Vector{X: 0.5, Y: 2, Z: 1})
	out := writer.NewScalarCSV(context.Background(), os.Stdout, "ftle", grid, writer.Options{})
	check(out.Write([]float32{0.1, 0.2, float32(math.NaN()), 0.4}))
	check(out.Commit())
	// Output:
	// x,y,z,ftle
	// 0,0,0,0.1
	// 0.5,0,0,0.2
	// 0,2,0,
	// 0.5,2,0,0.4
}
