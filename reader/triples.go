package reader

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
)

// A triple is two or three scalars whose names say that they are the components of one vector.
type triple struct {
	parts    catalog
	rank     int
	numbered bool
	native   bool // spherical or cylindrical
}

// How sure a triple's names make it that it is the vectors.
const (
	usual    = iota // u,v,w or Bx,By,Bz
	possible        // u10,v10 or taux,tauy
	unlikely        // x,y,z or dx,dy: never taken unasked
)

// upward lists the marks of a third component that goes with any words for east and north.
const upward = "upward up vertical vert"

// families lists what may set the names of components apart.
var families = [][3]string{
	{"u", "v", "w"}, {"x", "y", "z"}, {"eastward", "northward", upward}, {"east", "north", upward},
	{"zonal", "meridional", upward}, {"0", "1", "2"}, {"1", "2", "3"},
}

// These match what is left of a name, in lower case, without its family's mark and punctuation.
var (
	usualForUVW = regexp.MustCompile(`^(|o|a|wnd|wind|grd|vel|velocity|cur|current|water|comp|componentofwind)$`)
	usualStem   = regexp.MustCompile(
		`^(u|v|b|e|vel|velo|velocity|wind|current|seawatervelocity|mag|magneticfield|bfield|efield)$`)
	geometric = regexp.MustCompile(
		`^(|d|n|c|s|f|g|e[123]w?0?|gdep0?|hbat|` +
			`.*(lon|lat|glam|gphi|mask|coord|pos|grid|mesh|edge|bnd|bound|normal|area|depth|index).*)$`)
	// numberedStem is that of VX1, VX2 and VX3, whose numbers are surely those of axes.
	numberedStem = regexp.MustCompile(`(?i)^([vb]x|bcc)$`)
	punctuation  = regexp.MustCompile(`[^a-z0-9]`)
)

func findTriples(all catalog) []triple {
	scalars := all.where(func(v *variable) bool { return v.Components == 1 && !v.Auxiliary })
	byName := map[string]*variable{}
	for _, v := range scalars {
		byName[v.key(v.Name)] = v
	}
	var found []triple
	for _, v := range scalars {
		for _, family := range families {
			for _, t := range triplesFrom(v, family, byName) {
				if !slices.ContainsFunc(found, func(other triple) bool { return slices.Equal(other.parts, t.parts) }) {
					found = append(found, t)
				}
			}
		}
	}
	found = withStandardNames(withROMSNames(found, byName), scalars)
	for i, t := range found {
		found[i].parts = withVertical(t.parts, scalars)
	}
	return append(found, nativeTriples(scalars)...)
}

// key returns name as v's siblings are looked up: among files, case does not count.
func (v *variable) key(name string) string {
	if v.fromFileName {
		return strings.ToLower(name)
	}
	return name
}

// triplesFrom returns the triples of one family that have first as their first component.
func triplesFrom(first *variable, family [3]string, byName map[string]*variable) []triple {
	var found []triple
	name, numbered := first.Name, family[0] <= "9"
	for at := strings.LastIndex(name, "/") + 1; at+len(family[0]) <= len(name); at++ {
		before, mark, after := name[:at], name[at:at+len(family[0])], name[at+len(family[0]):]
		if !strings.EqualFold(mark, family[0]) {
			continue
		}
		sibling := func(marks ...string) (v *variable) {
			for _, other := range marks {
				name := before + likeCase(other, mark) + after
				v = cmp.Or(v, byName[name], byName[first.key(name)])
			}
			return v
		}
		parts := catalog{first, sibling(family[1]), sibling(strings.Fields(family[2])...)}
		inXZPlane := parts[2] != nil && first.Grid.Axes[1].N == 1
		byAxis := family[0] == "1" && !first.fromFileName && numberedStem.MatchString(before+after)
		if byAxis && first.Grid.Coordinates != flow.Cartesian && first.Aliases != nil {
			continue // nativeTriples has them, in the order of the axes
		}
		if parts[1] == nil && !inXZPlane || numbered && !byAxis && slices.Contains(parts, nil) {
			continue
		}
		if numbered && first.fromFileName && sibling("4", map[string]string{"0": "3", "1": "0"}[mark]) != nil {
			continue // more than three numbered files are a series
		}
		if parts[2] == nil {
			parts = parts[:2]
		}
		t := triple{parts: parts, rank: rankOf(first, family, before+after), numbered: numbered}
		if byAxis {
			t.rank = possible
		}
		found = append(found, t)
	}
	return found
}

// likeCase spells word in the case that model has.
func likeCase(word, model string) string {
	switch model {
	case strings.ToLower(model):
		return word
	case strings.ToUpper(model):
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

func rankOf(first *variable, family [3]string, rest string) int {
	group, leaf := path.Split(rest)
	if leaf == "" && family[0] != "u" {
		leaf = path.Base(group) // B/x
	}
	switch leaf = punctuation.ReplaceAllString(strings.ToLower(leaf), ""); {
	case family[0] == "u" && usualForUVW.MatchString(leaf), usualStem.MatchString(leaf):
		return usual
	case first.fromFileName, family[0] > "9" && !geometric.MatchString(leaf):
		return possible
	}
	return unlikely
}

// withROMSNames adds the components that ROMS turns to the east and the north, whose names differ in two places.
func withROMSNames(found []triple, byName map[string]*variable) []triple {
	for _, kind := range []string{"", "bar", "_sur"} {
		if u, v := byName["u"+kind+"_eastward"], byName["v"+kind+"_northward"]; u != nil && v != nil {
			return append(found, triple{parts: catalog{u, v}, rank: possible})
		}
	}
	return found
}

var eastward = regexp.MustCompile(`^(.*)(eastward|westward|x)(_wind|_velocity|_sea_water_velocity)$`)

// withStandardNames adds the pairs that CF standard names make, whatever the variables are called.
func withStandardNames(found []triple, scalars catalog) []triple {
	for _, u := range scalars.where(func(v *variable) bool { return eastward.MatchString(v.StandardName) }) {
		words, partners := eastward.FindStringSubmatch(u.StandardName), []string{"northward", "southward"}
		if words[2] == "x" {
			partners = []string{"y"}
		}
		vs := scalars.where(func(v *variable) bool {
			return v.beside(u) &&
				slices.ContainsFunc(partners, func(way string) bool { return v.StandardName == words[1]+way+words[3] })
		})
		if len(vs) == 1 && !slices.ContainsFunc(found, func(t triple) bool { return t.parts[0] == u }) {
			found = append(found, triple{parts: catalog{u, vs[0]}, rank: possible})
		}
	}
	return found
}

// likeliest returns the triples of the best rank, and among them those nearest the root group.
func likeliest(triples []triple) []triple {
	score := func(t triple) int { return t.rank<<16 + strings.Count(strings.TrimPrefix(t.parts[0].Name, "/"), "/") }
	best := unlikely<<16 - 1
	for _, t := range triples {
		best = min(best, score(t))
	}
	return slices.DeleteFunc(slices.Clone(triples), func(t triple) bool { return score(t) != best })
}
