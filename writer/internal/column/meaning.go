package column

import (
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
)

// A Meaning says what values measure.
type Meaning struct {
	Name string
	// Unit is spelled as in the CF conventions. It is empty if it is not known.
	Unit string
}

// MeaningOfT says what t measures.
func MeaningOfT(schema *flow.Schema) Meaning {
	switch {
	case schema.Pathlines:
		return Meaning{"time of the field", schema.Units.Time}
	case schema.Normalization == flow.NormalizeOff:
		return Meaning{"time from the seed", schema.Units.Time}
	case schema.Normalization == flow.NormalizeSamples:
		return Meaning{"length from the seed", schema.Units.Length}
	}
	return Meaning{Name: "sum of the steps from the seed"}
}

// MeaningOf knows the attributes of package trace. Any other is a scalar of the field.
func MeaningOf(schema *flow.Schema, name string) Meaning {
	u := schema.Units
	// Along an axis such as pressure, a vector's component has another unit than the others.
	mixed := slices.ContainsFunc(schema.Grid.Axes[:], func(axis flow.Axis) bool { return axis.NoLength })
	switch name {
	case "speed":
		return Meaning{name, u.Vectors}
	case "length":
		return Meaning{"length from the seed", u.Length}
	case "time":
		return Meaning{"travel time from the seed", u.Time}
	case "velocity":
		if !mixed {
			return Meaning{name, u.Vectors}
		}
	case "vorticity":
		if !mixed && units.ParseRate(u.Vectors) == (units.Rate{Unit: units.Parse("m"), Seconds: 1}) {
			return Meaning{name, "s-1"}
		}
	case "cartesian":
		if !schema.Grid.LonLat && u.Axes[0] == u.Length {
			return Meaning{"Cartesian position", u.Length}
		}
	default:
		return Meaning{name, u.Scalars[name]}
	}
	return Meaning{Name: name}
}
