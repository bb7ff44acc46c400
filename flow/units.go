package flow

// Units says what the numbers of a field measure, for the files that can tell. It changes no result.
// A unit is spelled as in the CF conventions, such as "m s-1". Whatever is not known is empty.
type Units struct {
	// Axes has the units of x, y and z. Those of angles follow from the [Grid] instead.
	Axes [3]string `json:",omitzero"`
	// Vertical is the CF standard name of z, such as "altitude".
	Vertical string `json:",omitempty"`
	// Length is the unit of lengths along lines, Time that of times, and Vectors that of the field.
	Length, Time, Vectors string `json:",omitempty"`
	// Epoch is the date of time 0, such as "2024-03-01 06:00". With it, times must be in seconds.
	// Calendar is the CF name of its calendar, by default the standard one.
	Epoch, Calendar string `json:",omitempty"`
	// Scalars has the unit of each scalar, by its name. It must not change.
	Scalars map[string]string `json:",omitempty"`
}
