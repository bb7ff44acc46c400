package reader

import (
	"fmt"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// checkAgreement makes sure that the units and signs of the first file, which hold for all, hide none of another.
func (c choice) checkAgreement(info *Info) {
	lead := c.lead()
	for _, v := range c.stored() {
		for _, s := range v.steps {
			if s.snapshot > 1 { // each array once or twice: its first snapshot may have gone where files join
				continue
			}
			if pointsBack(s.array) != pointsBack(v.Array) {
				info.refuse(fmt.Errorf("%s: by its standard name or its attribute positive, %s points the other way "+
					"than in %s; the files must agree", s.file.Path, v.label(), v.path()))
			}
			if s.array.Unit != v.Unit && (units.Read(s.array.Unit, "") == nil) != (units.Read(v.Unit, "") == nil) {
				info.warnf("%s has the unit %q in %s, which is taken to hold where later files have %q",
					v.label(), v.Unit, v.path(), s.array.Unit)
			}
			if difference := measuredUnlike(lead.Array, s.array); difference != "" {
				info.warnf("the grid of %s in %s is taken to hold for all files and components, although %s",
					lead.label(), lead.path(), difference)
			}
		}
	}
}

// measuredUnlike says what other states about the same coordinates that first does not, if anything.
func measuredUnlike(first, other *dataset.Array) string {
	for a, label := range other.Labels {
		own := first.Labels[a]
		switch {
		case first.Grid.Axes[a].N == 1 || label == own:
		case label.Down && !own.Down:
			return fmt.Sprintf("%c grows downwards in another", "xyz"[a])
		case units.Read(own.Unit, "") == nil && units.Parse(label.Unit).Dimension != units.Unknown:
			return fmt.Sprintf("%c is in %q in another", "xyz"[a], label.Unit)
		}
	}
	if radius := other.Grid.Radius; radius != 0 && radius != first.Grid.Radius {
		return fmt.Sprintf("another lies on a sphere of %.10g km", radius/1000)
	}
	return ""
}
