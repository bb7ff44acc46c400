package vtk

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
)

// An xmlParser turns the elements of a file into a document. Its scanner keeps the first error.
type xmlParser struct {
	*scanner
	root *element
	doc  *document
}

func parseXML(s *scanner) (*document, error) {
	root, err := readTree(s)
	if err != nil {
		return nil, err
	}
	p := &xmlParser{scanner: s, root: root, doc: newDocument(s.file, xmlName)}
	if root.Name.Local != "VTKFile" {
		return nil, root.place.errorf(s.file, "the XML begins with <%.40s>, not <VTKFile>", root.Name.Local)
	}
	p.doc.found = root.attribute("type")
	for _, kind := range []string{imageData, rectilinearGrid, structuredGrid, unstructuredGrid, polyData, collection} {
		if p.doc.found == kind || p.doc.found == "P"+kind {
			p.doc.kind = kind
		}
	}
	p.doc.format += " " + p.doc.found
	switch body := root.child(p.doc.found); {
	case body == nil:
		p.failAt(root, "the file's type is %.40q, but it has no such element", p.doc.found)
	case p.doc.kind == collection:
		p.collection(body)
	case p.doc.kind != "":
		p.dataSet(body)
	}
	return p.doc, p.err
}

func (p *xmlParser) failAt(e *element, format string, args ...any) {
	p.check(e.place.errorf(p.file, format, args...))
}

func (p *xmlParser) isStructured() bool {
	return p.doc.kind != polyData && p.doc.kind != unstructuredGrid
}

func (p *xmlParser) dataSet(body *element) {
	if p.isStructured() {
		p.doc.extent = p.extent(body, "WholeExtent")
	}
	p.fill(p.doc.origin[:], body, "Origin")
	p.fill(p.doc.spacing[:], body, "Spacing")
	p.fill(p.doc.direction[:], body, "Direction")
	p.doc.times = p.numbers(body, "TimeValues")
	for _, e := range body.child("FieldData").all(arrayElements...) {
		name := e.attribute("Name")
		if (isTimeName(name) || name == "GEOMETRY") && p.integer(e, "NumberOfTuples", 1) == 1 {
			p.doc.fields = append(p.doc.fields, p.array(e, 1))
		}
	}
	for _, e := range body.all("Piece") {
		switch source := e.attribute("Source"); {
		case p.doc.found == p.doc.kind:
			p.piece(e)
		case source != "":
			p.doc.sources = append(p.doc.sources, dataset.Beside(p.file.Path, source))
		}
	}
	if len(p.doc.pieces)+len(p.doc.sources) == 0 {
		p.failAt(body, "the data set is empty: no <Piece> has points")
	}
}

func (p *xmlParser) piece(e *element) {
	part := &piece{}
	points := p.integer(e, "NumberOfPoints", 0)
	if p.isStructured() {
		part.extent = p.extent(e, "Extent")
		points = int64(part.extent.Len())
	}
	if points == 0 {
		return
	}
	p.doc.pieces = append(p.doc.pieces, part)
	if p.doc.kind != imageData && p.doc.kind != rectilinearGrid {
		list := e.child("Points").all(arrayElements...)
		if len(list) == 0 {
			p.failAt(e, "the piece has no <Points>")
			return
		}
		part.points = p.array(list[0], points)
		part.moves = slices.ContainsFunc(list[1:], func(later *element) bool { // VTK repeats an offset if they stay
			return later.attribute("offset") == "" || later.attribute("offset") != list[0].attribute("offset")
		})
	}
	if !p.doc.isVolume() {
		part.identity = p.identify(e, points)
		return
	}
	for where, name := range [2]string{atPoints: "PointData", atCells: "CellData"} {
		for _, section := range e.all(name) {
			part.arrays[where] = append(part.arrays[where],
				p.section(section, boxAt(site(where), part.extent).Len())...)
		}
	}
	if list := e.child("Coordinates").all(arrayElements...); len(list) == 3 {
		for a, n := range part.extent.Dims() {
			if n > 1 || !p.isEmpty(list[a]) {
				part.coordinates[a] = p.array(list[a], int64(n))
			}
		}
	}
}

func (p *xmlParser) section(section *element, tuples int) (arrays []*array) {
	for _, e := range section.all(arrayElements...) {
		a := p.array(e, int64(tuples))
		has := func(role string) bool { return a.name != "" && section.attribute(role) == a.name }
		a.marked = has("Vectors")
		a.auxiliary = !a.marked && (has("Normals") || has("TCoords") || has("Tangents"))
		arrays = append(arrays, a)
	}
	return arrays
}

// collection lists the files of a .pvd, in the order of time.
func (p *xmlParser) collection(body *element) {
	list := body.all("DataSet")
	for _, e := range list {
		member := dataset.Member{Path: dataset.Beside(p.file.Path, e.attribute("file"))}
		time := p.numbers(e, "timestep")
		if member.Timed = len(time) == 1; member.Timed {
			member.Time = time[0]
		}
		switch {
		case e.attribute("file") == "":
			p.failAt(e, "the <DataSet> names no file")
		case len(time) > 1:
			p.failAt(e, "the <DataSet> has %d times", len(time))
		case len(p.doc.members) > 0 && member.Timed != p.doc.members[0].Timed:
			p.failAt(e, "some files have a timestep, and some have none")
		case !member.Timed && e.attribute("part") != list[0].attribute("part"):
			p.check(dataset.Unsupported("%s: a collection of several parts (multi-block data) is not supported",
				p.file.Path))
		}
		p.doc.members = append(p.doc.members, member)
	}
	if len(list) == 0 {
		p.failAt(body, "the collection lists no files")
	}
	slices.SortStableFunc(p.doc.members, func(a, b dataset.Member) int { return cmp.Compare(a.Time, b.Time) })
}

// numbers returns the finite numbers in an attribute.
func (p *xmlParser) numbers(e *element, name string) (values []float64) {
	for _, word := range strings.Fields(e.attribute(name)) {
		value, ok := decimal.Parse[float64]([]byte(word))
		if !ok || math.IsNaN(value) || math.IsInf(value, 0) {
			p.failAt(e, "%s has %.40q, which is not a finite number", name, word)
			return nil
		}
		values = append(values, value)
	}
	return values
}

// fill sets all of values from an attribute, unless it is absent.
func (p *xmlParser) fill(values []float64, e *element, name string) {
	if found := p.numbers(e, name); copy(values, found) > 0 && len(found) != len(values) {
		p.failAt(e, "%s has %d numbers, not %d", name, len(found), len(values))
	}
}

func (p *xmlParser) integers(e *element, name string) (values []int64) {
	for _, value := range p.numbers(e, name) {
		if value != math.Floor(value) || math.Abs(value) >= 1<<53 {
			p.failAt(e, "%s has %g, which is no count or index", name, value)
			return nil
		}
		values = append(values, int64(value))
	}
	return values
}

func (p *xmlParser) integer(e *element, name string, absent int64) int64 {
	values := p.integers(e, name)
	if len(values) > 1 {
		p.failAt(e, "%s has %d numbers, not 1", name, len(values))
	}
	return append(values, absent)[0]
}

func (p *xmlParser) extent(e *element, name string) flow.Box {
	ends := p.integers(e, name)
	if len(ends) != 6 {
		p.failAt(e, "%s has %d numbers, not 6", name, len(ends))
		return flow.Box{}
	}
	box, err := extentOf([6]int64(ends))
	if err != nil {
		p.failAt(e, "%w", err)
	}
	return box
}
