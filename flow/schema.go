package flow

// A Direction says which way lines are traced from their seeds.
type Direction uint8

// The directions.
const (
	Forward Direction = iota
	Backward
	Both // one line, from its backward end through the seed to its forward end
)

// A Normalization says what is scaled to length 1, and with that what a step measures.
type Normalization uint8

// The normalizations.
const (
	// NormalizeAuto leaves the choice to the tracer. It never appears in a Schema.
	NormalizeAuto Normalization = iota
	// NormalizeNodes scales every stored vector. A step is a mere parameter, close to a length.
	NormalizeNodes
	// NormalizeSamples scales the interpolated vector. A step is a length.
	NormalizeSamples
	// NormalizeOff follows the true velocity. A step is a time.
	NormalizeOff
)

// String returns "auto", "nodes", "samples" or "off".
func (n Normalization) String() string {
	if n > NormalizeOff {
		return "unknown"
	}
	return [...]string{"auto", "nodes", "samples", "off"}[n]
}

// An Attribute describes values that each point carries beside its position.
type Attribute struct {
	// Name is one that trace.Options.Attributes lists, such as "speed", or the name of a scalar.
	Name string
	// Components is 1 or 3.
	Components int
	// Wide says that the values are float64.
	Wide bool
}

// A Schema is what all batches of one trace have in common.
type Schema struct {
	// Grid is the grid of the field that was traced.
	Grid Grid
	// Units are those of the field.
	Units Units
	// Start is the field's time at which lines start, unless their seeds have a release.
	Start float64 `json:",omitempty"`
	// Pathlines says that t is the field's time. Otherwise it counts from the seed.
	Pathlines bool `json:",omitempty"`
	// Direction says which ends the lines have.
	Direction Direction
	// Normalization says what t measures.
	Normalization Normalization
	// Step is what one step adds to t, unless Timed is set.
	Step float64
	// StepCells, if not 0, says that each step is at most this part of the cell that its line is in.
	// Step is then that of a typical cell.
	StepCells float64
	// Timed says that steps differ, as with adaptive steps and pathlines, so that Lines.T is filled.
	Timed bool
	// Last says that lines hold only their traced ends: one point, or two for Both, backward first.
	Last bool
	// Every is at least 1. Lines hold the points whose step is a multiple of it, and their ends.
	Every int
	// Section, if set, says that lines hold only their crossings of it and their ends, and that Lines.Steps is filled.
	// The seed is an end unless the Direction is Both. With Last, they hold only their ends as ever.
	Section *Section `json:",omitempty"`
	// Interval, if not 0, says that lines hold only their ends, and the points at the multiples of this time from their
	// start, the seed included, and that Lines.Steps is filled. With Last, they hold only their ends as ever.
	Interval float64 `json:",omitempty"`
	// Wide says that points are float64.
	Wide bool
	// Attributes describes Lines.Values.
	Attributes []Attribute
	// Faces says that the face through which a line left was asked for.
	Faces bool
	// Weighted says that Lines.Weights is filled.
	Weighted bool
	// Sources names the seed sources, which Lines.Sources indexes.
	Sources []string
	// Meshes are the surfaces at which lines stop, which End.Surface indexes.
	Meshes []*Mesh
	// Periods has the coordinate after which the field and the meshes repeat along each axis, or 0.
	Periods [3]float64
	// Seam is the period of each axis along which points were wrapped into the domain, and 0 for the others.
	// Neighbouring points that lie more than half of it apart are on opposite sides of the seam.
	Seam [3]float64
	// Backdrop is drawn behind the lines in a picture or a page. Tracing leaves it empty.
	Backdrop Backdrop `json:",omitempty"`
}

// HasSteps reports whether Lines.Steps is filled, since the step of a point does not follow from its place.
func (s *Schema) HasSteps() bool { return s != nil && (s.Section != nil || s.Interval != 0) }
