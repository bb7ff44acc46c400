package native

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// An ncWalk lists a file through libnetcdf. It keeps the first error, after which it does nothing.
type ncWalk struct {
	Catalog
	dims map[int32]Dim
	err  error
}

func describeNetCDF(file string, kind Kind) (*Catalog, error) {
	root, err := ncOpen(file)
	if err != nil {
		return nil, err
	}
	defer nc.close(root)
	w := ncWalk{Catalog: Catalog{Kind: kind, Groups: map[string]Attributes{}}, dims: map[int32]Dim{}}
	w.group(root, "/")
	return &w.Catalog, w.err
}

func (w *ncWalk) ok(status int32) bool {
	w.err = cmp.Or(w.err, ncError(status))
	return w.err == nil
}

// list calls a function that gives a count and, where there is room, that many ids.
func (w *ncWalk) list(inquire func(count *int32, ids []int32) int32) []int32 {
	var count int32
	if !w.ok(inquire(&count, nil)) || count <= 0 {
		return nil
	}
	ids := make([]int32, count)
	if !w.ok(inquire(&count, ids)) {
		return nil
	}
	return ids
}

func (w *ncWalk) name(inquire func(name []byte) int32) string {
	name := make([]byte, ncNameSize)
	w.ok(inquire(name))
	return untilZero(name)
}

func (w *ncWalk) group(group int32, at string) {
	w.Groups[at] = w.attributes(group, ncGlobal)
	unlimited := w.list(func(n *int32, ids []int32) int32 { return nc.unlimitedDims(group, n, ids) })
	for _, id := range w.list(func(n *int32, ids []int32) int32 { return nc.dims(group, n, ids, 0) }) {
		var length uint64
		name := w.name(func(name []byte) int32 { return nc.dim(group, id, name, &length) })
		w.dims[id] = Dim{
			Len: int(min(length, math.MaxInt)), Unlimited: slices.Contains(unlimited, id),
			Name: name, Path: path.Join(at, name),
		}
	}
	for _, id := range w.list(func(n *int32, ids []int32) int32 { return nc.variables(group, n, ids) }) {
		w.variable(group, id, at)
	}
	for _, id := range w.list(func(n *int32, ids []int32) int32 { return nc.groups(group, n, ids) }) {
		w.group(id, path.Join(at, w.name(func(name []byte) int32 { return nc.groupName(id, name) })))
	}
}

func (w *ncWalk) variable(group, id int32, at string) {
	var code int32
	name := w.name(func(name []byte) int32 { return nc.variable(group, id, name, &code, nil, nil, nil) })
	v := Variable{Path: path.Join(at, name), Attributes: w.attributes(group, id)}
	dimIDs := w.list(func(n *int32, ids []int32) int32 { return nc.variable(group, id, nil, nil, n, ids, nil) })
	for _, dimID := range dimIDs {
		dim, ok := w.dims[dimID]
		if !ok {
			w.err = cmp.Or(w.err, fmt.Errorf("%s has a dimension that is not declared", v.Path))
		}
		v.Dims = append(v.Dims, dim)
	}
	kind, ok := ncKind(code)
	if !ok {
		v.Opaque, v.Labels = "text or records", w.labels(group, id, code, v.Shape())
	}
	v.Element, v.Storage.Extent = dataset.Native(kind), v.Shape()
	w.Variables = append(w.Variables, v)
}

func (w *ncWalk) attributes(group, id int32) Attributes {
	var count int32
	w.ok(nc.attributeCount(group, id, &count))
	all := Attributes{}
	for index := int32(0); index < count && w.err == nil; index++ {
		name := w.name(func(name []byte) int32 { return nc.attributeName(group, id, index, name) })
		all[name] = w.attribute(group, id, name)
	}
	return all
}

func (w *ncWalk) attribute(group, id int32, name string) (a Attribute) {
	var code int32
	var length uint64
	if !w.ok(nc.attribute(group, id, name, &code, &length)) || length == 0 || length > maxAttributeValues {
		return a
	}
	switch kind, numeric := ncKind(code); {
	case numeric:
		a.Kind, a.Numbers = kind, make([]float64, length)
		w.ok(nc.numbers(group, id, name, a.Numbers))
	case code == ncChar:
		text := make([]byte, length)
		w.ok(nc.text(group, id, name, text))
		a.Texts = []string{untilZero(text)}
	case code == ncString:
		if texts := make([]*byte, length); w.ok(nc.strings(group, id, name, texts)) {
			a.Texts = goStrings(texts)
			nc.freeStrings(length, texts)
		}
	}
	return a
}

// goStrings copies strings of C's.
func goStrings(pointers []*byte) []string {
	texts := make([]string, len(pointers))
	for i, pointer := range pointers {
		texts[i] = goString(pointer)
	}
	return texts
}
