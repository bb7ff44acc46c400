package reader

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A choice is the vectors: one variable with all components, or one for each, where nil is zero.
type choice struct {
	parts  catalog
	reason string
	// coordinates are those along whose axes the components lie.
	coordinates flow.Coordinates
}

// lead returns the first component that is stored.
func (c choice) lead() *variable { return c.stored()[0] }

func (c choice) stored() catalog { return c.parts.where(func(v *variable) bool { return v != nil }) }

// component returns the variable that holds a component, or nil if that is zero.
func (c choice) component(index int) *variable {
	switch {
	case len(c.parts) == 1 && index < c.parts[0].Components:
		return c.parts[0]
	case len(c.parts) > 1 && index < len(c.parts):
		return c.parts[index]
	}
	return nil
}

// spelling returns the value of -field that makes this choice.
func (c choice) spelling() string {
	group := path.Dir(c.lead().Name)
	if group != "." && slices.Equal(c.parts.names(), []string{group + "/x", group + "/y", group + "/z"}) {
		return group
	}
	return strings.Join(c.parts.names(), ",")
}

// named says which the vectors are, and why.
func (c choice) named() string {
	text := c.spelling()
	if text == "" {
		text = "the file's one array"
	} else if c.reason != "" {
		text += " (" + c.reason + ")"
	}
	return text
}

func (c choice) String() string {
	text := c.named()
	if c.component(2) == nil && len(c.parts) < 3 {
		text += ", with w = 0"
	}
	return text
}

// describe records the choice, and the warnings that come with it.
func (c choice) describe(info *Info) {
	lead := c.lead()
	info.Vectors, info.Raw = c.String(), lead.steps[0].file.Raw
	for _, part := range c.stored() {
		for _, s := range part.steps {
			info.Warnings = appendNew(info.Warnings, s.array.Warnings...)
		}
	}
	dims := lead.Grid.Dims()
	for index, part := range c.parts {
		for a, n := range dims {
			if part != nil && n == 1 && index != a && part.Labels[a].Name != "" && lead.Labels[a].Name != "" &&
				firstApart(lead.Grid.Axes[a], part.Grid.Axes[a]) >= 0 {
				info.warnf("%s: %s lies at %c = %g and %s at %g, but they are traced together; -field chooses others",
					part.path(), lead.label(), "xyz"[a], lead.Grid.Axes[a].At(0), part.label(), part.Grid.Axes[a].At(0))
			}
		}
	}
	if flat := slices.Index(dims[:], 1); c.component(2) == nil && len(c.parts) < 3 && flat >= 0 && dims[2] > 1 {
		info.warnf("the two components are taken as u and v, although the grid is flat along %c and not z; "+
			"with scalars, -field %s puts them in its plane", "xyz"[flat], [2]string{"0,A,B", "A,0,B"}[flat])
	}
}

func isVector(v *variable) bool { return v.Components == 2 || v.Components == 3 }

// choices lists the values of -field that are worth suggesting.
func (c catalog) choices() []string {
	var list []string
	for _, v := range c.where(func(v *variable) bool { return isVector(v) && v.Name != "" }) {
		list = append(list, v.Name)
	}
	for _, t := range findTriples(c) {
		if t.rank != unlikely {
			list = append(list, choice{parts: t.parts}.spelling())
		}
	}
	return list
}

// choose finds the vectors, and checks that their components go together.
func (c catalog) choose(opts Options, info *Info) (chosen choice, err error) {
	if opts.Field != "" {
		chosen.parts, err = c.named(opts)
	} else if chosen, err = c.guess(opts, info); err == nil {
		c.warnOfVertical(chosen, info)
	}
	if err != nil {
		return chosen, fmt.Errorf("%s: %w", info.Files[0], err)
	}
	if err := chosen.settleCoordinates(opts, info); err != nil {
		return chosen, err
	}
	if err := c.refine(chosen, opts, info); err != nil {
		return chosen, err
	}
	return chosen, chosen.check()
}

func (c catalog) named(opts Options) (catalog, error) {
	if v := c.find(opts.Field); v != nil {
		if !isVector(v) && v.problem == nil {
			return nil, fmt.Errorf("%s has %d value(s) per node, and vectors need 2 or 3; %s",
				v.label(), v.Components, c.offer())
		}
		return catalog{v}, nil
	}
	names := opts.fieldNames()
	if len(names) == 1 {
		return c.group(strings.TrimSuffix(names[0], "/"))
	}
	var parts catalog
	for _, name := range names {
		v := c.find(name)
		if v == nil && name != "0" {
			return nil, c.lacks(name)
		} else if v != nil && v.Components != 1 && v.problem == nil {
			return nil, fmt.Errorf("%s has %d values per node, and cannot be one component in -field %s",
				v.label(), v.Components, opts.Field)
		}
		parts = append(parts, v)
	}
	if len(parts) > 3 || len(choice{parts: parts}.stored()) == 0 {
		return nil, fmt.Errorf("-field takes one name, or two or three components, not %q", opts.Field)
	}
	return parts, nil
}

// group returns the components of the group with this name: x, y and z, or u, v and w, or r and its like.
func (c catalog) group(name string) (catalog, error) {
	for _, t := range nativeTriples(c) {
		if path.Dir(t.parts[0].Name) == strings.TrimPrefix(name, "/") {
			return t.parts, nil
		}
	}
	for _, marks := range families[:2] {
		parts := catalog{c.find(name + "/" + marks[0]), c.find(name + "/" + marks[1]), c.find(name + "/" + marks[2])}
		if len(choice{parts: parts}.stored()) >= 2 {
			return parts, nil
		}
	}
	return nil, c.lacks(name)
}

func (c catalog) lacks(name string) error {
	return fmt.Errorf("there is no array %q (-field); %s", name, c.offer())
}

// offer says what the user can choose from.
func (c catalog) offer() string {
	switch choices := c.choices(); {
	case len(choices) > 0:
		return "choose with -field " + strings.Join(choices, " or -field ")
	case len(c) == 0:
		return "it holds no arrays on a grid"
	case len(c) == 1 && c[0].Name == "":
		return "its one array has no name, and needs no -field"
	}
	return "name the components with -field u,v[,w] from among " + briefly(c.names())
}

// briefly lists names, and leaves some out if they are many.
func briefly(names []string) string {
	const most = 40
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (c catalog) guess(opts Options, info *Info) (choice, error) {
	marked := c.where(func(v *variable) bool { return v.Marked })
	arrays := c.where(func(v *variable) bool { return isVector(v) && !v.Auxiliary && !isOther(v) })
	triples := likeliest(suiting(findTriples(c), len(arrays) > 0, opts))
	markedTriples := slices.DeleteFunc(findTriples(c), func(t triple) bool { return !t.parts[0].Marked })
	switch {
	case len(marked) == 1 && isVector(marked[0]):
		return choice{parts: marked, reason: "marked as the vectors"}, nil
	case len(markedTriples) == 1:
		return choice{parts: markedTriples[0].parts, reason: "marked as the vectors"}, nil
	case len(arrays) == 1:
		if len(triples) > 0 && triples[0].rank == usual {
			info.warnf("%s is taken as the vectors; for the others, %s", arrays[0].label(), c.offer())
		}
		warnOfLoneArray(arrays[0], opts, info)
		return choice{parts: arrays, reason: "the only vectors"}, nil
	case len(triples) == 1 && (len(arrays) == 0 || triples[0].rank == usual):
		if triples[0].numbered && triples[0].rank != usual { // as likely three time steps of a scalar
			warnOfOrderOnly(triples[0].parts, info)
		}
		return choice{parts: triples[0].parts, reason: "by their names"}, nil
	case len(arrays) > 1 || len(triples) > 1:
		return choice{}, fmt.Errorf("there are several vector fields; %s", c.offer())
	case (len(c) == 3 || len(c) == 2 && c[0].Grid.Axes[2].N == 1) &&
		!slices.ContainsFunc(c, func(v *variable) bool { return !v.fromFileName }):
		warnOfOrderOnly(c, info)
		return choice{parts: c, reason: "in the order given"}, nil
	}
	return choice{}, c.whyNoVectors()
}

func (c catalog) whyNoVectors() error {
	if broken := c.where(func(v *variable) bool { return v.problem != nil }); len(broken) > 0 {
		return fmt.Errorf("no vectors were found that can be read: %w", broken[0].problem)
	}
	if others := c.where(isVector); len(others) > 0 {
		return fmt.Errorf("no vectors were found, as %s seems to hold something else, such as "+
			"colours or coordinates; %s", others[0].label(), c.offer())
	}
	if len(c) == 1 && c[0].Components == 1 {
		return fmt.Errorf("no vectors were found, only the scalar %s; "+
			"if it is one component, give the files of the others too (-field u,v[,w] names them)", c[0].label())
	}
	if len(c) == 1 {
		return fmt.Errorf("no vectors were found: %s has %d values per node, and vectors need 2 or 3",
			c[0].label(), c[0].Components)
	}
	return fmt.Errorf("no vectors were found; %s", c.offer())
}

// check returns an error unless all components can be read, on one grid.
func (c choice) check() error {
	lead := c.lead()
	for _, v := range c.stored() {
		if v.problem != nil {
			return v.problem
		}
		if len(v.steps) != len(lead.steps) {
			return fmt.Errorf("%s: %s has %d time steps, but %s has %d",
				v.path(), v.label(), len(v.steps), lead.label(), len(lead.steps))
		}
		if difference := gridsDiffer(lead.Array, onPlaneOf(lead.Array, v.Array), false); difference != "" {
			advice := "interpolate them to one grid"
			if v == c.component(2) && c.component(1) != nil {
				advice += ", or leave w out with -field " + choice{parts: c.parts[:2]}.spelling()
			}
			return dataset.Unsupported(
				"%s: %s and %s lie on different grids (%s); components on staggered grids are not supported, "+
					"unless each is one longer along its own axis: %s",
				v.path(), lead.label(), v.label(), difference, advice)
		}
	}
	return c.checkBearing()
}
