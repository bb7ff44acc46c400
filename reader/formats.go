package reader

import (
	"github.com/flowtrace/flowtrace/reader/internal/amira"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/metaimage"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
	"github.com/flowtrace/flowtrace/reader/internal/nrrd"
	"github.com/flowtrace/flowtrace/reader/internal/raw"
	"github.com/flowtrace/flowtrace/reader/internal/vtk"
)

// formats lists the volume formats. A file goes to the first that knows its head, else to the first
// that claims its extension, else it is taken as Tecplot's or a table if it is text, and as raw if not.
// PLOT3D is not listed, since it takes two files to tell: see openFiles.
var formats = []dataset.Format{
	npy.Format,
	npy.Archive,
	nrrd.Format,
	metaimage.Format,
	amira.Format,
	raw.BOV,
	raw.List,
	vtk.Legacy,
	vtk.XML,
	netcdf.Format,
}
