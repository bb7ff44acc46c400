package picture

import (
	"errors"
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
	axis, box, at, flat := grid.Axes[a], grid.Box(), q.at, grid
	level := nearestNode(axis.N, axis.At, value)
	flat.Axes[a] = flow.Axis{N: 1, Origin: axis.At(level), Unit: axis.Unit, NoLength: axis.NoLength, Down: axis.Down}
	if flat.Heights = nil; grid.Heights != nil {
		flat.Axes[a].Origin, caption = value, "At the nodes nearest to z = "+scene.Number(value)
	} else if grid.Points != nil {
		caption = "At z = " + scene.Number(axis.At(level))
	}
	dims := flat.Dims()
	q.at = func(n int) float32 {
		node := [3]int{n % dims[0], n / dims[0] % dims[1], n / dims[0] / dims[1]}
		if node[a] = level; grid.Heights != nil {
			var cause backdrop.Cause
			if node[a], cause = levelIn(&grid, node[0], node[1], value); cause != backdrop.None {
				return noValue(cause)
			}
		}
		return at(box.Index(node[0], node[1], node[2]))
	}
	return flat, caption, nil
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
