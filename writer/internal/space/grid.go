package space

import (
	"context"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// Turn is a whole circle of φ.
const Turn = 2 * math.Pi

// IsWhole reports whether an angle is a whole circle, but for rounding.
func IsWhole(angle float64) bool { return math.Abs(angle-Turn) < Turn/1e4 }

// Kind names a grid whose nodes do not fill a box, and is empty for any other.
func Kind(grid flow.Grid) string {
	switch {
	case grid.Points != nil:
		return "curvilinear"
	case grid.Coordinates != flow.Cartesian:
		return grid.Coordinates.String()
	}
	return ""
}

// Extents returns the coordinates that lines can have along each axis of a spherical or a cylindrical grid.
// Those take in a pole or the axis that the nodes surround, and the cell that closes a circle, but no ghost nodes.
func Extents(grid flow.Grid) (extents [3]r1.Interval) {
	for a, axis := range step.SystemOf(grid).Axes {
		switch extents[a] = axis.Extent; {
		case grid.Axes[a].N == 1:
			extents[a] = r1.IntervalFromPoint(grid.Axes[a].At(0))
		case axis.Circle:
			extents[a].Hi = axis.Extent.Lo + Turn
		}
	}
	return extents
}

// Bounds returns the smallest box in space that holds the domain.
func Bounds(grid flow.Grid) [3]r1.Interval {
	if grid.Coordinates == flow.Cartesian {
		return grid.Bounds()
	}
	return BoundsOf(grid, Extents(grid))
}

// BoundsOf returns the smallest box in space that holds these coordinates of a spherical or a cylindrical grid.
func BoundsOf(grid flow.Grid, extents [3]r1.Interval) [3]r1.Interval {
	var stops [3][]float64 // the ends, and the right angles between them
	for a, span := range extents {
		stops[a] = []float64{span.Lo, span.Hi}
		for n := range 4 {
			angle := (math.Ceil(span.Lo/(Turn/4)) + float64(n)) * (Turn / 4)
			if (a == 1 || a == grid.Coordinates.Phi()) && span.Contains(angle) {
				stops[a] = append(stops[a], angle)
			}
		}
	}
	bounds := [3]r1.Interval{r1.EmptyInterval(), r1.EmptyInterval(), r1.EmptyInterval()}
	for _, x := range stops[0] {
		for _, y := range stops[1] {
			for _, z := range stops[2] {
				for a, at := range exact.Array(grid.Coordinates.ToCartesian(r3.Vector{X: x, Y: y, Z: z})) {
					bounds[a] = bounds[a].AddPoint(at)
				}
			}
		}
	}
	return bounds
}

// Vectors returns a source whose vectors have Cartesian components. Its header stays as it is.
func Vectors(src flow.Source) flow.Source {
	if src.Header().Grid.Coordinates == flow.Cartesian {
		return src
	}
	return turnedSource{src}
}

type turnedSource struct{ flow.Source }

func (s turnedSource) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if err := s.Source.ReadVectors(ctx, snapshot, box, dst); err != nil {
		return err
	}
	grid, dims := s.Header().Grid, box.Dims()
	for n := range dst {
		point := grid.Position(box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1])
		node := &dst[n]
		v := Vector(grid.Coordinates, point, r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])})
		node[0], node[1], node[2] = float32(v.X), float32(v.Y), float32(v.Z)
	}
	return nil
}
