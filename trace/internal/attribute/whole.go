package attribute

// These attributes are for maps. Each belongs to a whole line, and is given to both its ends, so they need lines that
// are traced both ways and keep only those. The prefix leaves the plain names to a file's scalars.
const (
	// Seed is where the line began, as it was given.
	Seed = "map:seed"
	// Heading is the field's unit vector there, in float32. It needs Q or QPerp.
	Heading = "map:heading"
	// Q is the squashing factor between the surfaces on which the line ends, and QPerp that across the field.
	Q, QPerp = "map:q", "map:qperp"
	// Twist is the integral of (∇×B)·B / (4πB²) over the line's length.
	Twist = "map:twist"
	// Integral, followed by the name of a scalar, is its integral over that length.
	Integral = "map:integral:"
)
