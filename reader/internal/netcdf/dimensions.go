package netcdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A dimension is one index of a variable, and what is known about it.
type dimension struct {
	native.Dim
	role role
	// coordinates holds a value for each index, or one more for the edges of cells. It may be nil.
	coordinates *native.Variable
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
func (s *survey) declared(v *native.Variable) dimensions {
	dims := make(dimensions, len(v.Dims))
	for i, dim := range v.Dims {
		d := dimension{Dim: dim, coordinates: s.coordinatesOf(v, dim)}
		if d.coordinates != nil {
			d.role = roleOfVariable(d.coordinates)
		}
		d.role = cmp.Or(d.role, roleOfName(dim.Name))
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
			if d.role == unknown && d.Len == length && !d.Unlimited &&
				(d.coordinates == nil || !d.coordinates.Attributes.Has("units")) {
				return i
			}
		}
	}
	return -1
}

// settle gives the remaining dimensions their roles: time if there is one too many, and then x,
// y and z from the last on.
func (dims dimensions) settle() error {
	for _, i := range dims.undecided() {
		isRecord := i == 0 && dims[i].Unlimited && dims.room() > 2
		switch {
		case dims.find(snapshots) < 0 &&
			(isRecord || dims.room() == 4 && i == dims.undecided()[0] && i <= dims.firstSpatial()):
			dims[i].role = snapshots
		case dims.room() > 3 && dims[i].Len == 1:
			dims[i].role = extra
		}
	}
	for _, i := range slices.Backward(dims.undecided()) {
		dims[i].role = extra
		for r := alongZ; r >= alongX; r-- {
			if dims.find(r) < 0 {
				dims[i].role = r
			}
		}
	}
	for _, d := range dims {
		if d.role == extra && d.Len > 1 {
			return dataset.Unsupported(
				"of its dimensions %v, %v is neither space, time nor components, which is not supported; "+
					"save one slice of it", dims, dimensions{d})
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
