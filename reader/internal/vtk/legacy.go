package vtk

import (
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/decimal"
)

var legacyKinds = map[string]string{
	"STRUCTURED_POINTS": imageData, "RECTILINEAR_GRID": rectilinearGrid,
	"STRUCTURED_GRID": structuredGrid, "UNSTRUCTURED_GRID": unstructuredGrid, "POLYDATA": polyData,
}

// A legacyParser reads the keywords of a legacy file, and steps over the data between them.
type legacyParser struct {
	*scanner
	doc    *document
	piece  *piece
	binary bool
	// section receives the arrays that follow, and each has this many tuples. It is nil before the first section.
	section *[]*array
	tuples  int64
}

func parseLegacy(s *scanner) (*document, error) {
	p := &legacyParser{scanner: s, doc: newDocument(s.file, legacyName), piece: &piece{}}
	p.doc.pieces = []*piece{p.piece}
	p.prologue()
	for p.err == nil && p.doc.kind != "" && (p.piece.points == nil || p.doc.isVolume()) {
		keyword := strings.ToUpper(p.word())
		if keyword == "" {
			p.finish()
			break
		}
		if !p.geometry(keyword) && !p.attribute(keyword) {
			p.fail("expected a keyword, and found %.40q; "+
				"the array before it may have more values than the header declares", keyword)
		}
	}
	if p.err == nil && p.piece.points != nil && !p.doc.isVolume() {
		p.piece.identity = p.identify()
	}
	return p.doc, p.err
}

// prologue reads the version, the title, the encoding and the kind of data set.
func (p *legacyParser) prologue() {
	p.skipSpace()
	p.restOfLine()
	untitled := p.place
	p.doc.title = p.restOfLine()
	encoding := strings.ToUpper(p.required("ASCII or BINARY"))
	if encoding == "DATASET" {
		p.place = untitled
		encoding = strings.ToUpper(p.word())
	}
	switch encoding {
	case "ASCII":
		p.doc.format += " (ASCII)"
	case "BINARY":
		p.doc.format += " (binary)"
		p.binary = true
	default:
		p.fail("expected ASCII or BINARY, and found %.40q", encoding)
	}
	switch word := strings.ToUpper(p.required("DATASET")); word {
	case "DATASET":
		p.doc.found = strings.ToUpper(p.required("the kind of data set"))
		if p.doc.kind = legacyKinds[p.doc.found]; p.doc.kind == "" && len(p.window()) == 0 {
			p.fail("%w", cutShort("in the kind of data set"))
		}
	case "FIELD":
		p.doc.found = "FIELD, with no grid"
	default:
		p.fail("expected DATASET, and found %.40q", word)
	}
}

// geometry reads what follows a keyword that places the points, and reports whether it was one.
func (p *legacyParser) geometry(keyword string) bool {
	switch keyword {
	case "DIMENSIONS":
		p.setExtent([6]int64{0, p.count("nx") - 1, 0, p.count("ny") - 1, 0, p.count("nz") - 1})
	case "EXTENT":
		var ends [6]int64
		for i := range ends {
			ends[i] = p.integer("the extent")
		}
		p.setExtent(ends)
	case "ORIGIN":
		p.doc.origin = p.triple("the origin")
	case "SPACING", "ASPECT_RATIO":
		p.doc.spacing = p.triple("the spacing")
	case "X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES":
		p.piece.coordinates[keyword[0]-'X'] = p.typedArray(keyword, p.count("the number of coordinates"), 1)
	case "POINTS":
		if p.doc.kind == imageData || p.doc.kind == rectilinearGrid {
			return false
		}
		p.piece.points = p.typedArray(keyword, p.count("the number of points"), 3)
	case "BLANKING":
		visible := p.typedArray(keyword, p.count("the number of points"), 1)
		if visible.tuples != int64(p.doc.extent.Len()) {
			p.fail("BLANKING says %d, but DIMENSIONS make %d", visible.tuples, p.doc.extent.Len())
		}
		p.piece.arrays[atPoints] = append(p.piece.arrays[atPoints], visible)
	case "POINT_DATA":
		p.beginSection(keyword, atPoints)
	case "CELL_DATA":
		p.beginSection(keyword, atCells)
	default:
		return false
	}
	return true
}

func (p *legacyParser) setExtent(ends [6]int64) {
	extent, err := extentOf(ends)
	switch {
	case p.section != nil:
		p.fail("the dimensions are given again after the data")
	case err != nil:
		p.fail("%w", err)
	case extent.Len() == 0:
		p.fail("the grid has no points")
	}
	p.doc.extent, p.piece.extent = extent, extent
}

func (p *legacyParser) beginSection(keyword string, where site) {
	p.section, p.tuples = &p.piece.arrays[where], p.count("the number after "+keyword)
	if want := boxAt(where, p.doc.extent).Len(); want == 0 {
		p.fail("%s comes before the grid's DIMENSIONS or POINTS", keyword)
	} else if p.tuples != int64(want) {
		p.fail("%s says %d, but DIMENSIONS %v make %d", keyword, p.tuples, p.doc.extent.Dims(), want)
	}
}

// finish checks, at the end of the file, that a volume has got as far as its data.
func (p *legacyParser) finish() {
	if len(p.piece.arrays[atPoints])+len(p.piece.arrays[atCells]) == 0 {
		p.fail("the file ends before any data")
	}
}

// required returns the next word, which must be there.
func (p *legacyParser) required(what string) string {
	word := p.word()
	if word == "" {
		p.fail("%w", cutShort("before "+what))
	}
	return word
}

// accept moves past the next word if it is this keyword.
func (p *legacyParser) accept(keyword string) bool {
	before := p.place
	if strings.EqualFold(p.word(), keyword) {
		return true
	}
	p.place = before
	return false
}

func (p *legacyParser) integer(what string) int64 {
	word := p.required(what)
	value, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		p.fail("%s is %.40q, which is not a whole number", what, word)
	}
	return value
}

func (p *legacyParser) count(what string) int64 {
	value := p.integer(what)
	if value < 0 {
		p.fail("%s is %d, which is negative", what, value)
	}
	return value
}

func (p *legacyParser) triple(what string) (values [3]float64) {
	for i := range values {
		word := p.required(what)
		var ok bool
		if values[i], ok = decimal.Parse[float64]([]byte(word)); !ok {
			p.fail("%s has %.40q, which is not a number", what, word)
		}
	}
	return values
}
