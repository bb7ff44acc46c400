package step

import "github.com/flowtrace/flowtrace/flow"

// seedSlack is the share of a cell by which a seed may lie outside, and still be put on the face.
const seedSlack = 1e-3

// Start returns line number i of a batch, which has Halves lines for each seed.
func (job *Job) Start(seeds *Seeds, i int) Line {
	seed := i / job.Halves()
	line := Line{Limit: job.Limit, Share: 1}
	if job.Uses(Adaptive) {
		line.Share = clamp(1, job.LeastShare, job.MostShare)
	}
	if job.Direction == flow.Backward || job.Direction == flow.Both && i%2 == 0 {
		line.Share = -line.Share
	}
	if len(seeds.Limits) > 0 && seeds.Limits[seed] >= 0 {
		line.Limit = seeds.Limits[seed]
	}
	if job.Uses(Unsteady) && len(seeds.Births) > 0 {
		line.Mark.T, line.Mark.Clock = seeds.Births[seed], seeds.Births[seed]
	}
	job.Place(&line.Mark, seeds.Point(seed))
	line.Seed = line.Mark.At
	if job.Uses(Meshed) && line.Mark.Stop == Running && len(job.Surfaces.Solids) > 0 {
		point := job.GridPoint(&line.Seed)
		if job.Surfaces.buries(point) {
			line.Mark.Stop = InsideSolid
		} else {
			line.Mark.Surface = job.Surfaces.footing(point)
		}
	}
	return line
}

// Place puts a mark at a point of the world, or marks it as outside.
func (job *Job) Place(mark *Mark, point Point) {
	coords := job.Unturn(point)
	if job.Uses(LonLat) {
		coords[0] = job.NearestLongitude(coords[0])
	}
	for a := range 3 {
		if job.Axes[a].Nodes > 1 && !job.placeOnAxis(mark, a, coords[a]) {
			mark.At, mark.Turns, mark.Stop = Position{}, [3]int32{}, flow.StopOutside
			return
		}
	}
}

// NearestLongitude moves a longitude by whole turns, until it is within half a turn of the domain's middle.
func (job *Job) NearestLongitude(longitude float64) float64 {
	axis := &job.Axes[0]
	far := Position{Cell: Vector{axis.Last, 0, 0}, Offset: Vector{job.Width(0, axis.Last), 0, 0}}
	middle := axis.Origin + float64(float64(job.GridPoint(&far)[0]*0.5)*axis.Unit)
	if abs64(longitude-middle) <= 180 {
		return longitude
	}
	return longitude - float64(360*floor64((longitude-middle)/360+0.5))
}

// mostTurns keeps a seed's count of periods within an int32.
const mostTurns = 1e9

func (job *Job) placeOnAxis(mark *Mark, a int, x float64) bool {
	axis := &job.Axes[a]
	// A seed that misses a node only by the rounding of its coordinate is on it, and needs no neighbour.
	rounding := float64(0x1p-50*(abs64(x)+abs64(axis.Origin))) / abs64(axis.Unit)
	if job.Uses(PeriodicX << a) {
		turns := floor64(((x-axis.Origin)/axis.Unit + rounding) / axis.Span)
		if !(abs64(turns) < mostTurns) {
			return false
		}
		mark.Turns[a] = int32(turns)
		x -= float64(float64(turns*axis.Span) * axis.Unit)
	}
	units := (x - axis.Origin) / axis.Unit
	cell := lesser64(greater64(floor64(units+rounding), 0), float64(axis.Last))
	share := units - cell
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
		cell, share = float64(low), (x-axis.Coords[low])/(axis.Coords[low+1]-axis.Coords[low])
	}
	if !(share >= float64(axis.Low)-seedSlack && share <= float64(axis.High)+seedSlack) {
		return false
	}
	width := job.Width(a, float32(cell))
	if float64(abs64(share)*float64(width)) <= rounding {
		share = 0
	}
	mark.At.Cell[a], mark.At.Offset[a] = float32(cell), float32(clamp(float32(share), axis.Low, axis.High)*width)
	return true
}
