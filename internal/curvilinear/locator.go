package curvilinear

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

const (
	// leafCells is the most cells in a leaf of the tree. Newton's method crosses that many in a few steps.
	leafCells = 32
	// slack is the fraction of a cell by which a point may lie outside, and still be put on the face.
	slack = 1e-3
	// Newton's method has converged once a step is below settled, since the next would be its square.
	settled     = 1e-6
	mostNewtons = 16
)

// A Locator finds the index of a point. Any number of goroutines may use it at once.
type Locator struct {
	Grid
	// normal is that of a planar grid. On a sphere each point is its own.
	normal   r3.Vector
	onSphere bool
	// tree halves the cells again and again. A branch's first half follows it.
	tree []branch
}

type branch struct {
	box      Box
	from, to [3]int32
	// skip is the next branch that is no part of this one.
	skip int32
}

// A Box lies along the world's axes.
type Box struct{ Low, High r3.Vector }

// BoxOf returns the least box that holds some points.
func BoxOf(points []r3.Vector) Box {
	box := Box{points[0], points[0]}
	for _, point := range points {
		box = box.Union(Box{point, point})
	}
	return box
}

// Union returns the least box that holds both.
func (b Box) Union(c Box) Box {
	return Box{
		r3.Vector{X: min(b.Low.X, c.Low.X), Y: min(b.Low.Y, c.Low.Y), Z: min(b.Low.Z, c.Low.Z)},
		r3.Vector{X: max(b.High.X, c.High.X), Y: max(b.High.Y, c.High.Y), Z: max(b.High.Z, c.High.Z)},
	}
}

func (b *Box) holds(p r3.Vector) bool {
	return p.X >= b.Low.X && p.X <= b.High.X && p.Y >= b.Low.Y && p.Y <= b.High.Y && p.Z >= b.Low.Z && p.Z <= b.High.Z
}

// NewLocator indexes a grid, which lies in a plane if it is flat.
func NewLocator(g Grid) *Locator { return (&Locator{Grid: g, normal: g.Normal()}).build() }

func (l *Locator) build() *Locator {
	cells := l.Cells()
	l.split([3]int32{}, [3]int32{int32(cells[0]), int32(cells[1]), int32(cells[2])})
	parallel.Each(0, len(l.tree), 256, func(from, to int) {
		for i := from; i < to; i++ {
			if b := &l.tree[i]; int(b.skip) == i+1 {
				b.box = l.boxOf(b.from, b.to)
			}
		}
	})
	for i := len(l.tree) - 1; i >= 0; i-- {
		if b := &l.tree[i]; int(b.skip) != i+1 {
			b.box = l.tree[i+1].box.Union(l.tree[l.tree[i+1].skip].box)
		}
	}
	return l
}

// split halves the axis that is longest in the world, which keeps the boxes of thin cells from overlapping.
func (l *Locator) split(from, to [3]int32) {
	own, cells, longest, most := len(l.tree), 1, 0, -1.0
	l.tree = append(l.tree, branch{from: from, to: to})
	for a := range 3 {
		cells *= int(to[a] - from[a])
		if length := l.length(from, to, a); to[a]-from[a] > 1 && length > most {
			longest, most = a, length
		}
	}
	if cells > leafCells {
		middleFrom, middleTo := from, to
		middleFrom[longest] = (from[longest] + to[longest]) / 2
		middleTo[longest] = middleFrom[longest]
		l.split(from, middleTo)
		l.split(middleFrom, to)
	}
	l.tree[own].skip = int32(len(l.tree))
}

// length measures some cells through their middle, in two halves, since a ring ends where it began.
func (l *Locator) length(from, to [3]int32, a int) float64 {
	at := [3]int{int(from[0]+to[0]) / 2, int(from[1]+to[1]) / 2, int(from[2]+to[2]) / 2}
	middle := l.Node(at)
	at[a] = int(from[a])
	first := l.Node(at)
	at[a] = min(int(to[a]), l.Dims[a]-1)
	return exact.Norm(middle.Sub(first)) + exact.Norm(l.Node(at).Sub(middle))
}

// boxOf returns a box that holds every point that might be found in some cells.
func (l *Locator) boxOf(from, to [3]int32) Box {
	first := l.Node([3]int{int(from[0]), int(from[1]), int(from[2])})
	box := Box{first, first}
	for k := int(from[2]); k <= min(int(to[2]), l.Dims[2]-1); k++ {
		for j := int(from[1]); j <= min(int(to[1]), l.Dims[1]-1); j++ {
			row := l.Points[(k*l.Dims[1]+j)*l.Dims[0]:][:l.Dims[0]]
			box = box.Union(BoxOf(row[from[0]:min(int(to[0])+1, len(row))]))
		}
	}
	size := exact.Norm(box.High.Sub(box.Low))
	margin := float64(size*slack) + rounding(first)
	if l.onSphere {
		margin += float64(size*size) / 2 // a cell's blend sags below the sphere
	} else if l.Flat() >= 0 {
		margin += math.Abs(exact.Dot(first.Sub(l.Points[0]), l.normal))
	}
	grown := r3.Vector{X: margin, Y: margin, Z: margin}
	return Box{box.Low.Sub(grown), box.High.Add(grown)}
}

// rounding is how far from a face a point can lie that was on it before one of them became a float32.
func rounding(point r3.Vector) float64 { return float64(exact.Norm(point) * 0x1p-23) }

// Locate returns the index of a point, or reports that it lies outside. A flat grid takes the point below it.
func (l *Locator) Locate(point r3.Vector) (index [3]float64, inside bool) {
	normal := point
	if !l.onSphere {
		normal = l.normal
		point = along(point, normal, -exact.Dot(point.Sub(l.Points[0]), normal))
	}
	whole := &l.tree[0]
	// A walk from a leaf's middle finds nearly every point. Trying each cell is sure, and takes those near faces.
	for leaf := l.nextLeaf(0, point); leaf != nil; leaf = l.nextLeaf(leaf.skip, point) {
		if index, miss := l.newton(point, normal, leaf.from, leaf.to, whole); miss <= settled {
			return onNodes(index), true
		}
	}
	least := math.Inf(1)
	for leaf := l.nextLeaf(0, point); leaf != nil; leaf = l.nextLeaf(leaf.skip, point) {
		size := [3]int{int(leaf.to[0] - leaf.from[0]), int(leaf.to[1] - leaf.from[1]), int(leaf.to[2] - leaf.from[2])}
		Each(size, func(at [3]int) bool {
			var cell branch
			for a, first := range leaf.from {
				cell.from[a], cell.to[a] = first+int32(at[a]), first+int32(at[a])+1
			}
			if cell.box = l.boxOf(cell.from, cell.to); cell.box.holds(point) {
				if found, miss := l.newton(point, normal, cell.from, cell.to, &cell); miss < least {
					index, least = found, miss
				}
			}
			return true
		})
	}
	return onNodes(index), least <= slack
}

// onNodes rounds the parts of an index that are whole but for rounding.
// A seed on a node then needs no neighbour, and one on a wall at rest stays there.
func onNodes(index [3]float64) [3]float64 {
	for a, x := range index {
		if whole := math.Round(x); math.Abs(x-whole) < 0x1p-30 {
			index[a] = whole
		}
	}
	return index
}

// nextLeaf returns the first leaf from a branch on whose box holds a point, or nil.
func (l *Locator) nextLeaf(from int32, point r3.Vector) *branch {
	for i := from; int(i) < len(l.tree); {
		switch b := &l.tree[i]; {
		case !b.box.holds(point):
			i = b.skip
		case b.skip == i+1:
			return b
		default:
			i++
		}
	}
	return nil
}

// newton looks for a point within some cells, from the middle between two nodes.
// It returns the nearest index that it found there, and by how many cells that misses.
func (l *Locator) newton(point, normal r3.Vector, from, to [3]int32, within *branch) (index [3]float64, miss float64) {
	flat := l.Flat()
	for a := range 3 {
		if a != flat {
			index[a] = float64(from[a]+to[a]) / 2
		}
	}
	for range mostNewtons {
		var cell [3]int
		var fraction [3]float64
		for a := range 3 {
			cell[a] = min(int(index[a]), int(within.to[a])-1)
			fraction[a] = index[a] - float64(cell[a])
		}
		corners := l.Corners(cell)
		here, edges := Blend(&corners, fraction)
		if flat >= 0 {
			edges[flat] = normal
		}
		rest, moved := point.Sub(here), 0.0
		miss = 0
		for a, row := range exact.Inverse(edges) {
			if a == flat {
				continue
			}
			wanted := index[a] + exact.Dot(row, rest)
			next := min(max(wanted, float64(within.from[a])), float64(within.to[a]))
			moved, miss, index[a] = max(moved, math.Abs(next-index[a])), max(miss, math.Abs(wanted-next)), next
		}
		switch {
		case moved <= settled && miss > slack && exact.Norm(rest) <= min(rounding(point), shortest(edges)/4):
			return index, slack
		case moved <= settled:
			return index, miss
		case math.IsNaN(moved):
			return index, math.Inf(1)
		}
	}
	return index, math.Inf(1)
}

func shortest(edges [3]r3.Vector) float64 {
	return min(exact.Norm(edges[0]), exact.Norm(edges[1]), exact.Norm(edges[2]))
}
