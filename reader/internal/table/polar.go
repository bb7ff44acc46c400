package table

import (
	"cmp"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// UsePolar gives the roles X, Y and Z to columns such as r, theta and phi. Columns x and y come first,
// unless coords, the user's word for the coordinates, asks for others.
func UsePolar(columns []Column, coords string) {
	var entries []loose.Entry
	var names []string
	has := func(d loose.Direction) bool {
		return slices.ContainsFunc(columns, func(c Column) bool { return loose.Coordinate(c.Name) == d })
	}
	pipe := has(loose.X) && has(loose.Radius) && Coordinates(columns) == 1
	if pipe {
		coords = cmp.Or(coords, "cylindrical")
	}
	for _, c := range columns {
		switch d := loose.Coordinate(c.Name); {
		case c.Role > Y, d == loose.Radius, d.IsAngle(), c.Name == "t", c.Name == "p":
		case d == loose.X && pipe:
		case coords != "spherical" && coords != "cylindrical":
			return
		default:
			continue
		}
		entries, names = append(entries, loose.Entry{Name: c.Name, Rank: 1}), append(names, c.Name)
	}
	polar := loose.FindPolar(entries, names, dataset.Hints{Coords: coords})
	if len(polar) < 2 {
		return
	}
	for i := range columns {
		c := &columns[i]
		if axis := polar.Axis(c.Name); axis != loose.None {
			c.Role, c.rank, c.Unit = Role(axis), len(c.Name), cmp.Or(c.Unit, loose.Unit(c.Name))
		} else if c.Role <= Z {
			c.Role = Other
		}
	}
}
