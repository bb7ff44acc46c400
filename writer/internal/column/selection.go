package column

import (
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// A Selection names the arrays or columns that a file is to have. If it is empty, that is all of them.
type Selection []string

// Select takes names with commas between them.
func Select(list string) (selection Selection) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(selection, name) {
			selection = append(selection, name)
		}
	}
	return selection
}

// Check refuses a name that is not among those that a kind of file offers.
func (s Selection) Check(kind string, offered []string) error {
	for _, name := range s {
		if !slices.Contains(offered, name) {
			return usage.Errorf("there is no %q to keep in this %s, which has %s",
				name, kind, strings.Join(offered, ", "))
		}
	}
	return nil
}

// Has reports whether a name is selected.
func (s Selection) Has(name string) bool { return len(s) == 0 || slices.Contains(s, name) }

// Of returns the columns that are selected.
func (s Selection) Of(columns []Column) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !s.Has(c.Name) })
}

// Legends returns those whose columns are selected, for either end of a line.
func (s Selection) Legends(all []Legend) []Legend {
	return slices.DeleteFunc(all, func(legend Legend) bool {
		name := strings.TrimSuffix(legend.Name, "_names")
		return !s.Has(name) && !s.Has(name+"_backward")
	})
}

// NamesOf returns the name of each column.
func NamesOf(columns []Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}
