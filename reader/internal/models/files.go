package models

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// Files are what some files hold. Of several variables with one name, the first counts.
type Files []*dataset.Contents

// first returns the first variable that is wanted, or nil.
func (f Files) first(wanted func(dataset.Variable) bool) *dataset.Variable {
	for _, file := range f {
		if at := slices.IndexFunc(file.Variables, wanted); at >= 0 {
			return &file.Variables[at]
		}
	}
	return nil
}

// find returns the variable with the first of these names that has so many dimensions longer than 1, or nil.
// Time does not count, since xarray repeats a grid for each snapshot when it joins files.
func (f Files) find(rank int, names ...string) *dataset.Variable {
	for _, name := range names {
		if v := f.first(func(v dataset.Variable) bool {
			return path.Base(v.Name) == name && len(long(timeless(v).Shape)) == rank
		}); v != nil {
			return new(timeless(*v))
		}
	}
	return nil
}

var timeName = loose.NewPattern(`t|(.*_)?time(_.*)?`)

// timeless returns a variable without its dimension of time. It cannot be read if it changes along that.
func timeless(v dataset.Variable) dataset.Variable {
	at := slices.IndexFunc(v.Dims, timeName.MatchString)
	if at < 0 || v.Shape[at] == 0 {
		return v
	}
	once := v
	once.Dims = slices.Delete(slices.Clone(v.Dims), at, at+1)
	once.Shape = slices.Delete(slices.Clone(v.Shape), at, at+1)
	once.Read = func(ctx context.Context) ([]float64, error) {
		values, err := v.Read(ctx)
		if err != nil || v.Shape[at] < 2 {
			return values, err
		}
		size := 1
		for _, n := range v.Shape[at+1:] {
			size *= n
		}
		var first []float64
		for start := 0; start < len(values); start += size * v.Shape[at] {
			series := values[start:][:size*v.Shape[at]]
			for n, value := range series[size:] {
				if cmp.Compare(value, series[n]) != 0 {
					return nil, fmt.Errorf("%q changes along %s, and a grid that changes is not supported; "+
						"a mesh with a time of its own must lose that before it is merged, as by squeeze(drop=True)",
						v.Name, v.Dims[at])
				}
			}
			first = append(first, series[:size]...)
		}
		return first, nil
	}
	return once
}

func long(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
}

// attribute returns that of the first file which has it.
func (f Files) attribute(name string) (text string, numbers []float64) {
	for _, file := range f {
		if file.Attribute != nil && text == "" && numbers == nil {
			text, numbers = file.Attribute(name)
		}
	}
	return text, numbers
}

// numbers returns a number (rank 0) or a list (rank 1) that is a variable or an attribute, or nil.
func (f Files) numbers(ctx context.Context, rank int, names ...string) ([]float64, error) {
	for _, name := range names {
		if v := f.find(rank, name); v != nil {
			return v.Read(ctx)
		}
		if _, numbers := f.attribute(name); len(numbers) > rank {
			return numbers, nil
		}
	}
	return nil, nil
}

// A plane has a value for each column of a model's cells, x fastest.
type plane struct {
	nx, ny int
	values []float64
}

// newPlane takes the last index as x, unless its name shows that the variable was transposed.
func newPlane(v *dataset.Variable, values []float64) *plane {
	shape := long(v.Shape)
	if len(v.Dims) == 0 || !rowsName.MatchString(v.Dims[len(v.Dims)-1]) {
		return &plane{nx: shape[1], ny: shape[0], values: values}
	}
	p := &plane{nx: shape[0], ny: shape[1], values: make([]float64, len(values))}
	for n, value := range values {
		p.values[n%p.ny*p.nx+n/p.ny] = value
	}
	return p
}

var rowsName = loose.NewPattern(`(eta|y)(_.*)?`)

func (p *plane) at(i, j int) float64 { return p.values[j*p.nx+i] }

func (p *plane) dims() [3]int { return [3]int{p.nx, p.ny, 1} }

// array returns nil for a nil plane.
func (p *plane) array(index cgrid.Index) *cgrid.Array {
	if p == nil {
		return nil
	}
	return cgrid.Computed(p.dims(), index, func(i, j, _ int) float64 { return p.at(i, j) })
}

// planes reads those with these names, which must have the dimensions of like, unless that is nil.
// Where any is absent, all are nil.
func (f Files) planes(ctx context.Context, like *plane, names ...string) ([]*plane, error) {
	planes := make([]*plane, len(names))
	if slices.ContainsFunc(names, func(name string) bool { return f.find(2, name) == nil }) {
		return planes, nil
	}
	for i, name := range names {
		v := f.find(2, name)
		values, err := v.Read(ctx)
		if err != nil {
			return nil, err
		}
		if planes[i] = newPlane(v, values); like == nil {
			like = planes[i]
		}
		if planes[i].dims() != like.dims() {
			return nil, misfit(name, planes[i].dims(), like)
		}
	}
	return planes, nil
}

func misfit(name string, dims [3]int, grid *plane) error {
	return fmt.Errorf("%q has %d × %d points, which does not fit the grid's %d × %d; "+
		"all variables must be cut to the same region", name, dims[0], dims[1], grid.nx, grid.ny)
}
