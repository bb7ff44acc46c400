package reader

import (
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
	"github.com/flowtrace/flowtrace/reader/internal/raw"
)

// formats lists the volume formats. A file goes to the first that knows its head, else to the first
// that claims its extension, else it is taken as raw.
var formats = []dataset.Format{
	npy.Format,
	npy.Archive,
	raw.BOV,
	raw.List,
}
