package native

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

// maxObjects ends a walk through links that multiply.
const maxObjects = 1 << 20

// An identity tells the objects of open files apart, whatever link led to them.
type identity [4]uint64

func identify(object hid) (identity, error) {
	info := make([]uint64, 32) // room for an H5G_stat_t, which starts with four longs
	if h5.objectInfo(object, ".", true, info) < 0 {
		return identity{}, h5Error()
	}
	if runtime.GOOS == "windows" {
		return identity{info[0], info[1]}, nil
	}
	return identity(info), nil
}

// An h5Walk lists a file through libhdf5.
type h5Walk struct {
	Catalog
	file  string
	paths map[identity]string
	// scales has the dimension scales of the variables, by their index.
	scales map[int][]identity
}

func describeHDF5(file string) (*Catalog, error) {
	root, err := h5Open(file)
	if err != nil {
		return nil, err
	}
	defer h5.release(root)
	w := h5Walk{
		Catalog: Catalog{Kind: HDF5, Groups: map[string]Attributes{}}, file: file,
		paths: map[identity]string{}, scales: map[int][]identity{},
	}
	if err := w.group(root, "/", nil); err != nil {
		return nil, err
	}
	for index, scales := range w.scales {
		for d, scale := range scales {
			if at, ok := w.paths[scale]; ok {
				dim := &w.Variables[index].Dims[d]
				dim.Path, dim.Name = at, cmp.Or(dim.Name, path.Base(at))
			}
		}
	}
	return &w.Catalog, nil
}

func (w *h5Walk) group(group hid, at string, ancestors []identity) error {
	self, err := identify(group)
	if err != nil || slices.Contains(ancestors, self) {
		return err
	}
	if w.Groups[at], err = h5Attributes(group); err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	names, err := h5Names(h5.eachLink, group)
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	for _, name := range names {
		if err := w.member(group, name, path.Join(at, name), append(ancestors, self)); err != nil {
			return err
		}
	}
	return nil
}

func (w *h5Walk) member(group hid, name, at string, ancestors []identity) error {
	if progress.Add(1); len(w.Groups)+len(w.Variables) > maxObjects {
		return fmt.Errorf("it has more than %d groups and datasets", maxObjects)
	}
	object := h5.openObject(group, name, 0)
	if object < 0 {
		err := h5Error()
		if !isSymbolic(group, name) {
			return fmt.Errorf("%s: %w", at, err)
		}
		w.Skipped = append(w.Skipped, at)
		return nil
	}
	defer h5.release(object)
	switch h5.class(object) {
	case h5Group:
		return w.group(object, at, ancestors)
	case h5Dataset:
		if err := w.dataset(object, at); err != nil {
			return fmt.Errorf("%s: %w", at, err)
		}
	}
	return nil
}

// isSymbolic reports whether a link is soft or external: only those have a value.
func isSymbolic(group hid, name string) bool {
	return h5.linkValue(group, name, nil, 0, 0) >= 0
}

func (w *h5Walk) dataset(data hid, at string) error {
	self, err := identify(data)
	if err != nil {
		return err
	}
	w.paths[self] = cmp.Or(w.paths[self], at)
	v := Variable{Path: at, Storage: Storage{Dataset: at}}
	if name := make([]byte, 4096); h5.fileName(data, name, uint64(len(name))) > 0 && untilZero(name) != w.file {
		v.Storage.Linked = untilZero(name)
	}
	if v.Storage.Extent, err = h5Shape(data); err != nil {
		return err
	}
	if v.Attributes, err = h5Attributes(data); err != nil {
		return err
	}
	labels := v.Attributes["DIMENSION_LABELS"].Texts
	for d, length := range v.Storage.Extent {
		if length < 0 {
			return errors.New("its shape is impossible")
		}
		v.Dims = append(v.Dims, Dim{Len: length})
		if d < len(labels) {
			v.Dims[d].Name = labels[d]
		}
	}
	if v.Attributes.Has("DIMENSION_LIST") {
		if w.scales[len(w.Variables)], err = h5Scales(data, len(v.Dims)); err != nil {
			return err
		}
	}
	kind := h5.dataType(data)
	defer h5.release(kind)
	var numeric bool
	if v.Element, v.Storage.Converted, numeric = h5Element(kind); !numeric {
		v.Opaque = "text, records or complex numbers"
	} else if err := describeStorage(data, h5.typeSize(kind), &v); err != nil {
		return err
	}
	w.Variables = append(w.Variables, v)
	return nil
}

func describeStorage(data hid, typeSize uint64, v *Variable) error {
	creation := h5.creation(data)
	if creation < 0 {
		return h5Error()
	}
	defer h5.release(creation)
	layout := h5.layout(creation)
	v.Storage.Apart = v.Storage.Converted || layout == h5Compact
	// Where the other files are missing or short, the library would deliver zeros in both of these cases.
	switch {
	case layout == h5Virtual:
		v.Obstacle = "a virtual dataset"
	case h5.externalFiles(creation) > 0:
		v.Obstacle = "storage in external raw files"
	case layout == h5Chunked:
		return describeChunks(creation, v)
	case h5.storedBytes(data) != 0 && h5.storedBytes(data) != typeSize*uint64(product(v.Storage.Extent)):
		return fmt.Errorf("its shape %v does not suit its %d bytes", v.Storage.Extent, h5.storedBytes(data))
	}
	return nil
}

func describeChunks(creation hid, v *Variable) error {
	s := &v.Storage
	s.Chunk = make([]int, h5MaxRank)
	s.Chunk = s.Chunk[:max(h5.chunkShape(creation, h5MaxRank, s.Chunk), 0)]
	size := float64(v.Element.Kind.Size())
	for _, length := range s.Chunk {
		size *= float64(length)
	}
	if len(s.Chunk) != len(s.Extent) || size < 1 || size > 1<<40 {
		return fmt.Errorf("chunks of %v do not suit its shape %v", s.Chunk, s.Extent)
	}
	var options uint32
	h5.chunkOptions(creation, &options)
	s.Direct = !s.Converted && options == 0
	var absent []string
	for index := range max(h5.filterCount(creation), 0) {
		name, values, count := make([]byte, 64), make([]uint32, 3), uint64(3)
		id := h5.filter(creation, uint32(index), nil, &count, values, uint64(len(name)), name, nil)
		// These two fill as much memory as their third parameter says, which can be gigabytes.
		if (id == h5NBit || id == h5ScaleOffset) && count >= 3 && int(values[2]) != product(s.Chunk) {
			return fmt.Errorf("its filter is for %d values, but its chunks have the shape %v", values[2], s.Chunk)
		}
		if filter.ID(id) == filter.Shuffle && int(values[0]) != v.Element.Kind.Size() || !filter.ID(id).Known() {
			s.Direct = false
		}
		if s.Filters = append(s.Filters, filter.ID(id)); h5.hasFilter(id) <= 0 {
			absent = append(absent, fmt.Sprintf("%d %q", id, untilZero(name)))
		}
	}
	if s.Direct = s.Direct && len(s.Filters) > 0; !s.Direct && len(absent) > 0 {
		v.Obstacle = fmt.Sprintf("the HDF5 filter %s with no plugin for it in HDF5_PLUGIN_PATH",
			strings.Join(absent, ", "))
	}
	s.Apart = s.Apart || !s.Direct && (len(s.Filters) > 0 || h5.chunkCount == nil)
	return nil
}
