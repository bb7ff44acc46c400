package attribute

import "github.com/flowtrace/flowtrace/internal/step"

// Components returns the number of components of each built-in attribute, by its name.
func Components() map[string]int {
	all := map[string]int{}
	for _, known := range builtIn {
		columns, _ := step.Columns(known.column)
		all[known.name] = numbers(columns[0])
	}
	return all
}
