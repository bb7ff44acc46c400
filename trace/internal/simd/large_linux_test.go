package simd

import (
	"math"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// sparseJob returns a job on a field of zeros that is periodic along every axis.
// It takes no memory until it is written.
func sparseJob(t *testing.T, dims [3]int32) *step.Job {
	size := int64(dims[0]) * int64(dims[1]) * int64(dims[2]) * int64(nodeBytes)
	const flags = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	memory, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		t.Skipf("no room for %s of addresses: %v", hostmem.Size(float64(size)), err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	_ = unix.Madvise(memory, unix.MADV_NOHUGEPAGE) // only to touch less
	job := &step.Job{Features: step.Periodic, Every: 1, Step: 1}
	job.Limits = step.Limits{TimeSteps: math.MaxInt32, Time: step.Unlimited, Move: step.StagnantMove}
	job.Volume.Dims, job.Volume.Layers[0] = dims, hostmem.View[step.Node](memory)
	for a, n := range dims {
		job.Axes[a] = step.Axis{Span: float64(n), Last: float32(n - 1), Nodes: float32(n), High: 1}
		job.Geometry.Scale[a][a] = 0.25
	}
	return job
}

// Lines cross the corner where the last node meets the first, so they need the greatest indices and the longest hops.
func TestLargestFields(t *testing.T) {
	needPaths(t)
	for name, dims := range map[string][3]int32{
		"nearly 2³² nodes": {2048, 2048, 1023}, "the longest axis": {1 << 24, 15, 17},
	} {
		t.Run(name, func(t *testing.T) {
			job := sparseJob(t, dims)
			const side = 12
			for i := range side * side * side {
				index := 0
				for a, near := range [3]int{i / side / side, i / side % side, i % side} {
					n := int(dims[2-a])
					index = index*n + (near-side/2+n)%n
				}
				job.Volume.Layers[0][index] = step.Node{1 + float32(i%7)/20, 1 + float32(i%11)/30, 1 + float32(i%13)/40}
			}
			lines := make([]step.Line, 20)
			for i := range lines {
				lines[i] = step.Line{MaxSteps: 20, Size: 1}
				cell := step.Vector{job.Axes[0].Last - 3, job.Axes[1].Last - 3, job.Axes[2].Last - 3}
				lines[i].State.At = step.Position{Cell: cell, Offset: step.Vector{float32(i) / 20}}
			}
			steps := CountSteps(t)
			compare(t, job, lines, blockLanes, carefully(job, lines))
			if all := int64(20 * len(lines) * len(Paths())); steps.Load() != all {
				t.Errorf("the vector paths took %d of %d steps", steps.Load(), all)
			}
		})
	}
}
