package npz

import (
	"errors"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// volumeNames are those by which readers know the coordinates, and the components along them.
var volumeNames = map[flow.Coordinates]struct{ axes, components [3]string }{
	flow.Cartesian:   {[3]string{"x", "y", "z"}, [3]string{"u", "v", "w"}},
	flow.Spherical:   {[3]string{"r", "theta", "phi"}, [3]string{"br", "btheta", "bphi"}},
	flow.Cylindrical: {[3]string{"R", "phi", "Z"}, [3]string{"B_R", "B_phi", "B_Z"}},
}

// CheckVolume refuses a grid that a list of coordinates for each axis does not describe.
func CheckVolume(grid flow.Grid) error {
	if grid.Points != nil || grid.Turned() || grid.LonLat {
		return errors.New("an .npz cannot say that the grid is curvilinear, turned or lon/lat; use .vts")
	}
	return nil
}

// WriteVolume writes an array of coordinates for each axis, and one of float32 for each component, whose values
// come from the function, z fastest.
func WriteVolume(w io.Writer, grid flow.Grid, component func(w io.Writer, axis int) error) error {
	arrays, names := make([]made, 6), volumeNames[grid.Coordinates]
	shape := []int64{int64(grid.Axes[0].N), int64(grid.Axes[1].N), int64(grid.Axes[2].N)}
	for a, axis := range grid.Axes {
		coords := make([]float64, axis.N)
		for i := range coords {
			coords[i] = axis.At(i)
		}
		// As in a sparse meshgrid, the shape says which index this is, where lengths alone would leave it in doubt.
		sparse := []int64{1, 1, 1}
		sparse[a] = shape[a]
		header := Header(column.TypeOf[float64](), sparse...)
		arrays[a] = ready(Member{names.axes[a], header, hostmem.Bytes(coords)})
		arrays[3+a] = made{names.components[a], Header(column.TypeOf[float32](), shape...), func(w io.Writer) error {
			return component(w, a)
		}}
	}
	return writeArchive(w, arrays)
}
