package native

import (
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

// A Kind is a family of files. Its value names it for people.
type Kind string

// The kinds of file.
const (
	Classic Kind = "NetCDF classic"
	NetCDF4 Kind = "NetCDF-4"
	HDF5    Kind = "HDF5"
	// Lent is no file: the variables are the caller's.
	Lent Kind = "arrays"
)

// A Catalog is all that a file's header says. Paths start with "/", which alone is the root group.
type Catalog struct {
	Kind      Kind
	Groups    map[string]Attributes
	Variables []Variable
	// Skipped lists the links that lead to nothing that can be opened.
	Skipped []string
}

// A Variable is a NetCDF variable or an HDF5 dataset.
type Variable struct {
	Path       string
	Dims       []Dim // slowest first
	Attributes Attributes
	// Element is the type of the values that a Scan delivers, and their byte order in the file.
	Element dataset.Element
	// Opaque names the type of values that are no numbers, such as "text".
	// Obstacle names what keeps numbers from being read.
	Opaque, Obstacle string
	Storage          Storage
	// Labels has the values of a NetCDF variable of up to three texts.
	Labels []string
}

// Name returns the variable's name within its group.
func (v *Variable) Name() string { return path.Base(v.Path) }

// Group returns the path of the variable's group.
func (v *Variable) Group() string { return path.Dir(v.Path) }

// Shape returns the length of each dimension.
func (v *Variable) Shape() []int {
	shape := make([]int, len(v.Dims))
	for d, dim := range v.Dims {
		shape[d] = dim.Len
	}
	return shape
}

// Short reports whether the variable was not written to the end of its unlimited dimensions.
func (v *Variable) Short() bool { return !slices.Equal(v.Shape(), v.Storage.Extent) }

// A Dim is one dimension of a variable.
type Dim struct {
	Len       int
	Unlimited bool
	// Name may be empty in plain HDF5.
	Name string
	// Path is where the dimension's coordinates would be. It is empty for an HDF5 dimension with no scale.
	Path string
}

// Storage says how a variable's values lie in the file.
type Storage struct {
	// Dataset is the path in HDF5, and is empty in a classic file.
	Dataset string
	// Linked is the file that holds the dataset, if an external link leads there.
	Linked string
	// Extent is the shape that is stored, and Chunk that of a chunk, or nil.
	Extent, Chunk []int
	Filters       []filter.ID
	// Converted says that the library turns an unusual type into float64.
	Converted bool
	// Direct says that chunks are fetched as they are stored, and decoded by package filter.
	Direct bool
	// Apart says that a child reads the values, since the library would trust sizes that cannot be checked first.
	Apart bool
}

// An Attribute holds either texts or numbers.
type Attribute struct {
	Texts   []string
	Numbers []float64
	// Kind is how the numbers are stored.
	Kind dataset.Kind
}

// Attributes are the attributes of a group or a variable, by name.
type Attributes map[string]Attribute

// Text returns an attribute's text without padding, or "".
func (a Attributes) Text(name string) string {
	return strings.TrimSpace(strings.Join(a[name].Texts, " "))
}

// Number returns an attribute's first number, or otherwise.
func (a Attributes) Number(name string, otherwise float64) float64 {
	if numbers := a[name].Numbers; len(numbers) > 0 {
		return numbers[0]
	}
	return otherwise
}

// Has reports whether the attribute exists, whatever its type.
func (a Attributes) Has(name string) bool {
	_, ok := a[name]
	return ok
}

// maxAttributeValues is the length beyond which an attribute is listed but not read.
const maxAttributeValues = 1 << 16
