package nrrd

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// An axis is what the header says about one index. Numbers that it does not give are NaN.
type axis struct {
	size                                 int
	kind, center, direction, unit, label string
	spacing, min, max                    float64
}

const noAxis = -1

// An entry of a per-axis field is a vector, a quoted string or a word.
var entry = regexp.MustCompile(`\([^)]*\)|"(?:[^"\\]|\\.)*"|\S+`)

// entries returns the count entries of a field, without quotes. They are empty if it is absent.
func (h *header) entries(key string, count int) []string {
	found := entry.FindAllString(h.Text(key), count+1)
	if len(found) != count {
		if h.Has(key) {
			h.Failf(key, "%s does not have %d entries", key, count)
		}
		return make([]string, count)
	}
	for i, text := range found {
		found[i] = strings.Trim(text, `"`)
	}
	return found
}

func (h *header) axes() []axis {
	n := h.Ints("dimension", 1, 1, 1, 16)[0]
	sizes := h.Ints("sizes", n, 1, 1, flow.MaxAxisNodes)
	kinds, centers := h.entries("kinds", n), h.entries(h.First("centers", "centerings"), n)
	directions := h.entries("space directions", n)
	units, labels := h.entries("units", n), h.entries("labels", n)
	spacings := h.Floats("spacings", n, math.NaN())
	mins, maxs := h.Floats("axis mins", n, math.NaN()), h.Floats("axis maxs", n, math.NaN())
	axes := make([]axis, n)
	for i := range axes {
		axes[i] = axis{
			sizes[i], strings.ToLower(kinds[i]), strings.ToLower(centers[i]), directions[i], units[i],
			labels[i], spacings[i], mins[i], maxs[i],
		}
	}
	// An index of length 1 that is not one of space changes nothing about the data.
	axes = slices.DeleteFunc(axes, func(a axis) bool { return a.size == 1 && (a.kind == "time" || a.isRange()) })
	if slices.ContainsFunc(axes, func(a axis) bool { return a.kind == "time" }) {
		h.Failf("kinds", "%w",
			dataset.Unsupported("an axis of time is not supported; give one file for each time step"))
	}
	return axes
}

// isRange reports whether the header says that the axis counts components.
func (a axis) isRange() bool {
	return a.direction == "none" || !slices.Contains([]string{"", "domain", "space", "time", "???", "none"}, a.kind)
}

// otherKinds are the kinds of axis that may have two or three entries, and are no vectors.
var otherKinds = regexp.MustCompile(`color|matrix|complex|point`)

// componentAxis returns the axis that counts the components. Where the header does not say, it guesses from the sizes.
func (h *header) componentAxis(axes []axis) (index int, guessed bool) {
	if index = slices.IndexFunc(axes, axis.isRange); index >= 0 || len(axes) < 3 {
		return index, false
	}
	anyPlaced := slices.ContainsFunc(axes, axis.isPlaced)
	for _, size := range []int{3, 2} {
		for _, index := range []int{0, len(axes) - 1} {
			a := axes[index]
			free := a.kind != "domain" && a.kind != "space" && !a.isPlaced()
			if a.size == size && (free || len(axes) == 4 && !anyPlaced) {
				return index, !anyPlaced
			}
		}
	}
	// A spacing of 1 for the components is a common slip.
	if len(axes) == 4 && axes[0].size == 3 && axes[0].direction == "" {
		return 0, false
	}
	return noAxis, false
}

func (a axis) isPlaced() bool {
	return a.direction != "" || !math.IsNaN(a.spacing) || !math.IsNaN(a.min) || !math.IsNaN(a.max)
}

// spatial returns the axes without that of the components.
func spatial(axes []axis, component int) []axis {
	if component == noAxis {
		return axes
	}
	return slices.Delete(slices.Clone(axes), component, component+1)
}

func (h *header) layout(axes []axis, component int) dataset.Layout {
	layout := dataset.Layout{Box: flow.Box{Max: [3]int{1, 1, 1}}, Components: 1}
	space := spatial(axes, component)
	if len(space) < 2 || len(space) > 3 || slices.ContainsFunc(space, axis.isRange) {
		h.Failf("sizes", "%w", dataset.Unsupported(
			"sizes %s are not supported: a volume has 2 or 3 axes of space, and one for the components",
			h.Text("sizes")))
		return layout
	}
	var order []int
	for a, along := range space {
		layout.Box.Max[a], order = along.size, append(order, a)
	}
	if component != noAxis {
		layout.Components, order = axes[component].size, slices.Insert(order, component, dataset.Component)
	}
	layout.Order = dataset.OrderOf(order)
	return layout
}
