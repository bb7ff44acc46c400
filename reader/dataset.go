package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A Dataset is arrays of the caller's, described as a NetCDF file would describe them.
type Dataset struct {
	// Name stands for it in messages, as a path does for a file. It must not be empty.
	Name       string
	Attributes map[string]Attribute
	Variables  []Variable
}

// A Variable is one array of a [Dataset]. One that has the name of its only dimension holds the coordinates along that.
type Variable struct {
	Name string
	// Dims names the dimensions, and Shape has their lengths.
	Dims  []string
	Shape []int
	// Type is that of the values, as NumPy spells it: "<f4", ">i2". What is no real number is listed, and never read.
	Type       string
	Attributes map[string]Attribute
	// Labels has the values of a list of texts, which may name components.
	Labels []string
	// Chunk, if set, says that each Read is costly, and that the values are stored in blocks of this shape.
	// Reads are then few and large.
	Chunk []int
	// Read fills dst with count values from start on along each dimension, last index fastest.
	// It is called from several goroutines at once.
	Read func(ctx context.Context, start, count []int, dst []byte) error
}

// An Attribute is a text or numbers, such as the units of a [Variable].
type Attribute struct {
	Text    string    `json:"text"`
	Numbers []float64 `json:"numbers"`
	// Type is how the numbers are stored, as in a Variable. The default is float64.
	Type string `json:"type"`
}

// OpenDataset is [Open] for arrays that the caller reads. The rules for NetCDF files say what they mean.
// It reads only coordinates; the volume calls Read for the values when it is asked for them.
func OpenDataset(ctx context.Context, opts Options, data Dataset) (*Volume, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	f := file{Member: dataset.Member{Path: data.Name}, formatName: netcdf.Format.Name}
	lent, err := data.lend()
	if err != nil {
		return nil, usage.Mark(err)
	}
	if f.Dataset, err = netcdf.Describe(ctx, lent, opts.hints()); err != nil {
		return nil, err
	}
	v := &Volume{close: func() error { return nil }}
	all, err := v.list(ctx, []file{f}, opts)
	if err == nil {
		err = v.assemble(ctx, all, opts)
	}
	if err != nil {
		return nil, err
	}
	v.info.Files = nil
	strided.LoanOf(ctx).Snapshots = v.onCard // for a caller that has lent arrays on a GPU
	return v, nil
}

func (d Dataset) lend() (*native.File, error) {
	if d.Name == "" {
		return nil, errors.New("a dataset needs a name")
	}
	variables, readers := make([]native.Variable, len(d.Variables)), make([]native.ReadFunc, len(d.Variables))
	for i, v := range d.Variables {
		if err := v.validate(); err != nil {
			return nil, fmt.Errorf("%s: %q: %w", d.Name, v.Name, err)
		}
		if slices.ContainsFunc(d.Variables[:i], func(other Variable) bool { return other.Name == v.Name }) {
			return nil, fmt.Errorf("%s: there are several arrays named %q", d.Name, v.Name)
		}
		variables[i], readers[i] = v.native(), v.Read
	}
	return native.Lend(d.Name, nativeAttributes(d.Attributes), variables, readers), nil
}

func (v Variable) validate() error {
	_, isNumber := dataset.ParseElement(v.Type)
	size := 1.0
	for _, n := range v.Shape {
		size *= float64(max(n, 1))
	}
	switch {
	case v.Name == "":
		return errors.New("an array needs a name")
	case len(v.Dims) != len(v.Shape) || slices.Contains(v.Dims, ""):
		return fmt.Errorf("the shape %v needs a name for each dimension, not %q", v.Shape, v.Dims)
	case slices.ContainsFunc(v.Shape, func(n int) bool { return n < 0 }) || size > 1<<56:
		return fmt.Errorf("the shape %v is not possible", v.Shape)
	case v.Chunk != nil && len(v.Chunk) != len(v.Shape):
		return fmt.Errorf("chunks of %v do not fit the shape %v", v.Chunk, v.Shape)
	case isNumber && v.Read == nil:
		return errors.New("there is no way to read its values")
	}
	return nil
}

func (v Variable) native() native.Variable {
	out := native.Variable{
		Path: "/" + v.Name, Attributes: nativeAttributes(v.Attributes), Storage: native.Storage{Extent: v.Shape},
	}
	for d, name := range v.Dims {
		out.Dims = append(out.Dims, native.Dim{Len: v.Shape[d], Name: name, Path: "/" + name})
	}
	for d, n := range v.Chunk {
		out.Storage.Chunk = append(out.Storage.Chunk, max(min(n, v.Shape[d]), 1))
	}
	var isNumber bool
	if out.Element, isNumber = dataset.ParseElement(v.Type); !isNumber {
		out.Opaque = cmp.Or(v.Type, "text")
	}
	if len(v.Labels) <= 3 {
		out.Labels = v.Labels
	}
	return out
}

func nativeAttributes(attributes map[string]Attribute) native.Attributes {
	out := native.Attributes{}
	for name, a := range attributes {
		if a.Numbers == nil {
			out[name] = native.Attribute{Texts: []string{a.Text}}
			continue
		}
		element, _ := dataset.ParseElement(cmp.Or(a.Type, "f8"))
		out[name] = native.Attribute{Numbers: a.Numbers, Kind: element.Kind}
	}
	return out
}
