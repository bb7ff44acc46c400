package scene

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// smoothings is the number of rounds that take the steps out of a border.
const smoothings = 4

// A net is a surface through a lattice of samples. It has a vertex in each box of eight that it passes.
type net struct {
	dims   [3]int
	index  []int32 // of the vertex in each box, from 1, by the box's last sample
	boxes  [][3]int
	places []r3.Vector // counted in samples
	quads  [][4]int32
}

// border returns the surface between the samples of a volume that are missing and those that are not.
func (s *Sample) border(l *backdrop.Lattice) *Surface {
	n := newNet(l.Dims, l.Causes.Causes())
	for range smoothings {
		n.smooth()
	}
	surface, half := &Surface{}, s.Frame.Half()
	for _, place := range n.places {
		shares := exact.Array(place)
		for a := range shares {
			shares[a] = min(max((shares[a]+0.5)/float64(l.Dims[a]), 0), 1)
		}
		surface.Vertices = append(surface.Vertices, Narrow(s.Frame.Place(s.locate(l, shares, [3]float64{}))))
	}
	inBox := func(quad [4]int32) bool {
		for _, v := range quad {
			for a, x := range surface.Vertices[v] {
				if !(max(x, -x) <= half[a]*boxMargin) {
					return false
				}
			}
		}
		return true
	}
	for _, q := range n.quads {
		if inBox(q) {
			surface.Triangles = append(surface.Triangles, [3]int32{q[0], q[1], q[2]}, [3]int32{q[0], q[2], q[3]})
		}
	}
	return surface
}

// newNet puts a quad between each two neighbours of which one is missing and the other has a value.
func newNet(dims [3]int, causes []backdrop.Cause) *net {
	n := &net{dims: dims, index: make([]int32, (dims[0]+1)*(dims[1]+1)*(dims[2]+1))}
	strides := [3]int{1, dims[0], dims[0] * dims[1]}
	for i, cause := range causes {
		at := [3]int{i % dims[0], i / dims[0] % dims[1], i / strides[2]}
		for a := range at {
			if at[a] == 0 || cause+causes[i-strides[a]] != backdrop.None+backdrop.Missing {
				continue
			}
			var quad [4]int32
			for corner, hop := range [4][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
				box := at
				box[(a+1)%3] += hop[0]
				box[(a+2)%3] += hop[1]
				quad[corner] = n.vertex(box)
			}
			n.quads = append(n.quads, quad)
		}
	}
	return n
}

func (n *net) vertex(box [3]int) int32 {
	v := &n.index[box[0]+(n.dims[0]+1)*(box[1]+(n.dims[1]+1)*box[2])]
	if *v == 0 {
		n.boxes = append(n.boxes, box)
		*v = int32(len(n.boxes))
		last := r3.Vector{X: float64(box[0]), Y: float64(box[1]), Z: float64(box[2])}
		n.places = append(n.places, last.Sub(r3.Vector{X: 0.5, Y: 0.5, Z: 0.5}))
	}
	return *v - 1
}

// smooth moves each vertex towards its neighbours. It stays in its box, so no sample changes sides, and on a face.
func (n *net) smooth() {
	const reach = 0.4
	sums, counts := make([]r3.Vector, len(n.places)), make([]float64, len(n.places))
	for _, quad := range n.quads {
		for i, v := range quad {
			sums[v] = sums[v].Add(n.places[quad[(i+1)%4]]).Add(n.places[quad[(i+3)%4]])
			counts[v] += 2
		}
	}
	for v, box := range n.boxes {
		place := exact.Array(n.places[v].Add(sums[v].Mul(1 / counts[v])).Mul(0.5))
		for a, i := range box {
			middle := float64(i) - 0.5
			if place[a] = min(max(place[a], middle-reach), middle+reach); i == 0 || i == n.dims[a] {
				place[a] = middle
			}
		}
		n.places[v] = exact.Vector(place)
	}
}
