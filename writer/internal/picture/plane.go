package picture

import (
	"errors"
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// CheckPlane refuses a plane that the picture of the values on a grid cannot show.
func CheckPlane(grid flow.Grid, plane flow.Section) error {
	a, _, err := backdrop.PlaceSlice(grid, plane)
	if err == nil && len(longAxes(grid)) == 3 && (grid.Turned() || grid.Points != nil && (!grid.LonLat || a < 2)) {
		return errors.New("no plane of these nodes lies along that of -slice; an FTLE or a map has one on a -grid")
	}
	return err
}

// cut reduces a volume to its nodes that lie nearest a plane. It returns their grid, and says where they lie if the
// grid does not.
func (q *quantity) cut(grid flow.Grid, plane flow.Section) (_ flow.Grid, caption string, _ error) {
	if err := CheckPlane(grid, plane); err != nil || len(longAxes(grid)) < 3 {
		return grid, "", err
	}
	a, value, _ := backdrop.PlaceSlice(grid, plane)
	node, box := nearestNode(grid.Axes[a].N, grid.Axes[a].At, value), grid.Box()
	if grid.Heights == nil {
		if grid.Points != nil {
			caption = "At " + q.place(grid, a, node)
		}
		return q.keepPlane(grid, a, node), caption, nil
	}
	at, flat := q.at, flatten(grid, a, node)
	flat.Axes[a].Origin = value
	q.at = func(n int) float32 {
		i, j := n%grid.Axes[0].N, n/grid.Axes[0].N
		k, cause := levelIn(&grid, i, j, value)
		if cause != backdrop.None {
			return noValue(cause)
		}
		return at(box.Index(i, j, k))
	}
	return flat, "At the nodes nearest to " + scene.PlaceOf(&grid, q.behind.Units, a, value), nil
}

// cutFullestLevel is cut for the level of a density.
func (q *quantity) cutFullestLevel(grid flow.Grid) (_ flow.Grid, caption string) {
	caption = "At " + q.place(grid, 2, *q.level)
	if q.share > 0 {
		caption += fmt.Sprintf(", the level that holds %.0f%% of the density", math.Floor(100*q.share+1e-9))
	}
	return q.keepPlane(grid, 2, *q.level), caption
}

// keepPlane reduces a volume to the nodes that have one index along an axis, and returns their grid.
func (q *quantity) keepPlane(grid flow.Grid, a, index int) flow.Grid {
	at, box, flat := q.at, grid.Box(), flatten(grid, a, index)
	dims := flat.Dims()
	q.at = func(n int) float32 {
		node := [3]int{n % dims[0], n / dims[0] % dims[1], n / dims[0] / dims[1]}
		node[a] = index
		return at(box.Index(node[0], node[1], node[2]))
	}
	return flat
}

func flatten(grid flow.Grid, a, index int) flow.Grid {
	axis := grid.Axes[a]
	grid.Axes[a] = flow.Axis{N: 1, Origin: axis.At(index), Unit: axis.Unit, NoLength: axis.NoLength, Down: axis.Down}
	grid.Heights = nil
	return grid
}

// levelIn returns the level nearest to a z in a column that follows the terrain, or why the column has none there.
func levelIn(grid *flow.Grid, i, j int, z float64) (int, backdrop.Cause) {
	axis, box := grid.Axes[2], grid.Box()
	height := func(k int) float64 { return float64(grid.Heights[box.Index(i, j, k)]) }
	k := nearestNode(axis.N, height, z)
	inner := min(max(k, 1), axis.N-2)
	if axis.N == 2 {
		inner = 1 - k
	}
	if past := z - height(k); k == inner || past*(height(inner)-height(k)) > 0 ||
		math.Abs(past) <= math.Abs(height(inner)-height(k))/2 {
		return k, backdrop.None
	} else if past < 0 != axis.Down {
		return k, backdrop.Missing
	}
	return k, backdrop.Outside
}

// nearestNode returns the index of the one of n coordinates that lies nearest a value.
func nearestNode(n int, at func(int) float64, value float64) (nearest int) {
	for i := 1; i < n; i++ {
		if math.Abs(at(i)-value) < math.Abs(at(nearest)-value) {
			nearest = i
		}
	}
	return nearest
}
