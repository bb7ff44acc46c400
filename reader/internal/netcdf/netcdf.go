package netcdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// Format is NetCDF and HDF5.
var Format = dataset.Format{
	Name: "NetCDF or HDF5",
	Magic: func(head []byte) bool {
		return classicVersion(head) != 0 || isHDF5(bytes.NewReader(head), int64(len(head)))
	},
	Extensions: []string{".nc", ".nc3", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf", ".hdf5", ".he5", ".vtkhdf"},
	Open:       open,
}

const hdf5Signature = "\x89HDF\r\n\x1a\n"

// isHDF5 looks for the signature at the start, and after a user block of 512, 1024, 2048... bytes.
func isHDF5(r io.ReaderAt, size int64) bool {
	word := make([]byte, len(hdf5Signature))
	for at := int64(0); at < size; at = max(512, 2*at) {
		if n, _ := r.ReadAt(word, at); string(word[:n]) == hdf5Signature {
			return true
		}
	}
	return false
}

func open(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	var version byte
	err := dataset.WithFile(path, func(file *os.File, size int64) error {
		head := make([]byte, 4)
		if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		switch version = classicVersion(head); {
		case version != 0:
			return checkClassic(path, file, size)
		case !isHDF5(file, size):
			return dataset.At(path, 0, "the file starts like neither NetCDF nor HDF5")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	file, err := native.Open(ctx, path, version != 0)
	if err != nil {
		return nil, err
	}
	set, err := Describe(ctx, file, hints)
	if err == nil && version != 0 {
		set.Format += fmt.Sprintf(" (CDF-%d)", version)
	}
	return set, err
}

// Describe turns a file's variables into arrays.
func Describe(ctx context.Context, file *native.File, hints dataset.Hints) (*dataset.Dataset, error) {
	return newSurvey(file, hints).dataset(ctx)
}

// A survey turns the variables of one file into arrays.
type survey struct {
	*native.File
	user   dataset.Hints
	byPath map[string]*native.Variable
	// These have numeric variables by group: lists; those of several dimensions that look like coordinates; those
	// that may be times; those with a name such as "spacing"; and those of any shape that are named as coordinates.
	lines, blocks, dated, hints, named map[string][]*native.Variable
	// names has those of the variables of several dimensions, by group.
	names map[string][]string
	// scalarDims has the paths of the dimensions of variables such as u and v, which count no components.
	scalarDims map[string]bool

	values          map[*native.Variable][]float64
	meshgrids       map[*native.Variable]*loose.Meshgrid
	maps            map[mapping][]r3.Vector
	notes, selected []string
}

func newSurvey(file *native.File, user dataset.Hints) *survey {
	type byGroup = map[string][]*native.Variable
	s := &survey{
		File: file, user: user, byPath: map[string]*native.Variable{}, scalarDims: map[string]bool{},
		lines: byGroup{}, blocks: byGroup{}, dated: byGroup{}, hints: byGroup{}, named: byGroup{},
		values: map[*native.Variable][]float64{}, meshgrids: map[*native.Variable]*loose.Meshgrid{},
		maps: map[mapping][]r3.Vector{}, names: map[string][]string{},
	}
	for i := range file.Variables {
		v := &file.Variables[i]
		s.byPath[v.Path] = v
		add := func(to byGroup, belongs bool) {
			if belongs && v.Opaque == "" {
				to[v.Group()] = append(to[v.Group()], v)
			}
		}
		add(s.lines, len(v.Dims) == 1 || s.Kind == native.HDF5 && length(v) > 1 &&
			(isPlainAxis(v) || isPolarName(v.Name())))
		add(s.blocks, len(v.Dims) > 1 && meshAxis(v) != loose.None)
		add(s.dated, isDated(v) || isPeriod(v))
		add(s.hints, loose.GeometryName.MatchString(v.Name()))
		add(s.named, loose.Coordinate(v.Name()) != loose.Unnamed || v.Name() == "t" || v.Name() == "p")
		if len(v.Dims) > 1 {
			s.names[v.Group()] = append(s.names[v.Group()], v.Path[1:])
		}
	}
	for _, v := range s.byPath {
		if s.partner(v) == nil {
			continue
		}
		for _, dim := range v.Dims {
			if dim.Path != "" {
				s.scalarDims[dim.Path] = true
			}
		}
	}
	return s
}

func (s *survey) dataset(ctx context.Context) (*dataset.Dataset, error) {
	set := &dataset.Dataset{Format: string(s.Kind)}
	switch root := s.Groups["/"]; {
	case root.Has("NumMeshBlocks"):
		return nil, dataset.Unsupported("%s: Athena++'s mesh of blocks is not supported; resample it to one grid",
			s.Path)
	case s.byPath["/bounding box"] != nil && s.byPath["/refine level"] != nil:
		return nil, dataset.Unsupported("%s: FLASH's mesh of blocks is not supported; resample it to one grid", s.Path)
	case strings.EqualFold(root.Text("featureType"), "trajectory") && slices.ContainsFunc(s.Variables, isTrajectoryID):
		return nil, dataset.Unsupported("%s: it holds trajectories, as -o writes them, and no field to trace; "+
			"give the volume here, and open this file with xarray", s.Path)
	case s.Groups[vtkRoot].Has("Version"):
		var err error
		if set.Arrays, err = s.vtkImage(ctx); err != nil {
			return nil, err
		}
		set.Format += " (VTKHDF)"
	case root.Has("openPMD"):
		set.Format, set.Arrays = set.Format+" (openPMD)", s.openPMD()
	case s.psiScales() != nil:
		set.Format, set.Arrays = set.Format+" (PSI)", []dataset.Array{s.psi(ctx)}
	case s.isMgrid():
		var err error
		if set.Arrays, err = s.mgrid(ctx); err != nil {
			return nil, err
		}
		set.Format += " (mgrid)"
	default:
		set.Contents = contents(s.File, s.user)
		for i := range s.Variables {
			if v := &s.Variables[i]; s.isField(v) && ctx.Err() == nil {
				set.Arrays = append(set.Arrays, s.array(ctx, v))
			}
		}
	}
	if len(s.Skipped) > 0 {
		set.Warnings = []string{fmt.Sprintf("%s: the link %s leads nowhere, and is left out (%d in all)",
			s.Path, s.Skipped[0], len(s.Skipped))}
	}
	set.Notes, set.Selected = s.notes, s.selected
	return set, ctx.Err()
}

func isTrajectoryID(v native.Variable) bool { return v.Attributes.Text("cf_role") == "trajectory_id" }

// isField reports whether a variable may hold values on a grid, or on the nodes of a mesh.
func (s *survey) isField(v *native.Variable) bool {
	if v.Opaque != "" {
		return s.Kind == native.HDF5 && len(v.Dims) > 1
	}
	isBounds := func(axis *native.Variable) bool {
		return axis.Attributes.Text("bounds") == v.Name() || axis.Attributes.Text("climatology") == v.Name()
	}
	if len(v.Dims) == 1 {
		return s.partner(v) != nil && roleOfName(v.Name()) == unknown
	}
	return len(v.Dims) > 1 && !slices.ContainsFunc(s.lines[v.Group()], isBounds) && !boundsName.MatchString(v.Name()) &&
		!isDated(v) && !slices.Contains(s.lines[v.Group()], v)
}

// partner returns a variable whose name makes it another component of the same vector, or nil.
func (s *survey) partner(v *native.Variable) *native.Variable {
	for at := len(v.Path) - len(v.Name()); at < len(v.Path); at++ {
		for _, letters := range []string{"uvw", "UVW", "xyz", "XYZ"} {
			if strings.IndexByte(letters, v.Path[at]) < 0 {
				continue
			}
			for _, letter := range letters {
				other := s.byPath[v.Path[:at]+string(letter)+v.Path[at+1:]]
				if other != nil && other != v && len(other.Dims) == len(v.Dims) {
					return other
				}
			}
		}
	}
	return nil
}

func (s *survey) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}
