package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A variable is the arrays of one name in all the files: its time steps.
type variable struct {
	*dataset.Array // the first
	steps          []step
	fromFileName   bool // the array has no name of its own
	// problem says why the variable cannot be used, and names the file.
	problem error
}

// A step is one snapshot of one array.
type step struct {
	file     *file
	array    *dataset.Array
	snapshot int
}

func (v *variable) path() string { return v.steps[0].file.Path }

// label names the variable in messages.
func (v *variable) label() string {
	if v.Name == "" {
		return "the array"
	}
	return fmt.Sprintf("%q", v.Name)
}

// A catalog is the variables of all the files, in the order in which they first appear.
type catalog []*variable

func newCatalog(files []file, opts Options) catalog {
	settleShapes(files, opts)
	nameless := nameScalars(files, opts)
	var all catalog
	byName := map[string]*variable{}
	for i := range files {
		f := &files[i]
		for j := range f.Arrays {
			array := &f.Arrays[j]
			if twin := byName[array.Name]; twin != nil && twin.Cells != array.Cells { // VTK allows both under one name
				array.Name += map[bool]string{false: " (points)", true: " (cells)"}[array.Cells]
			}
			v := byName[array.Name]
			if v == nil {
				v = &variable{Array: array, fromFileName: nameless[array]}
				byName[array.Name], all = v, append(all, v)
			}
			v.add(f, array)
		}
	}
	return all
}

func (v *variable) add(f *file, array *dataset.Array) {
	var previous *file
	if len(v.steps) > 0 {
		previous = v.steps[len(v.steps)-1].file
	}
	for snapshot := range array.Times.Len() {
		v.steps = append(v.steps, step{f, array, snapshot})
	}
	switch {
	case v.problem != nil:
	case array.Unsupported != nil && strings.Contains(array.Unsupported.Error(), f.Path):
		v.problem = array.Unsupported
	case array.Unsupported != nil:
		v.problem = fmt.Errorf("%s: %s: %w", f.Path, v.label(), array.Unsupported)
	case previous == nil:
	case previous == f:
		v.problem = fmt.Errorf("%s: there are several arrays named %q", f.Path, v.Name)
	case f.Timed && previous.Timed && f.Time == previous.Time:
		v.problem = dataset.Unsupported(
			"%s and %s both hold %s at time %g; a time step in several blocks is not supported",
			previous.Path, f.Path, v.label(), f.Time)
	default:
		if difference := differ(v.Array, array); difference != "" {
			v.problem = fmt.Errorf("%s and %s cannot be time steps of one field: %s", v.path(), f.Path, difference)
		}
	}
}

// differ says how two time steps of one variable differ, if they do.
func differ(a, b *dataset.Array) string {
	switch {
	case a.Components != b.Components:
		return fmt.Sprintf("they have %d and %d components", a.Components, b.Components)
	case !units.Same(a.Unit, b.Unit):
		return fmt.Sprintf("their units are %q and %q", a.Unit, b.Unit)
	}
	if difference := gridsDiffer(a, b, false); difference != "" {
		return "their grids differ: " + difference
	}
	return ""
}

// checkSteps makes sure that no file was meant as a time step and lacks the vectors: the later steps would move up.
func (c catalog) checkSteps(vectors choice, info *Info) error {
	holding, adding := map[*file]bool{}, map[*file]bool{}
	for _, part := range vectors.stored() {
		for _, s := range part.steps {
			holding[s.file] = true
		}
	}
	lead := vectors.lead()
	for _, v := range c.where(func(v *variable) bool {
		return !slices.ContainsFunc(v.steps, func(s step) bool { return holding[s.file] })
	}) {
		if isVector(v) && len(vectors.parts) == 1 {
			info.warnf("%s is not a time step: it holds %s, and not %s", v.path(), v.label(), lead.label())
		}
		// A raw time step that was cut after a third has the size of a scalar.
		namedAsStep := v.fromFileName && lead.Name == "" && unnumbered(stem(v.path())) == unnumbered(stem(lead.path()))
		for _, s := range v.steps {
			adding[s.file] = !namedAsStep
		}
	}
	for _, v := range c {
		if at := slices.IndexFunc(v.steps, func(s step) bool { return !holding[s.file] && !adding[s.file] }); at >= 0 {
			return fmt.Errorf("%s: this time step lacks the vectors that %s has; it may be cut short",
				v.steps[at].file.Path, lead.path())
		}
	}
	return nil
}

// find returns the variable with this name or alias. Failing that, case and a leading "/" do not count.
func (c catalog) find(name string) *variable {
	loose := func(a, b string) bool {
		return strings.EqualFold(strings.TrimPrefix(a, "/"), strings.TrimPrefix(b, "/"))
	}
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, loose} {
		found := c.where(func(v *variable) bool {
			return equal(v.Name, name) ||
				slices.ContainsFunc(v.Aliases, func(alias string) bool { return equal(alias, name) })
		})
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

func (c catalog) where(keep func(*variable) bool) catalog {
	return slices.DeleteFunc(slices.Clone(c), func(v *variable) bool { return !keep(v) })
}

func (c catalog) names() []string {
	names := make([]string, len(c))
	for i, v := range c {
		if names[i] = "0"; v != nil {
			names[i] = v.Name
		}
	}
	return names
}

func (c catalog) describe() []FieldInfo {
	fields := make([]FieldInfo, len(c))
	for i, v := range c {
		fields[i] = FieldInfo{
			Name: v.Name, Components: v.Components, Snapshots: len(v.steps), Type: v.Type,
			Unit: v.Unit, Dims: v.Grid.Dims(), Cells: v.Cells,
		}
		if v.problem != nil {
			fields[i].Problem = v.problem.Error()
		}
	}
	return fields
}
