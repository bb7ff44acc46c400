package grammar

import (
	"testing"

	"github.com/flowtrace/flowtrace/flow"
)

func TestTheVerticalTakesOnlyTheNameThatItsUnitAndDirectionGiveIt(t *testing.T) {
	for own, c := range map[string]struct {
		unit string
		down bool
	}{"depth": {"m", true}, "height": {"km", false}, "pressure": {"hPa", true}, "": {"", true}} {
		for _, name := range []string{"depth", "height", "pressure"} {
			section, err := SectionOf(name + "=5")
			if err != nil {
				t.Fatal(err)
			}
			plane, err := section.On(flow.Grid{Axes: [3]flow.Axis{2: {Down: c.down}}}, [3]string{2: c.unit})
			if (err == nil) != (name == own) || err == nil && plane.Point.Z != 5 {
				t.Errorf("%s=5 along an axis in %q gives %v, %v", name, c.unit, plane, err)
			}
		}
	}
}
