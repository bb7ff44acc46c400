package step

import "github.com/flowtrace/flowtrace/flow"

// Features is the set of things that a job needs beyond steady RK4 on a uniform grid.
type Features uint32

// The features. Those of an axis are its x form shifted left by the axis's number.
const (
	UnevenX Features = 1 << iota
	UnevenY
	UnevenZ
	PeriodicX
	PeriodicY
	PeriodicZ
	Turned     // the grid has directions of its own
	LonLat     // x and y are degrees
	Paged      // the volume is a cache of bricks
	Normalizes // samples are scaled to length 1
	Factored   // nodes are normalized, so that a true vector needs their factors
	Unsteady   // the field is linear in time between two layers
	Adaptive   // RK45
	Measured   // lines add up their length
	Clocked    // lines add up their travel time, which t is not
	MinSpeed   // lines stop where they are slow
	Closing    // lines stop where they come back to their seed
	Meshed     // lines stop at surfaces
	KeepsPoints
	KeepsMarks
	Probing  // lines only sample the field at their seed
	Uncached // a baseline: every sample fetches its eight corners
	Filtered // a baseline: the texture unit interpolates

	Uneven   = UnevenX | UnevenY | UnevenZ
	Periodic = PeriodicX | PeriodicY | PeriodicZ
	Timed    = Unsteady | Adaptive // steps differ, so t is summed and not counted
	Keeps    = KeepsPoints | KeepsMarks
	Geometry = Uneven | Periodic | Turned | LonLat | Paged
)

// A Node is a vector and its factor.
type Node = flow.Node

// An Axis is one axis of the grid, as stepping needs it.
type Axis struct {
	// Coords has the coordinate of every node, and Widths the width of every cell in grid units, if the axis is uneven.
	// Both include the cell that closes a periodic axis.
	Coords []float64
	Widths []float32
	// Origin is the coordinate of node 0, and Unit that of one grid unit. It is negative on a descending axis.
	Origin, Unit float64
	// Span is the period in grid units, or 0.
	Span float64
	// Weight is the length of a grid unit, relative to the other axes.
	Weight float64
	// Last is the number of the last cell, and Nodes the number of nodes that are used, which is 1 on a flat axis.
	// A periodic axis leaves out a last node that repeats the first, so Volume.Dims may be greater.
	Last, Nodes float32
	// Low and High bound the domain, as shares of the first cell and of the last: 0 and 1, but for margins.
	Low, High float32
	// Seam is the share of the last cell past which a wrapped point belongs before the first node.
	Seam float32
	// Homing is the number of cells from which a step of one grid unit could come near the seed.
	Homing float32
}

// A Volume is where the nodes are: a whole field, or a pool of slots that each hold one brick.
type Volume struct {
	// Layers holds the nodes on the host, and Textures on the GPU. The second is the later snapshot of a pathline,
	// or the Filtered view of the first.
	Layers   [2][]Node `cuda:"host"`
	Textures [2]uint64
	// Pages gives the slot of each brick, x fastest, or -1.
	Pages []int32 `cuda:"changes"`
	// Dims is the number of nodes in the field, or in one slot. On the host, slots follow each other along z.
	Dims [3]int32
	// Shift is the binary logarithm of a brick's cells, and Bricks their number, along each axis.
	Shift, Bricks [3]int32
	// Halo is the number of cells round a brick that its slot holds too, so that one brick serves a whole step.
	Halo [3]int32
	// Tiles is the number of slots that lie side by side in a texture, along x and y.
	Tiles [2]int32
}

// A Job is all that lines have in common.
type Job struct {
	Features Features
	// Every thins the points that are kept.
	Every int32

	Axes   [3]Axis
	Volume Volume
	// Latitudes has the latitude of every node along y, and Degrees that of one grid unit, for LonLat.
	Latitudes []float32
	Degrees   float32
	// Wraps says that points of periodic axes come out within the domain.
	Wraps bool
	// Offset and Directions place a Turned grid, and Inverse has the rows that undo it.
	Offset              Point
	Directions, Inverse [3]Point

	// Scale turns a vector into grid units per step. Metric keeps the part of it that counts as speed.
	Scale, Metric Matrix
	// Step is what a whole step adds to t. LengthScale and TimeScale do the same for a Trial's Length and Lapse.
	Step, LengthScale, TimeScale float64

	// Direction is the way in which lines go. With Both, each seed has two, and the backward one comes first.
	Direction flow.Direction
	// Stalls says that a line that hardly moves is stagnant. Under a time limit only one at an exact zero is.
	Stalls bool
	// Limit is the step limit of seeds that have none of their own.
	Limit int32
	// TimeSteps steps use up MaxTime, the last with LastShare of a step, unless steps are Timed.
	TimeSteps int32
	LastShare float32
	// MaxTime and MaxLength are huge where there is no limit.
	MaxTime, MaxLength float64
	// LeastSpeed is the limit of MinSpeed. A step that moves less than Creep grid units is never common.
	LeastSpeed, Creep float32

	// Tolerance is in cells. LeastShare and MostShare bound a line's Share. CellBound also bounds a step by a cell.
	Tolerance, LeastShare, MostShare float32
	CellBound                        bool

	// Window holds the times of the two layers, and Series those of the first and last snapshot.
	// Like every time here, they count from the job's start.
	Window, Series [2]float64

	Surfaces Surfaces
}

func (job *Job) apply(matrix *Matrix, v Vector) Vector {
	if job.Uses(Turned) {
		return Vector{matrix[0].dot(v), matrix[1].dot(v), matrix[2].dot(v)}
	}
	return Vector{float32(matrix[0][0] * v[0]), float32(matrix[1][1] * v[1]), float32(matrix[2][2] * v[2])}
}

// Halves returns the number of lines that each seed starts.
func (job *Job) Halves() int {
	if job.Direction == flow.Both {
		return 2
	}
	return 1
}
