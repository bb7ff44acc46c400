package backdrop

import (
	"errors"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// A Cause says why a place has no value. The numbers never change.
type Cause uint8

// The causes. The last three are of the line that starts there.
const (
	None    Cause = iota
	Missing       // the field is missing, or solid
	Outside       // the place is not in the domain
	Aground       // the line came to a missing value
	Left          // the line left the domain
	Stopped       // the line met a mesh
	causeCount
)

// CauseOf returns what the ends of a line tell of its seed.
func CauseOf(ends *[2]flow.End) Cause {
	either := func(stop flow.Stop) bool { return ends[0].Stop == stop || ends[1].Stop == stop }
	switch {
	case either(flow.StopOutside):
		return Outside
	case either(flow.StopMasked) && ends[0].Steps == 0 && ends[1].Steps == 0:
		return Missing
	case either(flow.StopMasked):
		return Aground
	case either(flow.StopBoundary):
		return Left
	case either(flow.StopSurface):
		return Stopped
	}
	return None
}

// Runs holds causes as pairs of a cause and the number of times that it repeats.
type Runs [][2]int

// RunsOf packs causes.
func RunsOf(causes []Cause) (runs Runs) {
	for first, end := 0, 0; first < len(causes); first = end {
		for end < len(causes) && causes[end] == causes[first] {
			end++
		}
		runs = append(runs, [2]int{int(causes[first]), end - first})
	}
	return runs
}

// Causes is the reverse of RunsOf.
func (r Runs) Causes() []Cause {
	causes := make([]Cause, 0, r.Count(None)+r.Count(Missing))
	for _, run := range r {
		for range run[1] {
			causes = append(causes, Cause(run[0]))
		}
	}
	return causes
}

// Count returns the number of places that have a cause.
func (r Runs) Count(cause Cause) (count int) {
	for _, run := range r {
		if Cause(run[0]) == cause {
			count += run[1]
		}
	}
	return count
}

// check reports whether the runs fill a box of samples, of which there are at most so many along a side.
func (r Runs) check(dims [3]int, most int) error {
	left := float64(dims[0]) * float64(dims[1]) * float64(dims[2])
	valid := slices.Min(dims[:]) > 0 && slices.Max(dims[:]) <= most && left <= flow.MaxNodes
	for _, run := range r {
		valid = valid && run[0] >= 0 && run[0] < int(causeCount) && run[1] > 0
		left -= float64(run[1])
	}
	if !valid || left != 0 {
		return errors.New("its samples do not fill their box")
	}
	return nil
}

// Nodes has a cause for each node of a grid, or for every Stride-th along each axis.
type Nodes struct {
	Dims   [3]int
	Stride int
	Causes Runs
}

// newNodes returns the causes of all nodes of a grid, x fastest, or nil if none has one.
func newNodes(grid flow.Grid, causes []Cause) *Nodes {
	runs := RunsOf(causes)
	if runs.Count(None) == len(causes) {
		return nil
	}
	return &Nodes{Dims: grid.Dims(), Stride: 1, Causes: runs}
}

// strided returns the number of samples along each axis of a grid.
func strided(dims [3]int, stride int) [3]int {
	for a, n := range dims {
		dims[a] = (n-1)/stride + 1
	}
	return dims
}

// On returns the function that gives the cause of a node of a grid, by its index. Nil Nodes have none.
func (n *Nodes) On(grid flow.Grid) (func(node int) Cause, error) {
	if n == nil {
		return func(int) Cause { return None }, nil
	}
	dims := grid.Dims()
	if strided(dims, n.Stride) != n.Dims {
		return nil, errors.New("the backdrop of the picture belongs to another grid")
	}
	causes := n.Causes.Causes()
	if n.Stride == 1 {
		return func(node int) Cause { return causes[node] }, nil
	}
	return func(node int) Cause {
		nearest := func(a, i int) int { return min((i+n.Stride/2)/n.Stride, n.Dims[a]-1) }
		i, j, k := node%dims[0], node/dims[0]%dims[1], node/dims[0]/dims[1]
		return causes[nearest(0, i)+n.Dims[0]*(nearest(1, j)+n.Dims[1]*nearest(2, k))]
	}, nil
}

func (n *Nodes) check() error {
	switch {
	case n == nil:
		return nil
	case n.Stride < 1:
		return errors.New("its nodes have no stride")
	}
	return n.Causes.check(n.Dims, flow.MaxAxisNodes)
}
