package plan

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// shortestMovingEdge returns the shortest of the edges along whose axis any node moves. It reads only until it knows.
func (p *Plan) shortestMovingEdge(ctx context.Context, store *volume.Store, edges [3]float64) (float64, error) {
	shortest, found := slices.Min(edges[:]), math.Inf(1)
	if math.IsInf(shortest, 1) {
		return 1, nil
	}
	isLonger := func(edge float64) bool { return edge > shortest*(1+1e-6) && !math.IsInf(edge, 1) }
	if !slices.ContainsFunc(edges[:], isLonger) {
		return shortest, nil
	}
	rows := p.rates()
	for a, row := range rows {
		rows[a] = exact.Scale(row, math.Abs(p.Job.Axes[a].Unit))
	}
	// Where the axes are not the world's, rounding leaves a trace of motion along every one.
	noise := 0.0
	if !p.System.Aligned {
		noise = 1e-6
	}
	err := store.Scan(ctx, p.Start, volume.Scanner{
		OnHost: func(_ flow.Box, nodes []flow.Node) bool {
			for i := 0; i < len(nodes) && found > shortest; i++ {
				v := vectorOf(nodes[i])
				for a, row := range rows {
					if edges[a] < found && math.Abs(exact.Dot(row, v)) > float64(noise*sumOfSizes(v)) {
						found = edges[a]
					}
				}
			}
			return found > shortest
		},
		OnCard: func(ctx context.Context, snapshot *card.Snapshot) error {
			moves, err := snapshot.Moves(ctx, rows, noise)
			for a, edge := range edges {
				if moves[a] && err == nil {
					found = min(found, edge)
				}
			}
			return err
		},
	})
	if math.IsInf(found, 1) {
		return shortest, err
	}
	return found, err
}

func sumOfSizes(v r3.Vector) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

func vectorOf(node flow.Node) r3.Vector {
	return r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}
}

// cellTime returns the time in which no node moves further than its own cell, in any snapshot that lines can use.
// That is +Inf if nothing moves.
func (p *Plan) cellTime(ctx context.Context, store *volume.Store) (_ float64, err error) {
	speeds := p.newSpeedScan(store.Threads)
	scan := func(time float64) (float64, error) {
		err := store.Scan(ctx, time, speeds.scanner())
		return p.longestStep(speeds.cellTime()), err
	}
	// Between faces, steps suit their cells, and this only scales them, unless it is also the clock of kicks.
	if p.Options.Pathlines && (!p.Job.Uses(step.Staggered) || p.Job.Uses(step.Diffuses)) {
		err = p.visitReachable(scan)
	} else {
		_, err = scan(p.Start)
	}
	return speeds.cellTime(), err
}

// A speedScan measures the speed of nodes in their own cells.
type speedScan struct {
	threads int
	// rows turn a vector into grid units, and perUnit has, for each node of an axis, the cells in one grid unit there.
	rows    [3]r3.Vector
	perUnit [3][]float64
	// staggered says that nodes hold fluxes, of so many cells, which count along the axes with moves.
	staggered bool
	moves     [3]bool
	cells     [3]int
	// fastest is the square of the greatest speed so far.
	fastest greatest
}

func (p *Plan) newSpeedScan(threads int) *speedScan {
	s := &speedScan{threads: threads, staggered: p.Job.Uses(step.Staggered)}
	for a, axis := range p.Header.Grid.Axes {
		s.moves[a], s.cells[a] = axis.N > 1, max(axis.N-1, 1)
		measure := p.System.Axes[a].MeasuredBy
		s.rows[a], s.perUnit[a] = p.rate(a, measure), slices.Repeat([]float64{1}, axis.N)
		if measure != a || axis.N == 1 || p.Job.Uses(step.Framed) || axis.Coords == nil {
			continue
		}
		for i := range axis.N {
			before, after := math.Abs(axis.Width(max(i-1, 0))), math.Abs(axis.Width(min(i, axis.N-2)))
			s.perUnit[a][i] = math.Abs(p.Job.Axes[a].Unit) / min(before, after)
		}
	}
	return s
}

// cellTime returns the time in which the fastest node so far crosses its cell.
func (s *speedScan) cellTime() float64 { return 1 / math.Sqrt(s.fastest.get()) }

func (s *speedScan) scanner() volume.Scanner {
	return volume.Scanner{OnHost: s.onHost, OnCard: s.onCard}
}

func (s *speedScan) onCard(ctx context.Context, snapshot *card.Snapshot) error {
	square, err := snapshot.FastestSquared(ctx, s.rows, s.perUnit)
	if err == nil {
		s.fastest.add(square)
	}
	return err
}

func (s *speedScan) onHost(box flow.Box, nodes []flow.Node) bool {
	dims := box.Dims()
	parallel.Each(s.threads, dims[1]*dims[2], 1<<16/dims[0]+1, func(from, to int) {
		if s.staggered {
			s.fastest.add(s.fastestFace(box, nodes, from, to))
			return
		}
		var most float64
		alongX, perUnitX := s.rows[0], s.perUnit[0][box.Min[0]:]
		for row := from; row < to; row++ {
			alongY := exact.Scale(s.rows[1], s.perUnit[1][box.Min[1]+row%dims[1]])
			alongZ := exact.Scale(s.rows[2], s.perUnit[2][box.Min[2]+row/dims[1]])
			for i, node := range nodes[row*dims[0]:][:dims[0]] {
				v := vectorOf(node)
				x := exact.Dot(alongX, v) * perUnitX[i]
				cells := r3.Vector{X: x, Y: exact.Dot(alongY, v), Z: exact.Dot(alongZ, v)}
				if square := exact.Dot(cells, cells); square > most {
					most = square
				}
			}
		}
		s.fastest.add(most)
	})
	return true
}

// A greatest keeps the greatest of the numbers that any goroutine adds, or 0.
type greatest struct {
	mutex sync.Mutex
	value float64
}

func (g *greatest) add(x float64) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.value = max(g.value, x)
}

func (g *greatest) get() float64 {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.value
}
