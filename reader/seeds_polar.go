package reader

import (
	"cmp"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// fitPolar checks columns such as r, theta and phi against the volume, and turns a latitude into a colatitude.
func (t *seedTable) fitPolar() error {
	var names [3]string
	for a, column := range t.at[:3] {
		if column >= 0 {
			names[a] = t.Columns[column].Name
		}
	}
	info, along := t.volume.info, loose.Along(names)
	if info.Grid.Coordinates == flow.Cartesian {
		if along[0] == loose.Radius && loose.Coordinate(info.AxisNames[0]) != loose.Radius {
			return t.Errorf(t.Header.Number, "the column %q is a radius, but the volume is neither spherical nor "+
				"cylindrical; give x, y and z, or check -coords", names[0])
		}
		return nil
	}
	if a := misfit(along, info.Grid.Coordinates); a >= 0 {
		return t.Errorf(t.Header.Number, "the column %q is not %c of a %v grid; name the columns r, theta and phi, "+
			"or R, phi and Z", names[a], "xyz"[a], info.Grid.Coordinates)
	}
	for a, d := range along {
		if d == loose.Latitude || d == loose.Longitude {
			t.Columns[t.at[a]].Unit = cmp.Or(t.Columns[t.at[a]].Unit, "degrees")
		}
	}
	t.latitudes = along[1] == loose.Latitude
	return nil
}

// coords returns the word for the volume's coordinates, if they are spherical or cylindrical.
func (s *seedReader) coords() string {
	if s.volume == nil || s.volume.info.Grid.Coordinates == flow.Cartesian {
		return ""
	}
	return s.volume.info.Grid.Coordinates.String()
}

// placed returns a seed that has been read as it lies in the volume.
func (t *seedTable) placed(point [3]float64) r3.Vector {
	if t.latitudes {
		point[1] = math.Pi/2 - point[1]
	}
	for a := range 2 {
		if t.coords() != "" && t.at[a] < 0 && t.at[table.Z] >= 0 && t.volume.info.Grid.Axes[a].N == 1 {
			point[a] = t.volume.info.Grid.Axes[a].At(0)
		}
	}
	return exact.Vector(point)
}

var paraViewColumn = loose.NewPattern(`points[:_ ]?0`)

// isParaViews reports whether the seeds are named as ParaView names the points of a mesh, which are Cartesian.
func (t *seedTable) isParaViews() bool {
	return t.at[table.X] >= 0 && paraViewColumn.MatchString(t.Columns[t.at[table.X]].Name)
}

// fromCartesian moves points of Cartesian space, as VTK's files have them, into the volume's coordinates.
func (s *seedReader) fromCartesian(points []r3.Vector) {
	if s.coords() == "" {
		return
	}
	grid := s.volume.info.Grid
	a := grid.Coordinates.Phi()
	for i, place := range points {
		point := exact.Array(grid.Coordinates.FromCartesian(place))
		point[a] -= float64(2 * math.Pi * math.Round((point[a]-float64(grid.Axes[a].Bounds().Center()))/(2*math.Pi)))
		points[i] = exact.Vector(point)
	}
}
