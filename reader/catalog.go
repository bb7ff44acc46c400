package reader

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
	nameless := nameScalars(files)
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
		v.problem = dataset.Unsupported("%s and %s both hold %s at time %g; a time step in several blocks is not supported", previous.Path, f.Path, v.label(), f.Time)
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
	case !sameUnit(a.Unit, b.Unit):
		return fmt.Sprintf("their units are %q and %q", a.Unit, b.Unit)
	}
	if difference := gridsDiffer(a, b, false); difference != "" {
		return "their grids differ: " + difference
	}
	return ""
}

// find returns the variable with this name or alias. Failing that, case and a leading "/" do not count.
func (c catalog) find(name string) *variable {
	loose := func(a, b string) bool {
		return strings.EqualFold(strings.TrimPrefix(a, "/"), strings.TrimPrefix(b, "/"))
	}
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, loose} {
		found := c.where(func(v *variable) bool {
			return equal(v.Name, name) || slices.ContainsFunc(v.Aliases, func(alias string) bool { return equal(alias, name) })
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
		fields[i] = FieldInfo{Name: v.Name, Components: v.Components, Snapshots: len(v.steps), Type: v.Type, Unit: v.Unit, Dims: v.Grid.Dims(), Cells: v.Cells}
		if v.problem != nil {
			fields[i].Problem = v.problem.Error()
		}
	}
	return fields
}

// stem returns a file's name without folder and extensions.
func stem(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	if extension := filepath.Ext(name); len(extension) > 2 && extension != name { // "vel.x" keeps its x
		return strings.TrimSuffix(name, extension)
	}
	return name
}

var lastNumber = regexp.MustCompile(`[-_.]?(\d+(?:\.\d+)?)(\D*)$`)

// nameScalars names each nameless scalar after its file, and returns them. In u_01 v_01 u_02 v_02 the
// numbers are time steps, and are dropped; in B1 B2 B3 they are all that sets the components apart.
func nameScalars(files []file) map[*dataset.Array]bool {
	nameless := map[*dataset.Array]bool{}
	full, short := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		for i := range f.Arrays {
			if array := &f.Arrays[i]; array.Name == "" && array.Components == 1 {
				array.Name, nameless[array] = stem(f.Path), true
				full[array.Name], short[lastNumber.ReplaceAllString(array.Name, "$2")] = true, true
			}
		}
	}
	if len(short) < len(full) && (len(short) > 1 || len(full) > 3) && len(nameless) > 3 {
		for array := range nameless {
			array.Name = lastNumber.ReplaceAllString(array.Name, "$2")
		}
	}
	return nameless
}

// settleShapes decides about arrays of a shape such as (40, 50, 3). They are vectors on a plane,
// unless their names or the other arrays show that they are scalars of a thin volume.
func settleShapes(files []file, opts Options) {
	var doubtful []*dataset.Array
	var asScalars catalog
	var volumes [][3]int
	for _, f := range files {
		for i := range f.Arrays {
			if array := &f.Arrays[i]; array.AsScalar != nil {
				scalar := *array.AsScalar
				if scalar.Name == "" {
					scalar.Name = stem(f.Path)
				}
				doubtful, asScalars = append(doubtful, array), append(asScalars, &variable{Array: &scalar})
			} else if !slices.Contains(volumes, array.Grid.Dims()) {
				volumes = append(volumes, array.Grid.Dims())
			}
		}
	}
	thin := len(opts.fieldNames()) > 1 || slices.ContainsFunc(findTriples(asScalars), func(t triple) bool { return !t.numbered })
	for _, array := range doubtful {
		if thin || slices.Contains(volumes, array.AsScalar.Grid.Dims()) {
			*array = *array.AsScalar
		}
	}
}
