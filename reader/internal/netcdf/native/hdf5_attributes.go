package native

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// An h5Attribute is an attribute that is open.
type h5Attribute struct {
	id, kind, space hid
	count           int
}

func withAttribute(object hid, name string, use func(h5Attribute) error) error {
	progress.Add(1)
	id := h5.openAttribute(object, name, 0)
	if id < 0 {
		return fmt.Errorf("attribute %s: %w", name, h5Error())
	}
	defer h5.release(id)
	a := h5Attribute{id: id, kind: h5.attributeType(id), space: h5.attributeSpace(id)}
	defer h5.release(a.kind)
	defer h5.release(a.space)
	a.count = int(h5.points(a.space))
	if err := use(a); err != nil {
		return fmt.Errorf("attribute %s: %w", name, err)
	}
	return nil
}

func (a h5Attribute) read(as hid, into unsafe.Pointer) error {
	brief.Store(true) // there are at most maxAttributeValues, but a damaged heap of strings makes the library loop
	defer brief.Store(false)
	if h5.readAttribute(a.id, as, into) < 0 {
		return h5Error()
	}
	return nil
}

func h5Attributes(object hid) (Attributes, error) {
	names, err := h5Names(h5.eachAttribute, object)
	all := Attributes{}
	for i := 0; i < len(names) && err == nil; i++ {
		err = withAttribute(object, names[i], func(a h5Attribute) (err error) {
			all[names[i]], err = a.value()
			return err
		})
	}
	return all, err
}

func (a h5Attribute) value() (value Attribute, err error) {
	if a.count <= 0 || a.count > maxAttributeValues {
		return value, nil
	}
	switch h5.typeClass(a.kind) {
	case h5Integer, h5Float:
		element, _, _ := h5Element(a.kind)
		value = Attribute{Kind: element.Kind, Numbers: make([]float64, a.count)}
		err = a.read(h5.float64Type, unsafe.Pointer(&value.Numbers[0]))
	case h5String:
		value.Texts, err = a.texts()
	}
	return value, err
}

func (a h5Attribute) texts() (texts []string, err error) {
	if h5.variableString(a.kind) > 0 {
		pointers := make([]*byte, a.count)
		if err := a.read(a.kind, unsafe.Pointer(&pointers[0])); err != nil {
			return nil, err
		}
		defer h5.reclaim(a.kind, a.space, 0, unsafe.Pointer(&pointers[0]))
		return goStrings(pointers), nil
	}
	size := int(h5.typeSize(a.kind))
	if size <= 0 || size > maxAttributeValues/a.count {
		return nil, nil
	}
	buffer := make([]byte, size*a.count)
	err = a.read(a.kind, unsafe.Pointer(&buffer[0]))
	for text := range slices.Chunk(buffer, size) {
		texts = append(texts, untilZero(text))
	}
	return texts, err
}

// h5Scales returns the first dimension scale of each dimension, or a zero where it has none.
func h5Scales(data hid, rank int) ([]identity, error) {
	scales := make([]identity, rank)
	return scales, withAttribute(data, "DIMENSION_LIST", func(a h5Attribute) error {
		if a.count != rank || rank == 0 {
			return errors.New("its length is not the dataset's rank")
		}
		kind := h5.listType(h5.referenceType)
		defer h5.release(kind)
		lists := make([]struct { // hvl_t
			length uint64
			first  *uint64
		}, rank)
		if err := a.read(kind, unsafe.Pointer(&lists[0])); err != nil {
			return err
		}
		defer h5.reclaim(kind, a.space, 0, unsafe.Pointer(&lists[0]))
		for d, list := range lists {
			if list.length == 0 {
				continue
			}
			scale := h5.dereference(data, 0, 0, list.first)
			if scale < 0 {
				return h5Error()
			}
			var err error
			scales[d], err = identify(scale)
			if h5.release(scale); err != nil {
				return err
			}
		}
		return nil
	})
}
