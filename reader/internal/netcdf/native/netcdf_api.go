package native

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// nc holds the functions of libnetcdf. Each returns a status, which is 0 for success.
var nc struct {
	initialize     func() int32
	message        func(status int32) string
	open           func(path string, mode int32, file *int32) int32
	close          func(file int32) int32
	groups         func(group int32, count *int32, ids []int32) int32
	groupName      func(group int32, name []byte) int32
	variables      func(group int32, count *int32, ids []int32) int32
	variableID     func(group int32, name string, id *int32) int32
	variable       func(group, id int32, name []byte, kind, rank *int32, dims []int32, attributes *int32) int32
	dims           func(group int32, count *int32, ids []int32, withParents int32) int32
	unlimitedDims  func(group int32, count *int32, ids []int32) int32
	dim            func(group, id int32, name []byte, length *uint64) int32
	attributeCount func(group, id int32, count *int32) int32
	attributeName  func(group, id, index int32, name []byte) int32
	attribute      func(group, id int32, name string, kind *int32, length *uint64) int32
	text           func(group, id int32, name string, text []byte) int32
	strings        func(group, id int32, name string, texts []*byte) int32
	freeStrings    func(count uint64, texts []*byte) int32
	numbers        func(group, id int32, name string, numbers []float64) int32
	read           func(group, id int32, start, count []int, data []byte) int32
	readStrings    func(group, id int32, start, count []int, texts []*byte) int32
}

func netcdfFunctions() []function {
	return []function{
		named(&nc.initialize, "nc_initialize"), named(&nc.message, "nc_strerror"),
		named(&nc.open, "nc_open"), named(&nc.close, "nc_close"),
		named(&nc.groups, "nc_inq_grps"), named(&nc.groupName, "nc_inq_grpname"),
		named(&nc.variables, "nc_inq_varids"), named(&nc.variableID, "nc_inq_varid"), named(&nc.variable, "nc_inq_var"),
		named(&nc.dims, "nc_inq_dimids"), named(&nc.unlimitedDims, "nc_inq_unlimdims"), named(&nc.dim, "nc_inq_dim"),
		named(&nc.attributeCount, "nc_inq_varnatts"),
		named(&nc.attributeName, "nc_inq_attname"), named(&nc.attribute, "nc_inq_att"),
		named(&nc.text, "nc_get_att_text"), named(&nc.strings, "nc_get_att_string"),
		named(&nc.freeStrings, "nc_free_string"),
		named(&nc.numbers, "nc_get_att_double"), named(&nc.read, "nc_get_vara"),
		named(&nc.readStrings, "nc_get_vara_string"),
	}
}

// Constants of netcdf.h.
const (
	ncGlobal   = -1
	ncChar     = 2
	ncString   = 12
	ncNameSize = 256 + 1
)

// ncKind translates an nc_type.
func ncKind(code int32) (dataset.Kind, bool) {
	kind, ok := map[int32]dataset.Kind{
		1: dataset.Int8, 3: dataset.Int16, 4: dataset.Int32, 5: dataset.Float32, 6: dataset.Float64,
		7: dataset.Uint8, 8: dataset.Uint16, 9: dataset.Uint32, 10: dataset.Int64, 11: dataset.Uint64,
	}[code]
	return kind, ok
}

func ncError(status int32) error {
	progress.Add(1)
	if status == 0 {
		return nil
	}
	return errors.New(nc.message(status))
}

// ncOpen opens a regular file for reading.
func ncOpen(path string) (id int32, err error) {
	err = dataset.WithFile(path, func(file *os.File, _ int64) error {
		name, err := harmlessName(file)
		if err != nil {
			return err
		}
		return ncError(nc.open(name, 0, &id))
	})
	return id, err
}

// harmlessName returns a name for a file that was opened by its absolute path. libnetcdf rewrites some paths
// and takes others for URLs, so it gets the descriptor where the system gives that a name.
func harmlessName(file *os.File) (string, error) {
	if runtime.GOOS != "windows" {
		name := fmt.Sprintf("/dev/fd/%d", file.Fd())
		if _, err := os.Stat(name); err == nil {
			return name, nil
		}
	}
	return file.Name(), checkHarmless(file.Name())
}

func checkHarmless(path string) error {
	if strings.ContainsAny(path, "#?[") || strings.Contains(path, ":/") || strings.Contains(path, "file:") {
		return errors.New("the netCDF library could take this path for a URL; rename the file")
	}
	return nil
}
