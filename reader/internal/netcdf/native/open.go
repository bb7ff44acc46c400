package native

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/abspath"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A File is a file whose header has been read. It holds nothing open.
type File struct {
	Catalog
	// Path is the name that Open was given.
	Path     string
	absolute string
	// lent has the reader of each variable, where the Kind is Lent.
	lent map[*Variable]ReadFunc
	// walked has the datasets whose index of chunks a child has found sound.
	walked sync.Map
}

// Open reads the header of a regular file that is HDF5 or, if classic is set, classic NetCDF.
func Open(ctx context.Context, name string, classic bool) (*File, error) {
	absolute, err := abspath.Of(name)
	if err != nil {
		return nil, err
	}
	catalog, err := ask(ctx, request{Path: absolute, Classic: classic, Patience: patience}, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, v := range catalog.Variables {
		if err := dataset.Unchanged(ctx, v.Storage.Linked, nil); err != nil {
			return nil, err
		}
	}
	return &File{Catalog: *catalog, Path: name, absolute: absolute}, nil
}

// describe reads a header in this process.
func describe(r request) (catalog *Catalog, err error) {
	err = withLibrary(func() error {
		if r.Classic {
			catalog, err = describeNetCDF(r.Path, Classic)
		} else if catalog, err = describeHDF5(r.Path); err == nil && writtenByNetCDF(catalog) {
			catalog, err = describeNetCDF4(r.Path, catalog)
		}
		if err != nil {
			return fmt.Errorf("cannot read its header: %w", explain(err))
		}
		return nil
	})
	return catalog, err
}

// explain adds what an error of libhdf5 means for a user.
func explain(err error) error {
	switch text := err.Error(); {
	case strings.Contains(text, "truncated file"):
		return fmt.Errorf("the file is cut short (%w)", err)
	case strings.Contains(text, "lock file"):
		return fmt.Errorf("another program has it open for writing (%w)", err)
	case strings.Contains(text, "version"):
		return fmt.Errorf("it is damaged, or too new for the installed HDF5 library (%w); "+
			"%s names another libnetcdf, such as a conda environment's", err, LibraryVariable)
	}
	return err
}

func writtenByNetCDF(c *Catalog) bool {
	return c.Groups["/"].Has("_NCProperties") || slices.ContainsFunc(c.Variables, func(v Variable) bool {
		return v.Attributes.Has("_Netcdf4Dimid") ||
			strings.HasPrefix(v.Attributes.Text("NAME"), "This is a netCDF dimension")
	})
}

// describeNetCDF4 returns libnetcdf's view of a file, with the storage that libhdf5 has found.
func describeNetCDF4(file string, stored *Catalog) (*Catalog, error) {
	catalog, err := describeNetCDF(file, NetCDF4)
	if err != nil {
		return nil, err
	}
	datasets := map[string]Variable{}
	for _, data := range stored.Variables {
		datasets[data.Path] = data
	}
	for i := range catalog.Variables {
		v := &catalog.Variables[i]
		// A variable is renamed when it shares its name with a dimension whose coordinates it does not hold.
		data, ok := datasets[path.Join(v.Group(), "_nc4_non_coord_"+v.Name())]
		if !ok {
			data, ok = datasets[v.Path]
		}
		if !ok || !slices.EqualFunc(v.Dims, data.Dims, func(declared, held Dim) bool {
			return held.Len == declared.Len || declared.Unlimited && held.Len < declared.Len
		}) {
			return nil, fmt.Errorf("%s is declared with the shape %v, but stored with %v",
				v.Path, v.Shape(), data.Shape())
		}
		v.Element, v.Opaque, v.Obstacle, v.Storage = data.Element, data.Opaque, data.Obstacle, data.Storage
	}
	return catalog, nil
}
