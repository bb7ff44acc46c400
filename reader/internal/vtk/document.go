package vtk

import (
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// The kinds of data set, by their names in XML files.
const (
	imageData        = "ImageData"
	rectilinearGrid  = "RectilinearGrid"
	structuredGrid   = "StructuredGrid"
	unstructuredGrid = "UnstructuredGrid"
	polyData         = "PolyData"
	collection       = "Collection"
)

// A document is what a file says, apart from the data of its arrays.
type document struct {
	file   File
	format string // for people
	title  string // of a legacy file
	kind   string
	found  string // the file's own word for its kind

	extent          flow.Box // of the points; it need not begin at 0
	origin, spacing [3]float64
	direction       [9]float64 // row by row; column a is the direction of axis a

	pieces  []*piece
	sources []string // files that hold the pieces, for a parallel file
	fields  []*array // arrays that belong to no point or cell
	times   []float64
	members []dataset.Member
}

var unturned = [9]float64{0: 1, 4: 1, 8: 1}

func newDocument(file File, format string) *document {
	return &document{file: file, format: format, spacing: [3]float64{1, 1, 1}, direction: unturned}
}

// A site is where values sit.
type site int

const (
	atPoints site = iota
	atCells
)

// A piece is a part of a data set, or all of it.
type piece struct {
	extent      flow.Box
	arrays      [2][]*array // by site
	coordinates [3]*array   // of a rectilinear grid
	points      *array      // of the kinds that list their points
	moves       bool        // it lists other points for later time steps
	identity    identity
}

// find returns the array that has this name at a snapshot, or nil.
func find(arrays []*array, name string, snapshot int) *array {
	for _, a := range arrays {
		if a.name == name && a.holds(snapshot) {
			return a
		}
	}
	return nil
}

// extentOf returns the box for VTK's six numbers, in which both ends are included.
// It has no nodes if an end comes before its start.
func extentOf(ends [6]int64) (flow.Box, error) {
	var box flow.Box
	nodes := 1.0
	for a := range 3 {
		first, last := ends[2*a], ends[2*a+1]
		if last < first {
			return flow.Box{}, nil
		}
		nodes *= float64(last) - float64(first) + 1
		if first < -1<<30 || last > 1<<30 || last-first >= flow.MaxAxisNodes || nodes > flow.MaxNodes {
			return flow.Box{}, fmt.Errorf("the extent %v is too large to be true", ends)
		}
		box.Min[a], box.Max[a] = int(first), int(last)+1
	}
	return box, nil
}

// boxAt returns the indices of the values at a site, for points in extent. A flat axis has one layer of cells.
func boxAt(where site, extent flow.Box) flow.Box {
	for a, n := range extent.Dims() {
		if where == atCells && n > 1 {
			extent.Max[a]--
		}
	}
	return extent
}

// isVolume reports whether the document is read as a grid with arrays.
func (d *document) isVolume() bool {
	return d.kind == imageData || d.kind == rectilinearGrid || d.kind == structuredGrid && d.file.asVolume
}

// unsupportedKind says what a document holds in place of a structured grid.
func (d *document) unsupportedKind() error {
	what := map[string]string{
		unstructuredGrid: "an unstructured grid",
		polyData:         "polygonal data",
	}[d.kind]
	if what == "" {
		what = "a kind of data set"
	}
	return dataset.Unsupported("%s holds %s (%s), which is not supported as a volume; "+
		"resample it to image data, as ParaView's Resample To Image does",
		d.file.Path, what, d.found)
}
