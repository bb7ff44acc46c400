package writer

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
)

// ErrUnknownFormat is wrapped by the error for a path whose extension names no format that suits the data.
var ErrUnknownFormat = errors.New("unknown format")

// A format says what can be saved under an extension. What it cannot hold is nil.
type format struct {
	extensions []string
	// lines starts the encoder for a file that has just been created.
	lines func(f *File, opts Options) (lineEncoder, error)
	// scalar writes the values of a ScalarFile.
	scalar scalarEncoder
	// mapped writes a map. It needs a grid that passes check, unless scattered says that it takes any seeds.
	mapped    mapEncoder
	scattered bool
	// grid writes one snapshot of a volume.
	grid func(w io.Writer, values gridValues) error
	// curved says that grid keeps the shape of any grid. Vectors mean nothing without it.
	curved bool
	// native says that grid keeps spherical and cylindrical coordinates, and the components along them.
	native bool
	// series lists the snapshots of a volume.
	series *series
	// check refuses, before any work, a grid or options that scalar, mapped and grid could not deal with.
	check func(grid flow.Grid, opts Options) error
}

// formats has every format. A device such as /dev/stdout gets the first that suits the data.
var formats = []format{
	{extensions: []string{".csv"}, lines: csvLines, scalar: csvScalar, mapped: csvMap, scattered: true},
	{extensions: []string{".raw", ".vec", ".bin", ".dat", ""}, grid: rawGrid},
	{
		extensions: []string{".npz"}, lines: npzLines, mapped: npzMap, scattered: true,
		grid: npzGrid, native: true, check: checkNPZ,
	},
	{extensions: []string{".nc"}, lines: netcdfLines},
	{extensions: []string{".vtp"}, lines: vtpLines},
	{extensions: []string{".vtk"}, lines: vtkLines},
	{extensions: []string{".out"}, lines: osuflowLines},
	{extensions: []string{".vti"}, grid: vtiGrid, scalar: asScalar(vtiGrid), mapped: vtiMap, check: checkVTI},
	{extensions: []string{".vtr"}, grid: vtrGrid, scalar: asScalar(vtrGrid), mapped: vtrMap, check: checkVTR},
	{extensions: []string{".vts"}, grid: vtsGrid, scalar: asScalar(vtsGrid), mapped: vtsMap, curved: true},
	{extensions: []string{".npy"}, grid: npyGrid, scalar: asScalar(npyGrid), mapped: npyMap},
	{extensions: []string{".pvd"}, series: &pvdSeries},
	{extensions: []string{".list"}, series: &listSeries},
	{extensions: []string{".png"}, lines: pngLines, scalar: pngScalar, mapped: pngMap, check: checkPNG},
	{extensions: []string{".html"}, lines: htmlLines},
}

// pick returns the format for path, among those that suit the data.
func pick(path string, suits func(format) bool) (format, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return format{}, fmt.Errorf("cannot write %s: it is a directory", path)
	}
	extension := strings.ToLower(filepath.Ext(path))
	device := extension == "" && err == nil && (!info.Mode().IsRegular() || namesDescriptor(path))
	var choices []string
	for _, f := range formats {
		if suits(f) {
			if device || slices.Contains(f.extensions, extension) {
				return f, nil
			}
			choices = append(choices, f.extensions[0])
		}
	}
	return format{}, fmt.Errorf("cannot write %s: %w; end the name in one of %s",
		path, ErrUnknownFormat, strings.Join(choices, " "))
}

// namesDescriptor recognizes /dev/stdout and the like, behind which the shell may have put a regular file.
func namesDescriptor(path string) bool {
	return slices.ContainsFunc([]string{"/dev/std", "/dev/fd/", "/proc/self/fd/"}, func(start string) bool {
		return strings.HasPrefix(path, start)
	})
}

func (f format) accepts(path string, grid flow.Grid, opts Options) error {
	err := grid.Validate()
	if err == nil && f.check != nil {
		err = f.check(grid, opts)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
