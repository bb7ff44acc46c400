package dataset

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card/strided"
)

// HeadSize is how many of a file's first bytes Format.Magic sees, if the file has that many.
const HeadSize = 4096

// A Format is one kind of volume file.
type Format struct {
	// Name is the format's name in messages.
	Name string
	// Magic reports whether a file that starts with head has this format. It may be nil.
	Magic func(head []byte) bool
	// Extensions, in lower case and with the dot, claim a file whose head no format knows.
	// Open then says what is wrong with it.
	Extensions []string
	// Open reads the header of a regular, local file.
	Open func(ctx context.Context, path string, hints Hints) (*Dataset, error)
}

// Hints are what the user said about things that a file may leave open.
type Hints struct {
	// Axes is "xyz" or "zyx": what the indices of a bare array mean, first to last. Empty means the format's default.
	Axes string
	// Select has the index to take of each further dimension, by the dimension's name.
	Select map[string]int
	// Spaced and Timed say that the user has given the time between snapshots, and the unit of times.
	Spaced, Timed bool
	// Field is the user's name for the vectors.
	Field string
	// Coords is the user's word for the coordinates, such as "spherical", or empty.
	Coords string
	// Columns names the columns of a table.
	Columns []string
	// Dims, Element and Planar describe a raw file. Dims is zero when not given.
	Dims    [3]int
	Element Element
	Planar  bool
	// EndianGiven, KindGiven and LayoutGiven say that the user chose Element's byte order, its kind, and Planar.
	EndianGiven, KindGiven, LayoutGiven bool
	// Several says that the file is one of several, and so may hold only one component.
	Several bool
	// Inner says that it is neither the first nor the last of them, which stand for all in checks that cost reads.
	Inner bool
	// Blocks has the points that the other files have listed. It may be nil.
	Blocks *Blocks
}

// Within returns the hints for file i of n.
func (h Hints) Within(i, n int) Hints {
	h.Inner = h.Inner || 0 < i && i < n-1
	return h
}

// A Dataset is what one file holds.
type Dataset struct {
	// Format names the format for people, and may add the variant. Empty means Format.Name.
	Format string
	// Arrays lists the arrays in the file's order.
	Arrays []Array
	// Contents, if not nil, is another way to see them.
	Contents *Contents
	// Members, in place of Arrays, lists the files of a collection. Package reader opens and joins them.
	Members []Member
	// Files lists the other files that Read needs, such as detached data or pieces.
	Files []string
	// Selected lists the names in Hints.Select that the file has as dimensions.
	Selected []string
	// Raw marks bare numbers with no geometry of their own, which are normalized at the nodes by default.
	Raw bool
	// Notes say how the file was understood, and Warnings what may make results wrong.
	Notes, Warnings []string
	// Close releases what Read has kept open. It may be nil.
	Close func() error
}

// A Member is one file of a collection. Members with the same time hold different variables.
type Member struct {
	// Path can be opened as it is; see [Beside].
	Path string
	// Time overrides the file's own time, if Timed is set.
	Time  float64
	Timed bool
	// As, if not nil, is the file's format, where only the files beside it could tell that.
	As *Format
}

// An Array is one named variable on a grid.
type Array struct {
	// Name is what -field and -mask call it; it is empty for a file's one nameless array. Groups are
	// set off by "/". Arrays "B/x", "B/y" and "B/z" are also found as the vector "B".
	Name string
	// Aliases are other names that find it. An alias "C/x" makes it a component of "C" too.
	Aliases []string
	// Components is the number of values per node. Only arrays of 1 to 3 are ever read.
	Components int
	// ComponentNames has the file's names for the first of them, of which any may be empty.
	ComponentNames []string
	// Marked says that the file names this array as its vectors, or as one of their components.
	Marked bool
	// Auxiliary keeps the array from being taken as the vectors unasked: normals, colours, texture coordinates.
	Auxiliary bool
	// Type names the stored numbers for people, as Kind.String does.
	Type string
	// Unit and StandardName are the file's own words, such as "cm s-1" and "eastward_wind", or empty.
	Unit, StandardName string
	// LongName is the file's description for people, or empty.
	LongName string
	// Positive is the way in which the file says that positive values point: "up", "down" or "".
	Positive string

	// Grid places the values, in the file's own units. For cell data its nodes are the cell centres
	// ([CellAxis]). A [Block] sets it where the file lists points.
	// Leave LonLat, Axis.Unit and Axis.NoLength unset: they follow from Labels.
	// Radius is set if the file gives one, whatever the axes are.
	Grid flow.Grid
	// Cells says that the file stores the values per cell.
	Cells bool
	// Staggered says that the array has a mesh of its own, and is linear between the nodes of that.
	Staggered bool
	// Labels describe the grid's x, y and z axes.
	Labels [3]Label
	// Unplaced says why the nodes may not lie where the file means them to. The user's origin and spacing settle that.
	Unplaced string
	// OrderAssumed says that the first index is taken as x only because the user has not said which is.
	OrderAssumed bool
	// Times describes the snapshots.
	Times Times

	// Sequential says that a small box costs about as much to read as the whole.
	Sequential bool
	// Warnings apply only if the array is used.
	Warnings []string
	// Unsupported, if not nil, says why the array is listed but cannot be used: an unstructured grid, say.
	Unsupported error
	// AsScalar is another way to see a bare array, whose shape fits both vectors on a plane and a thin scalar.
	AsScalar *Array
	// Read sets all components of all nodes of dst.Box, which lies within Grid. A missing value is NaN.
	Read func(ctx context.Context, snapshot int, dst Target) error
	// OnCard, if not nil, says where a GPU has the values that Read would give, before they are narrowed.
	OnCard func(snapshot, component int) strided.Values
}

// A Label is what a file says about an axis, in its own words. Any part may be empty.
type Label struct {
	// Name, Unit and StandardName are such as "lon", "degrees_east" and "longitude".
	Name, Unit, StandardName string
	// Down says that the coordinate grows downwards, as a depth does.
	Down bool
}

// Times describes an array's snapshots. The zero value is one snapshot with no time.
type Times struct {
	// Values has the time of each snapshot, as stored.
	Values []float64
	// Count is the number of snapshots where the file gives them no times.
	Count int
	// Unit and Calendar are the file's own words, such as "s" or "hours since 1996-01-05" and "noleap", or empty.
	Unit, Calendar string
}

// Len returns the number of snapshots, which is at least one.
func (t Times) Len() int { return max(len(t.Values), t.Count, 1) }
