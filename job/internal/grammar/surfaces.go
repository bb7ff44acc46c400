package grammar

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/reader"
)

var shapeForms = []string{"sphere:P:R", "box:P:P", "plane:P:NORMAL"}

// Shape returns the shape that a value of the options stop-at and solid spells, or nil if it is the path of a mesh.
// A shape goes before a file of its name. Without a volume, only the sign of a radius with a unit is right.
func Shape(text string, volume *reader.Volume) (flow.Shape, error) {
	kind, rest, hasColon := strings.Cut(text, ":")
	if !hasColon || !isWord(kind) {
		return nil, nil
	}
	var shape flow.Shape
	parts := sourceParts{rest: strings.Split(rest, ":")}
	switch kind {
	case "sphere":
		shape = flow.Sphere{Centre: parts.point(), Radius: parts.length("radius")}
	case "box":
		shape = flow.Cuboid{Corner: parts.point(), Opposite: parts.point()}
	case "plane":
		shape = flow.Plane{Point: parts.point(), Normal: parts.normal()}
	}
	if parts.err == nil && len(parts.rest) > 0 {
		parts.err = errors.New("there are too many parts")
	}
	if sphere, ok := shape.(flow.Sphere); ok && parts.err == nil && parts.size.Length != "" {
		radius, err := parts.size.In(volume)
		return flow.Sphere{Centre: sphere.Centre, Radius: radius, TrueRadius: true}, err
	}
	if parts.err == nil {
		return shape, nil
	}
	if _, err := os.Stat(text); err == nil {
		return nil, nil
	}
	if form := formOf(shapeForms, kind); form >= 0 {
		return nil, fmt.Errorf("%w; the form is %s", parts.err, shapeForms[form])
	}
	return nil, fmt.Errorf("there is no such file, and no shape %q; the shapes are %s",
		kind, spell.List(shapeForms, "and"))
}
