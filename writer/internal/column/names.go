package column

// Names is the set of names that are taken in one file.
type Names map[string]bool

// Reserve returns a set with these names taken.
func Reserve(names ...string) Names {
	taken := Names{}
	for _, name := range names {
		taken[name] = true
	}
	return taken
}

// Claim takes the name of an attribute. It puts "attr_" before one that is empty or already taken,
// so that a scalar called "id" hides nothing.
func (n Names) Claim(name string) string {
	for name == "" || n[name] {
		name = "attr_" + name
	}
	n[name] = true
	return name
}
