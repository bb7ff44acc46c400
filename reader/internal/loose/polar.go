package loose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// An Entry is something in a file that may be a coordinate. Its Rank counts the indices along which it varies.
type Entry struct {
	Name string
	Rank int
}

// EntryOf returns the entry of an array.
func EntryOf(name string, shape []int) Entry { return Entry{name, len(long(shape))} }

// A Polar has the axis of each name that is a coordinate of a spherical or cylindrical grid.
// It is nil for any other grid.
type Polar map[string]int

// Axis is the function [Axis] on this grid.
func (p Polar) Axis(name string) int {
	if p == nil {
		return Axis(name)
	} else if axis, ok := p[name]; ok {
		return axis
	}
	return None
}

// Check refuses meshgrids of a radius and angles that follow no single index.
func (p Polar) Check(meshgrids Placement) error {
	if p == nil || !meshgrids.Curved() {
		return nil
	}
	return dataset.Unsupported("in its coordinates %s, the values do not follow one index; a spherical or cylindrical "+
		"grid that is warped is not supported, so give Cartesian points and components", namesOf(meshgrids.crooked))
}

// Labelled returns the coordinates whose three components these labels name in order, or else Cartesian ones.
func Labelled(labels []string) flow.Coordinates {
	var directions []Direction
	for _, label := range labels {
		d, _ := Component(label)
		directions = append(directions, cmp.Or(Coordinate(label), d))
	}
	switch {
	case slices.Equal(directions, []Direction{Radius, Theta, Phi}):
		return flow.Spherical
	case slices.Equal(directions, []Direction{Radius, Phi, Z}), slices.Equal(directions, []Direction{Radius, Theta, Z}):
		return flow.Cylindrical
	}
	return flow.Cartesian
}

// PolarOrder is [Order] for a grid on which any order is common, as R, Z and φ is. Where two lists are equally long,
// their indices run as the user has asked, "xyz" or "zyx", or else as is usual, with a warning.
func PolarOrder(shape []int, lists [3]int, asked, usual string) (order []int, warnings []string) {
	var fitting [][]int
	for _, all := range orders {
		if order := slices.Clone(all[:len(shape)]); fits(shape, order, lists) && !slices.ContainsFunc(fitting,
			func(other []int) bool { return slices.Equal(other, order) }) {
			fitting = append(fitting, order)
		}
	}
	if len(fitting) > 1 && asked == "" {
		warnings = []string{fmt.Sprintf("the coordinates fit the shape %v in several ways; of the indices that are "+
			"equally long, the order is taken to be that of -axes %s", shape, usual)}
	}
	if fitting == nil {
		return nil, nil
	} else if cmp.Or(asked, usual) == "zyx" {
		slices.Reverse(fitting)
	}
	return fitting[0], warnings
}

// Alike reports whether a shape has several long indices, all of one length. No list then shows their order.
func Alike(shape []int) bool {
	indices := long(shape)
	return len(indices) > 1 && !slices.ContainsFunc(indices, func(i int) bool { return shape[i] != shape[indices[0]] })
}

// Strays reports whether the grid has no more than lists r and z, which belong to something other than an array of
// this shape. Beside has the names of such arrays, and lengths those of the file's lists.
func (p Polar) Strays(shape []int, beside []string, lengths map[string]int, user dataset.Hints) bool {
	if p == nil || user.Coords == "spherical" || user.Coords == "cylindrical" || nativeComponents(beside) != nil {
		return false
	}
	left, placed := slices.Clone(shape), [3]bool{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if Coordinate(name).IsAngle() || name == "t" || lengths[name] == 0 {
			return false
		}
		for _, n := range []int{lengths[name], lengths[name] - 1} { // nodes, or edges
			if i := slices.Index(left, n); i >= 0 && !placed[p[name]] {
				left, placed[p[name]] = slices.Delete(left, i, i+1), true
			}
		}
	}
	return !placed[0] || !placed[2] || slices.ContainsFunc(left, func(n int) bool { return n > 3 })
}

// FindPolar looks for a radius with angles, or with a height. The arrays beside them, and the user's hints, settle
// what those names leave open. Package reader tells from the axes' names which of the two grids it is.
func FindPolar(entries []Entry, arrays []string, user dataset.Hints) Polar {
	asked := user.Coords == "spherical" || user.Coords == "cylindrical"
	if !slices.ContainsFunc(entries, func(e Entry) bool { return asked || Coordinate(e.Name) == Radius }) ||
		user.Coords == "lonlat" {
		return nil
	}
	if asked && slices.Contains(entries, Entry{"x1", 1}) {
		return Polar{"x1": 0, "x2": 1, "x3": 2}
	}
	if strings.Contains(user.Field, ",") {
		arrays = strings.Split(user.Field, ",")
	}
	components := nativeComponents(arrays)
	sure := asked || components != nil
	found := coordinatesAmong(entries, sure)
	if found.runsAlongX(components != nil, user.Coords) {
		found[Z], found[X] = found[X], nil
	}
	// Where a file has the axes and the components of both kinds, the polar ones are most often derived.
	derived := !asked && hasPlainComponents(arrays) || user.Coords == "cartesian" && found.rank(X, Y) > 0
	if !found.arePolar(asked, sure, derived) {
		return nil
	}
	rank := found.rank
	colatitude, longitude := rank(Theta, Latitude), rank(Phi, Longitude)
	axes := map[Direction]int{Radius: 0, Theta: 1, Latitude: 1, Phi: 2, Longitude: 2}
	switch {
	case min(colatitude, longitude) > 0:
	case rank(Z) < 1 && (min(colatitude, longitude) == 0 || rank(Latitude) > 0 || user.Coords == "spherical" ||
		slices.Contains(components, Theta) && slices.Contains(components, Phi)):
	case colatitude > 0:
		axes = map[Direction]int{Radius: 0, Theta: 1, Z: 2}
	default:
		axes = map[Direction]int{Radius: 0, Phi: 1, Z: 2}
	}
	polar := Polar{}
	for d, axis := range axes {
		for _, e := range found[d] {
			polar[e.Name] = axis
		}
	}
	return polar
}

// byDirection has the entries that may be the coordinates along each direction, which are all of one rank.
type byDirection map[Direction][]Entry

// rank returns the highest of these directions', or -1.
func (found byDirection) rank(directions ...Direction) int {
	rank := -1
	for _, d := range directions {
		if found[d] != nil {
			rank = max(rank, found[d][0].Rank)
		}
	}
	return rank
}

// runsAlongX reports whether x stands for Z, as it does along a pipe or a jet.
func (found byDirection) runsAlongX(native bool, coords string) bool {
	rank := found.rank
	return rank(X) > 0 && rank(X) == rank(Radius) && rank(Y, Z, Latitude, Longitude) < 1 &&
		min(rank(Theta), rank(Phi)) < 1 && (coords == "cylindrical" || coords == "" && native && rank(Theta, Phi) > 0)
}

// arePolar reports whether the entries make a spherical or a cylindrical grid, and no other has a better claim.
func (found byDirection) arePolar(asked, sure, derived bool) bool {
	rank := found.rank
	radius, colatitude, longitude := rank(Radius), rank(Theta, Latitude), rank(Phi, Longitude)
	switch cartesian := rank(X, Y); {
	case cartesian > 0 && (!sure || radius < 1 || radius > cartesian || radius == cartesian && derived),
		rank(Latitude, Longitude) > 0 && rank(Theta, Phi) < 1 && (!sure || derived),
		min(rank(Latitude), rank(Theta)) > 0, min(rank(Longitude), rank(Phi)) > 0, // a temperature, or a potential
		radius > 1 && max(colatitude, longitude) == 1,
		radius == 0 && min(colatitude, longitude) < 1 && !sure,
		radius < 0 && (!asked || max(colatitude, longitude) < 1),
		max(colatitude, longitude) < 1 && min(radius, rank(Z)) < 1:
		return false
	}
	return true
}

// coordinatesAmong returns the entries of each direction that are fittest as coordinates: lists, then meshgrids, then
// single values. Names that are more often those of a density or a temperature count only if the grid is sure.
func coordinatesAmong(entries []Entry, sure bool) byDirection {
	found := byDirection{}
	for _, ranks := range [][2]int{{1, 1}, {2, 3}, {0, 0}} {
		for _, e := range entries {
			d := Coordinate(e.Name)
			meshed := found[Radius] == nil || found[Radius][0].Rank > 1
			switch {
			case d == Unnamed || e.Rank < ranks[0] || e.Rank > ranks[1]:
			case found[d] != nil && found[d][0].Rank != e.Rank:
			case strings.Contains(strings.ToLower(e.Name), "rho") && (!sure || e.Rank != 1):
			case e.Rank > 1 && d != X && d != Y && (!sure || !meshed):
			default:
				found[d] = append(found[d], e)
			}
		}
	}
	t, p := Entry{"t", 1}, Entry{"p", 1}
	if found[Theta] == nil && found[Phi] == nil && found[Z] == nil &&
		slices.Contains(entries, t) && slices.Contains(entries, p) {
		found[Theta], found[Phi] = []Entry{t}, []Entry{p}
	}
	return found
}

// Along returns the directions of a grid's axes, by their names. Beside a radius, t and p are angles,
// and a last x is the axis of a cylinder.
func Along(names [3]string) (directions [3]Direction) {
	for a, name := range names {
		directions[a] = Coordinate(name)
	}
	if directions[0] == Radius && names[1] == "t" && names[2] == "p" {
		directions[1], directions[2] = Theta, Phi
	}
	if directions[0] == Radius && directions[2] == X {
		directions[2] = Z
	}
	return directions
}

// nativeComponents returns the directions of the first vector whose names show it to be spherical or cylindrical.
func nativeComponents(names []string) []Direction {
	byRest := map[string][]Direction{}
	var rests []string
	for _, name := range names {
		if d, rest := Component(strings.TrimSpace(name)); d != Unnamed && d != X && d != Y {
			byRest[rest], rests = append(byRest[rest], d), append(rests, rest)
		}
	}
	for _, rest := range rests {
		if AreNative(byRest[rest]) {
			return byRest[rest]
		}
	}
	return nil
}

// hasPlainComponents reports whether the names include such as u and v, or bx and by.
func hasPlainComponents(names []string) bool {
	has := func(letter string, d Direction) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			named, _ := Component(name)
			return named == d || strings.EqualFold(name, letter)
		})
	}
	return has("u", X) && has("v", Y)
}

// AreNative reports whether components along these directions are those of a spherical or cylindrical grid.
func AreNative(directions []Direction) bool {
	has := func(d Direction) bool { return slices.Contains(directions, d) }
	return len(directions) > 1 && (has(Radius) || has(Phi) && (has(Theta) || has(Z)))
}
