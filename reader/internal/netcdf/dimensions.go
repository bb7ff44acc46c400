package netcdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A dimension is one index of a variable, and what is known about it.
type dimension struct {
	native.Dim
	role role
	// coordinates holds a value for each index, or one more for the edges of cells. It may be nil.
	coordinates *native.Variable
	// nodes is set where the coordinates are a meshgrid, and has those along this dimension.
	nodes *flow.Axis
	// labels has the texts that name its indices, where there are few.
	labels []string
	// labelled has the coordinates whose components the labels have named, unless those are Cartesian.
	labelled flow.Coordinates
	// scalar says that it counts no components, as it has coordinates or u and v have it too.
	scalar bool
	// selected is the index that is taken of an extra dimension, and chosen says that the user has named it.
	selected int
	chosen   bool
	// mayBeTime says that an extra dimension would be time if the user said so.
	mayBeTime bool
}

// placed reports whether a dimension has coordinates that do more than count.
func (d dimension) placed() bool {
	c := d.coordinates
	return d.nodes != nil ||
		c != nil && (c.Attributes.Has("units") || isFloat(c.Element.Kind)) && c.Attributes.Text("units") != "1"
}

// dimensions are those of one variable, slowest first.
type dimensions []dimension

// find returns the index of the first dimension with this role, or -1.
func (dims dimensions) find(r role) int {
	return slices.IndexFunc(dims, func(d dimension) bool { return d.role == r })
}

func (dims dimensions) where(keep func(dimension) bool) (indices []int) {
	for i, d := range dims {
		if keep(d) {
			indices = append(indices, i)
		}
	}
	return indices
}

func (dims dimensions) undecided() []int {
	return dims.where(func(d dimension) bool { return d.role == unknown })
}

func (dims dimensions) spatial() []int {
	return dims.where(func(d dimension) bool { return d.role.spatial() })
}

// room returns the number of dimensions that are spatial or may become so.
func (dims dimensions) room() int { return len(dims.undecided()) + len(dims.spatial()) }

func (dims dimensions) String() string {
	words := make([]string, len(dims))
	for i, d := range dims {
		words[i] = strings.TrimPrefix(fmt.Sprintf("%s=%d", d.Name, d.Len), "=")
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// declared returns a variable's dimensions, with the roles that their names and coordinates give them.
func (s *survey) declared(v *native.Variable, polar loose.Polar) dimensions {
	dims := make(dimensions, len(v.Dims))
	for i, dim := range v.Dims {
		d := s.dimension(v, dim)
		s.usePolar(v, &d, polar)
		name := d.selector(i)
		if d.selected, d.chosen = s.user.Select[name]; d.chosen && !d.role.spatial() {
			if d.role = extra; !slices.Contains(s.selected, name) {
				s.selected = append(s.selected, name)
			}
		}
		// Of two claims to one role, as by time and step, the one with more to tell holds.
		if rival := dims[:i].find(d.role); rival >= 0 && d.role != unknown {
			if dims[rival].Len == 1 {
				dims[rival].role = extra
			} else {
				d.role = extra
			}
		}
		dims[i] = d
	}
	return dims
}

func (s *survey) dimension(v *native.Variable, dim native.Dim) dimension {
	d := dimension{Dim: dim, coordinates: s.coordinatesOf(v, dim)}
	if d.coordinates != nil {
		d.role = roleOfVariable(d.coordinates)
	}
	d.role = cmp.Or(d.role, roleOfName(dim.Name))
	if d.role == unknown && (d.coordinates == nil || !d.coordinates.Attributes.Has("units")) &&
		s.datedAlong(v, dim) != nil {
		d.role = snapshots
	}
	texts := s.byPath[dim.Path]
	if texts != nil && texts.Opaque != "" {
		if d.labels = texts.Labels; d.role == unknown && d.Len > 1 {
			d.role = map[bool]role{true: components, false: extra}[d.labelsComponents()]
		}
	}
	named := indexName.MatchString(dim.Name) || slices.Contains([]string{v.Name(), v.Path, v.Path[1:]}, s.user.Field)
	d.scalar = d.coordinates != nil && (!named || d.coordinates.Attributes.Has("units")) || s.scalarDims[dim.Path]
	return d
}

// labelsComponents reports whether the labels name components, in the order x, y, z.
func (d dimension) labelsComponents() bool {
	for i, label := range d.labels {
		if !componentNames[i].MatchString(strings.TrimSpace(label)) {
			return false
		}
	}
	return len(d.labels) > 1
}

// selector returns the name by which -select knows the dimension with this index.
func (d dimension) selector(index int) string { return cmp.Or(d.Name, fmt.Sprint("dim_", index)) }

// componentIndex returns the dimension that may count components though nothing says so, or -1.
// It has no meaning yet, a length of 2 or 3, and is the last or the first that is not time.
func (dims dimensions) componentIndex() int {
	if dims.find(components) >= 0 || dims.room() < 3 {
		return -1
	}
	open := dims.where(func(d dimension) bool { return d.role == unknown || d.role.spatial() })
	candidates := []int{open[len(open)-1], open[0]}
	if len(open) > 4 {
		candidates = []int{open[len(open)-1], open[1], open[0]}
	}
	for _, length := range []int{3, 2} {
		for _, i := range candidates {
			d := dims[i]
			if d.role == unknown && d.Len == length && !d.Unlimited && !d.scalar && !furtherName.MatchString(d.Name) {
				return i
			}
		}
	}
	return -1
}

// settle gives the remaining dimensions their roles, and says which are guessed.
func (dims dimensions) settle(user dataset.Hints) (warnings []string, err error) {
	warnings = dims.settleSurplus(user)
	return append(warnings, dims.settleSpace(user)...), dims.check()
}

func (d dimension) doubt(as, remedy string) string {
	return fmt.Sprintf("the dimension %s is taken as %s; %s says so, and -select %[1]s=I takes one index of it",
		d.Name, as, remedy)
}

// settleSurplus makes time of a dimension that space has no need of. One that the file describes, but not as time,
// is further unless the user says otherwise.
func (dims dimensions) settleSurplus(user dataset.Hints) (warnings []string) {
	for _, i := range dims.undecided() {
		d := &dims[i]
		surplus := dims.room() == 4 && i == dims.undecided()[0] && i <= dims.firstSpatial()
		further := furtherName.MatchString(d.Name) && dims.room() > 2 || surplus && d.coordinates != nil
		switch timeless := dims.find(snapshots) < 0; {
		case timeless && user.Spaced && (surplus || further):
			d.role, d.coordinates = snapshots, nil
		case timeless && (i == 0 && d.Unlimited && dims.room() > 2 && !further || user.Timed && (surplus || further)):
			d.role = snapshots
		case further, dims.room() > 3 && d.Len == 1:
			d.role, d.mayBeTime = extra, timeless
		case timeless && surplus:
			if d.role = snapshots; d.Name != "" {
				warnings = append(warnings, d.doubt("time", "-dt"))
			}
		}
	}
	return warnings
}

// settleSpace hands out x, y and z from the last dimension on.
func (dims dimensions) settleSpace(user dataset.Hints) (warnings []string) {
	x, y := dims.find(alongX), dims.find(alongY)
	for _, i := range slices.Backward(dims.undecided()) {
		d := &dims[i]
		d.role = extra
		for r := alongZ; r >= alongX; r-- {
			if dims.find(r) < 0 {
				d.role = r
			}
		}
		isLength := d.coordinates != nil &&
			units.Parse(d.coordinates.Attributes.Text("units")).Dimension == units.Length
		switch {
		case d.role != alongZ || x < 0 || y < 0 || d.Name == "" || d.Len == 1 || user.Axes != "" || isLength:
		case i < y && y < x:
			warnings = append(warnings, d.doubt("z", "-axes zyx"))
		case x < y && y < i:
			warnings = append(warnings, d.doubt("z", "-axes xyz"))
		default: // -axes would move x and y too
			warnings = append(warnings, d.doubt("z", `an attribute axis = "Z" of its coordinates`))
		}
	}
	return warnings
}

// check refuses a further dimension of which no index is chosen, and components in another order.
func (dims dimensions) check() error {
	for i, d := range dims {
		switch {
		case d.role == extra && d.selected >= d.Len:
			return fmt.Errorf("-select %s=%d is past the end: the indices run from 0 to %d",
				d.selector(i), d.selected, d.Len-1)
		case d.role == extra && d.Len > 1 && !d.chosen:
			advice := fmt.Sprintf("take one index with -select %s=I, from 0 to %d", d.selector(i), d.Len-1)
			if d.mayBeTime {
				advice += ", or make it time with -dt"
			}
			return dataset.Unsupported("of its dimensions %v, %v is neither space, time nor components, which is not "+
				"supported; %s", dims, dimensions{d}, advice)
		case d.role == components && d.labels != nil && !d.labelsComponents():
			return dataset.Unsupported("its components are %q; others than x, y and z in that order are not supported",
				d.labels)
		}
	}
	return nil
}

// firstSpatial returns the index of the first dimension that is known to be spatial, or the rank.
func (dims dimensions) firstSpatial() int { return append(dims.spatial(), len(dims))[0] }

// order hands the spatial roles out again, so that they run as "xyz" or "zyx" says.
func (dims dimensions) order(axes string) {
	indices := dims.spatial()
	if axes == "zyx" {
		slices.Reverse(indices)
	}
	var roles []role
	for _, i := range indices {
		roles = append(roles, dims[i].role)
	}
	slices.Sort(roles)
	for at, i := range indices {
		dims[i].role = roles[at]
	}
}
