package attribute

// Components returns the number of components of each built-in attribute, by its name.
func Components() map[string]int {
	all := map[string]int{}
	for _, known := range builtIn {
		all[known.name] = known.components
	}
	return all
}
