package volume

import (
	"math"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
)

func jobOf(dims [3]int) *step.Job {
	job := &step.Job{}
	for a, n := range dims {
		job.Axes[a] = step.Axis{Nodes: float32(n), Last: float32(max(n-2, 0))}
	}
	return job
}

func TestBrickingKeepsToItsMemoryAndItsTexture(t *testing.T) {
	for _, dims := range [][3]int{
		{2048, 2048, 2048}, {100_000, 30, 1}, {1, 5000, 5000}, {9, 9, 100_000}, {300, 300, 300},
	} {
		for _, nodes := range []int64{100_000, 3_000_000, 1 << 33} {
			for _, limit := range [][3]int{{16384, 16384, 16384}, {2048, 512, 256}} {
				b := NewBricking(jobOf(dims), nodes, 0.25, 0, limit)
				held := int64(b.slots) * int64(b.slotNodes())
				if held > min(nodes, MaxHeldNodes) || b.slots < min(b.count(), leastSlots)/2 ||
					!b.inTexture(b.slots-1).In(flow.Box{Max: limit}) {
					t.Errorf("%v nodes, room for %d, a texture of %v: %+v", dims, nodes, limit, b)
				}
				last := b.window(int32(b.count() - 1))
				if last.Max[0] < dims[0] || last.Max[1] < dims[1] || last.Max[2] < dims[2] {
					t.Errorf("%v nodes: the last brick holds %v", dims, last)
				}
			}
		}
	}
}

func TestSmallBricksStayLongestAlongRows(t *testing.T) {
	unlimited := [3]int{math.MaxInt32, math.MaxInt32, math.MaxInt32}
	if b := NewBricking(jobOf([3]int{512, 512, 512}), 2_000_000, 0.25, 0, unlimited); b.shift != [3]int{6, 4, 4} {
		t.Errorf("the sides are 2 to the power of %v", b.shift)
	}
}

func TestWindowsWrapRoundSeamsAndStopAtFaces(t *testing.T) {
	job, whole := jobOf([3]int{5, 4, 3}), flow.Box{Max: [3]int{5, 4, 3}}
	job.Axes[0].Last, job.Axes[0].Span, job.Axes[2].Last, job.Axes[2].Span = 4, 5, 2, 3
	for shift := -7; shift < 7; shift++ {
		window := flow.Box{Min: [3]int{shift, -1, -shift}, Max: [3]int{shift + 8, 6, 2 - shift}}
		got := make([][3]int, window.Len())
		each := func(box flow.Box, visit func(at int, node [3]int)) {
			for at, dims := 0, box.Dims(); at < box.Len(); at++ {
				visit(at, [3]int{
					box.Min[0] + at%dims[0], box.Min[1] + at/dims[0]%dims[1], box.Min[2] + at/dims[0]/dims[1],
				})
			}
		}
		err := readWindow(job, window, got, func(box flow.Box, dst [][3]int) error {
			each(box, func(at int, node [3]int) { dst[at] = node })
			return flow.Header{Grid: flow.Grid{Axes: [3]flow.Axis{{N: 5}, {N: 4}, {N: 3}}}}.CheckRead(0, box, len(dst))
		})
		if err != nil {
			t.Fatal(err)
		}
		each(window, func(at int, node [3]int) {
			want := [3]int{(node[0] + 15) % 5, node[1], (node[2] + 15) % 3}
			if node[1] >= 0 && node[1] < whole.Max[1] && got[at] != want {
				t.Errorf("the window %v has the node %v at %v, want %v", window, got[at], node, want)
			}
		})
	}
}

func TestSlabsFollowEachOtherInMemory(t *testing.T) {
	for _, dims := range [][3]int{{3, 4, 5}, {300, 300, 50}, {1000, 1500, 2}, {2 * slabNodes, 2, 2}} {
		box, next := flow.Box{Min: [3]int{1, 2, 3}, Max: [3]int{1 + dims[0], 2 + dims[1], 3 + dims[2]}}, 0
		for _, slab := range Slabs(box) {
			first := box.Index(slab.Min[0], slab.Min[1], slab.Min[2])
			if first != next || !slab.In(box) || slab.Len() > max(slabNodes, dims[0]) {
				t.Fatalf("%v has the slab %v after %d nodes", box, slab, next)
			}
			next += slab.Len()
		}
		if next != box.Len() {
			t.Errorf("the slabs of %v have %d nodes", box, next)
		}
	}
}

func TestIntervalAt(t *testing.T) {
	for _, c := range []struct {
		t                 float64
		forward, backward int
	}{{-1, 0, 0}, {-0.5, 0, 0}, {0, 1, 0}, {1, 1, 1}, {2, 2, 1}, {5, 2, 2}} {
		times := []float64{10, 11, 13, 16}
		forward, backward := IntervalAt(times, 11, c.t, 1), IntervalAt(times, 11, c.t, -1)
		if forward != c.forward || backward != c.backward {
			t.Errorf("from %g, lines go on in the intervals %d and %d, want %d and %d",
				c.t, forward, backward, c.forward, c.backward)
		}
	}
}
