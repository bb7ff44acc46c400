package reader

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// stem returns a file's name without folder and extensions.
func stem(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	if extension := filepath.Ext(name); len(extension) > 2 && extension != name { // "vel.x" keeps its x
		return strings.TrimSuffix(name, extension)
	}
	return name
}

var lastNumber = regexp.MustCompile(`[-_.]?(\d+(?:\.\d+)?)(\D*)$`)

// unnumbered returns a name without its last number.
func unnumbered(name string) string { return lastNumber.ReplaceAllString(name, "$2") }

// nameScalars names each nameless scalar after its file, and returns them. In u_01 v_01 u_02 v_02 the
// numbers are time steps, and are dropped; in B1 B2 B3 they are all that sets the components apart.
func nameScalars(files []file, opts Options) map[*dataset.Array]bool {
	nameless := map[*dataset.Array]bool{}
	firstName, series := map[string]string{}, map[string]bool{}
	var hasVectors, namedInFull bool
	for _, f := range files {
		for i := range f.Arrays {
			array := &f.Arrays[i]
			if hasVectors = hasVectors || array.Components > 1; array.Name != "" || array.Components != 1 {
				continue
			}
			array.Name, nameless[array] = stem(f.Path), true
			short := unnumbered(array.Name)
			if firstName[short] = cmp.Or(firstName[short], array.Name); firstName[short] != array.Name {
				series[short] = true
			}
			namedInFull = namedInFull || short != array.Name && slices.Contains(opts.fieldNames(), array.Name)
		}
	}
	for array := range nameless {
		short := unnumbered(array.Name)
		if series[short] && short != "" && (len(series) > 1 || hasVectors) && !namedInFull {
			array.Name = short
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
	named := map[string]bool{}
	for _, f := range files {
		for i := range f.Arrays {
			if array := &f.Arrays[i]; array.AsScalar != nil {
				scalar := *array.AsScalar
				if scalar.Name == "" {
					scalar.Name = stem(f.Path)
				}
				if doubtful = append(doubtful, array); !named[scalar.Name] { // a series has each name many times
					named[scalar.Name], asScalars = true, append(asScalars, &variable{Array: &scalar})
				}
			} else if !slices.Contains(volumes, array.Grid.Dims()) {
				volumes = append(volumes, array.Grid.Dims())
			}
		}
	}
	thin := len(opts.fieldNames()) > 1 ||
		slices.ContainsFunc(findTriples(asScalars), func(t triple) bool { return !t.numbered })
	for _, array := range doubtful {
		if thin || slices.Contains(volumes, array.AsScalar.Grid.Dims()) {
			*array = *array.AsScalar
		}
	}
}
