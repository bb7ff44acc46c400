package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
)

// Pictures need attributes that were not asked for. These are traced as "extras", and each output gets only
// those that it needs, so that its bytes do not depend on which other outputs there are.

// Extras returns the attributes that any output needs. The longest list holds all the others.
func (s *Set) Extras(sharded, section bool) (extras []string) {
	for _, path := range s.Paths {
		needed := extrasFor(path, s.Options.Color, sharded && HasExtension(path, ".npz"), section)
		if len(needed) > len(extras) {
			extras = needed
		}
	}
	return extras
}

// vectors are the attributes of which one component can be the colour.
var vectors = []string{"velocity", "vorticity", "cartesian"}

// extrasFor returns the attributes that an output needs. A shard takes what a page would, for merge to draw with.
// The picture of a section is coloured by seed, and needs no speed.
func extrasFor(path, color string, isShard, section bool) []string {
	var extras []string
	isPage := isShard || HasExtension(path, ".html")
	if !isPage && !HasExtension(path, ".png") {
		return nil
	}
	if isPage || color == "" && !section {
		extras = []string{"speed"}
	}
	if vector, _, _ := strings.Cut(color, "."); slices.Contains(vectors, vector) {
		color = vector
	}
	if slices.Contains([]string{"", "t", "id", "stop", "source", "face"}, color) {
		return extras
	}
	return Union(extras, color)
}

// CheckMerged refuses a picture of shards that could not be the single run's.
func (s *Set) CheckMerged(schema *flow.Schema) error {
	for _, path := range s.Paths {
		for _, name := range extrasFor(path, s.Options.Color, false, schema.Section != nil) {
			if !slices.ContainsFunc(schema.Attributes, func(a flow.Attribute) bool { return a.Name == name }) {
				return fmt.Errorf("%s needs %q, which the shards do not carry; trace them with -color %[2]s",
					path, name)
			}
		}
	}
	return nil
}

// Union returns a copy of names, with those of more that it lacks.
func Union(names []string, more ...string) []string {
	names = slices.Clone(names)
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// A View hides extras from one taker of lines.
type View struct {
	Hidden []string
	schema *flow.Schema // without them
}

// Of returns the lines without the hidden attributes. It copies no array.
func (v *View) Of(lines *flow.Lines) *flow.Lines {
	if len(v.Hidden) == 0 {
		return lines
	}
	isHidden := func(a flow.Attribute) bool { return slices.Contains(v.Hidden, a.Name) }
	if v.schema == nil {
		v.schema = new(*lines.Schema)
		v.schema.Attributes = slices.DeleteFunc(slices.Clone(v.schema.Attributes), isHidden)
	}
	view := *lines
	view.Schema, view.Values = v.schema, nil
	for a, attribute := range lines.Schema.Attributes {
		if !isHidden(attribute) {
			view.Values = append(view.Values, lines.Values[a])
		}
	}
	return &view
}
