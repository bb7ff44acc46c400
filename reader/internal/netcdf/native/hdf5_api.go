package native

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A hid identifies something that libhdf5 has open. It is negative after a failure, and 0 asks for a default.
type hid int64

// h5 holds the functions of libhdf5. A negative result is a failure.
var h5 struct {
	initialize      func() int32
	setErrorPrinter func(stack hid, printer, data uintptr) int32
	walkErrors      func(stack hid, direction int32, callback, data uintptr) int32
	release         func(id hid) int32
	class           func(id hid) int32

	openFile    func(path string, flags uint32, access hid) hid
	fileName    func(object hid, name []byte, room uint64) int64
	openObject  func(at hid, name string, access hid) hid
	objectInfo  func(at hid, name string, follow bool, info []uint64) int32
	dereference func(at, access hid, kind int32, reference *uint64) hid
	eachLink    func(group hid, index, order int32, position *uint64, callback, data uintptr) int32
	linkValue   func(group hid, name string, value []byte, room uint64, access hid) int32

	eachAttribute  func(object hid, index, order int32, position *uint64, callback, data uintptr) int32
	openAttribute  func(object hid, name string, access hid) hid
	attributeType  func(attribute hid) hid
	attributeSpace func(attribute hid) hid
	readAttribute  func(attribute, as hid, data unsafe.Pointer) int32
	reclaim        func(kind, space, transfer hid, data unsafe.Pointer) int32

	dataType    func(data hid) hid
	dataSpace   func(data hid) hid
	storedBytes func(data hid) uint64
	creation    func(data hid) hid
	read        func(data, as, memorySpace, fileSpace, transfer hid, into []byte) int32
	chunkBytes  func(data hid, corner []int, size *uint64) int32
	chunkCount  func(data, space hid, count *uint64) int32 // nil before 1.10.5
	readChunk   func(data, transfer hid, corner []int, skipped *uint32, into []byte) int32

	newSpace   func(rank int32, shape, limit []int) hid
	shape      func(space hid, shape, limit []int) int32
	points     func(space hid) int64
	selectSlab func(space hid, operation int32, start, stride, count, block []int) int32

	typeClass      func(kind hid) int32
	typeSize       func(kind hid) uint64
	baseType       func(kind hid) hid
	byteOrder      func(kind hid) int32
	exponentBias   func(kind hid) uint64
	sameType       func(a, b hid) int32
	variableString func(kind hid) int32
	listType       func(base hid) hid

	layout        func(creation hid) int32
	chunkShape    func(creation hid, room int32, shape []int) int32
	chunkOptions  func(creation hid, options *uint32) int32
	externalFiles func(creation hid) int32
	filterCount   func(creation hid) int32
	hasFilter     func(id int32) int32
	filter        func(creation hid, index uint32, flags *uint32, count *uint64, values []uint32,
		room uint64, name []byte, config *uint32) int32

	float64Type, referenceType hid
	standardTypes              map[dataset.Element]hid

	// The callbacks add to collected.
	collectName, collectError uintptr
	collected                 []string
}

func hdf5Functions() []function {
	return []function{
		named(&h5.initialize, "H5open"), named(&h5.setErrorPrinter, "H5Eset_auto2"), named(&h5.walkErrors, "H5Ewalk2"),
		named(&h5.release, "H5Idec_ref"), named(&h5.class, "H5Iget_type"),
		named(&h5.openFile, "H5Fopen"), named(&h5.openObject, "H5Oopen"), named(&h5.objectInfo, "H5Gget_objinfo"),
		named(&h5.fileName, "H5Fget_name"), named(&h5.dereference, "H5Rdereference2"),
		named(&h5.eachLink, "H5Literate2", "H5Literate"), named(&h5.linkValue, "H5Lget_val"),
		named(&h5.eachAttribute, "H5Aiterate2"), named(&h5.openAttribute, "H5Aopen"),
		named(&h5.attributeType, "H5Aget_type"), named(&h5.attributeSpace, "H5Aget_space"),
		named(&h5.readAttribute, "H5Aread"), named(&h5.reclaim, "H5Treclaim", "H5Dvlen_reclaim"),
		named(&h5.dataType, "H5Dget_type"), named(&h5.dataSpace, "H5Dget_space"),
		named(&h5.creation, "H5Dget_create_plist"), named(&h5.storedBytes, "H5Dget_storage_size"),
		named(&h5.read, "H5Dread"), named(&h5.chunkBytes, "H5Dget_chunk_storage_size"),
		named(&h5.readChunk, "H5Dread_chunk1", "H5Dread_chunk"),
		named(&h5.newSpace, "H5Screate_simple"), named(&h5.shape, "H5Sget_simple_extent_dims"),
		named(&h5.points, "H5Sget_simple_extent_npoints"), named(&h5.selectSlab, "H5Sselect_hyperslab"),
		named(&h5.typeClass, "H5Tget_class"), named(&h5.typeSize, "H5Tget_size"), named(&h5.baseType, "H5Tget_super"),
		named(&h5.byteOrder, "H5Tget_order"), named(&h5.exponentBias, "H5Tget_ebias"), named(&h5.sameType, "H5Tequal"),
		named(&h5.variableString, "H5Tis_variable_str"), named(&h5.listType, "H5Tvlen_create"),
		named(&h5.layout, "H5Pget_layout"), named(&h5.chunkShape, "H5Pget_chunk"),
		named(&h5.chunkOptions, "H5Pget_chunk_opts"),
		named(&h5.externalFiles, "H5Pget_external_count"), named(&h5.filterCount, "H5Pget_nfilters"),
		named(&h5.filter, "H5Pget_filter2"), named(&h5.hasFilter, "H5Zfilter_avail"),
	}
}

// Constants of libhdf5's headers.
const (
	h5MaxRank = 32

	h5Group   = 2 // H5I_type_t
	h5Dataset = 5

	h5Integer = 0 // H5T_class_t
	h5Float   = 1
	h5String  = 3
	h5Enum    = 8

	h5BigEndian = 1 // H5T_order_t

	h5Compact = 0 // H5D_layout_t
	h5Chunked = 2
	h5Virtual = 3

	h5NBit        = 5 // H5Z_filter_t
	h5ScaleOffset = 6
)

// h5ErrorRecord is H5E_error2_t.
type h5ErrorRecord struct {
	_           [3]hid
	_           uint32
	_, _        *byte
	description *byte
}

func loadHDF5(handle uintptr) error {
	if err := bind(handle, hdf5Functions()); err != nil {
		return err
	}
	_ = bind(handle, []function{named(&h5.chunkCount, "H5Dget_num_chunks")})
	if h5.initialize() < 0 {
		return errors.New("it does not start")
	}
	var missing error
	predefined := func(name string) hid {
		address := findSymbol(handle, "H5T_"+name+"_g")
		if address == 0 {
			missing = fmt.Errorf("the type %s is missing", name)
			return -1
		}
		return **(**hid)(unsafe.Pointer(&address))
	}
	h5.float64Type, h5.referenceType = predefined("NATIVE_DOUBLE"), predefined("STD_REF_OBJ")
	h5.standardTypes = map[dataset.Element]hid{}
	for kind, name := range map[dataset.Kind]string{
		dataset.Float32: "IEEE_F32", dataset.Float64: "IEEE_F64",
		dataset.Int8: "STD_I8", dataset.Int16: "STD_I16", dataset.Int32: "STD_I32", dataset.Int64: "STD_I64",
		dataset.Uint8: "STD_U8", dataset.Uint16: "STD_U16", dataset.Uint32: "STD_U32", dataset.Uint64: "STD_U64",
	} {
		h5.standardTypes[dataset.Element{Kind: kind}] = predefined(name + "LE")
		h5.standardTypes[dataset.Element{Kind: kind, BigEndian: true}] = predefined(name + "BE")
	}
	h5.collectName = newCallback(func(_ hid, name *byte, _, _ uintptr) uintptr { return collect(name) })
	h5.collectError = newCallback(func(_ uint32, record *h5ErrorRecord, _ uintptr) uintptr {
		return collect(record.description)
	})
	return missing
}

func collect(text *byte) uintptr {
	h5.collected = append(h5.collected, goString(text))
	return 0
}

// h5Error returns the innermost cause of the failure that has just happened.
func h5Error() error { return errors.New(cmp.Or(h5Cause(), "the HDF5 library failed")) }

// h5Cause is empty if the last call succeeded.
func h5Cause() string {
	h5.collected = nil
	h5.walkErrors(0, 0, h5.collectError, 0)
	cause, _, _ := strings.Cut(cmp.Or(h5.collected...), "\n")
	return cause
}

// h5Names lists the links of a group or the attributes of an object, in alphabetical order.
func h5Names(each func(hid, int32, int32, *uint64, uintptr, uintptr) int32, object hid) ([]string, error) {
	h5.collected = nil
	if each(object, 0, 0, nil, h5.collectName, 0) < 0 {
		return nil, h5Error()
	}
	return h5.collected, nil
}

// h5Open opens the root group of a regular file. The file stays open until all that is in it has been released.
func h5Open(path string) (hid, error) {
	if _, err := dataset.FileSize(path); err != nil || library.noHDF5 != nil {
		return 0, cmp.Or(err, library.noHDF5)
	}
	file := h5.openFile(path, 0, 0)
	if file < 0 {
		return 0, h5Error()
	}
	defer h5.release(file)
	root := h5.openObject(file, "/", 0)
	if root < 0 {
		return 0, h5Error()
	}
	return root, nil
}

// h5Element translates a type. It reports false for what is no number.
func h5Element(kind hid) (element dataset.Element, converted, ok bool) {
	class := h5.typeClass(kind)
	if class == h5Enum { // such as NumPy's bool
		base := h5.baseType(kind)
		defer h5.release(base)
		return h5Element(base)
	}
	if class != h5Integer && class != h5Float {
		return element, false, false
	}
	for element, standard := range h5.standardTypes {
		if h5.sameType(kind, standard) > 0 {
			return element, false, true
		}
	}
	if class == h5Float && h5.typeSize(kind) == 2 && h5.exponentBias(kind) == 15 {
		return dataset.Element{Kind: dataset.Float16, BigEndian: h5.byteOrder(kind) == h5BigEndian}, false, true
	}
	return dataset.Native(dataset.Float64), true, true
}

// h5Shape returns the extent of a dataset. One that is null, which is less than a scalar, gets the length 0.
func h5Shape(data hid) ([]int, error) {
	space := h5.dataSpace(data)
	if space < 0 {
		return nil, h5Error()
	}
	defer h5.release(space)
	shape := make([]int, h5MaxRank)
	switch rank := h5.shape(space, shape, nil); {
	case rank < 0:
		return nil, h5Error()
	case rank == 0 && h5.points(space) == 0:
		return []int{0}, nil
	default:
		return shape[:rank], nil
	}
}
