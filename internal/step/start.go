package step

import "github.com/flowtrace/flowtrace/flow"

// seedSlack is the fraction of a cell by which a seed may lie outside, and still be put on the face.
const seedSlack = 1e-3

// Start returns line number i of a batch, which has Halves lines for each seed.
func (job *Job) Start(seeds *Seeds, i int) Line {
	seed := i / job.Halves()
	line := Line{MaxSteps: job.stepLimit(seeds, i), Size: 1}
	if job.Uses(Adaptive) {
		line.Size = clamp(1, job.Control.MinSize, job.Control.MaxSize)
	} else if job.Uses(LocalSteps) {
		line.Size = job.Control.MaxSize
	}
	if job.Direction == flow.Backward || job.Direction == flow.Both && i%2 == 0 {
		line.Size = -line.Size
	}
	if job.Uses(Unsteady) && len(seeds.Releases) > 0 {
		line.State.T, line.State.Carried[Time] = seeds.Releases[seed], seeds.Releases[seed]
	}
	if job.Uses(Diffuses) {
		line.Number = uint32(seeds.Index(seed))
	}
	if line.Weight = 1; len(seeds.Shares) > 0 {
		line.Weight = seeds.Shares[seed]
	}
	if job.Uses(Curvilinear | Mapped) {
		job.place(&line.State, seeds.Located[seed])
	} else {
		job.place(&line.State, job.nearestImage(job.Coordinates(seeds.Point(seed))))
	}
	if line.Seed = line.State.At; job.Uses(CutsAtSection) {
		line.Side = job.firstSide(&line.State)
	}
	if job.Uses(StopsAtMeshes) && line.State.Stop == Running && len(job.Surfaces.Solids) > 0 {
		point := job.meshPoint(line.State)
		if job.Surfaces.encloses(point) {
			line.State.Stop = InsideSolid
		} else {
			line.State.Surface = job.Surfaces.solidUnder(point)
		}
	}
	return line
}

func (job *Job) stepLimit(seeds *Seeds, line int) int32 {
	if len(seeds.MaxSteps) > 0 && seeds.MaxSteps[line] >= 0 {
		return seeds.MaxSteps[line]
	}
	return job.Limits.Steps
}

// MostSlots returns a bound on the slot in which a line of a batch ends.
func (job *Job) MostSlots(seeds *Seeds, line int) int64 {
	steps := min(job.stepLimit(seeds, line), job.Limits.TimeSteps)
	if job.Uses(CutsAtSection) {
		// A step that ends within rounding of a crossing is followed by one of size 0.
		return min(int64(job.Limits.Crossings), 2*int64(steps)+2)
	}
	if job.Uses(CutsAtIntervals) {
		return int64(min(float64(steps), job.Limits.Time/job.Interval+2))
	}
	return job.Slot(&Line{Steps: steps})
}

// place puts a state at some coordinates of the grid, or marks it as outside.
func (job *Job) place(state *State, coords Point) {
	for a := range 3 {
		if job.Axes[a].Nodes > 1 && !job.placeOnAxis(state, a, coords[a]) {
			state.At, state.Turns, state.Stop = Position{}, [3]int32{}, flow.StopOutside
			return
		}
	}
}

// mostTurns keeps a seed's count of periods within an int32.
const mostTurns = 1e9

func (job *Job) placeOnAxis(state *State, a int, x float64) bool {
	axis := &job.Axes[a]
	// A seed that misses a node only by the rounding of its coordinate is on it, and needs no neighbour.
	rounding := float64(0x1p-50*(abs64(x)+abs64(axis.Origin))) / abs64(axis.Unit)
	if job.Uses(PeriodicX << a) {
		turns := floor64(((x-axis.Origin)/axis.Unit + rounding) / axis.Span)
		if !(abs64(turns) < mostTurns) {
			return false
		}
		state.Turns[a] = int32(turns)
		x -= float64(float64(turns*axis.Span) * axis.Unit)
	}
	units := (x - axis.Origin) / axis.Unit
	cell := lesser64(greater64(floor64(units+rounding), 0), float64(axis.Last))
	fraction := units - cell
	if job.Uses(UnevenX << a) {
		low, high := 0, int(axis.Last)
		for low < high {
			middle := (low + high + 1) / 2
			if (x-axis.Coords[middle])/axis.Unit >= -rounding {
				low = middle
			} else {
				high = middle - 1
			}
		}
		cell, fraction = float64(low), (x-axis.Coords[low])/(axis.Coords[low+1]-axis.Coords[low])
	}
	if !(fraction >= float64(axis.Low)-seedSlack && fraction <= float64(axis.High)+seedSlack) {
		return false
	}
	width := job.Width(a, float32(cell))
	if float64(abs64(fraction)*float64(width)) <= rounding {
		fraction = 0
	}
	state.At.Cell[a] = float32(cell)
	state.At.Offset[a] = float32(clamp(float32(fraction), axis.Low, axis.High) * width)
	return true
}
