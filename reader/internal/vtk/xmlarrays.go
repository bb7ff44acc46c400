package vtk

import (
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// unitsKey names the information key in which VTK keeps an array's unit.
const unitsKey = "UNITS_LABEL"

var xmlTypes = map[string]dataset.Kind{
	"Float32": dataset.Float32, "Float64": dataset.Float64,
	"Int8": dataset.Int8, "Int16": dataset.Int16, "Int32": dataset.Int32, "Int64": dataset.Int64,
	"UInt8": dataset.Uint8, "UInt16": dataset.Uint16, "UInt32": dataset.Uint32, "UInt64": dataset.Uint64,
}

// array describes an array's element, and checks that the file has room for its values.
func (p *xmlParser) array(e *element, tuples int64) *array {
	kind, numeric := xmlTypes[e.attribute("type")]
	a := &array{
		name: e.attribute("Name"), file: p.file, element: dataset.Element{Kind: kind}, start: e.data, end: e.dataEnd,
	}
	if err := a.setShape(tuples, p.integer(e, "NumberOfComponents", 1)); err != nil {
		p.failAt(e, "%w", err)
	}
	for _, snapshot := range p.integers(e, "TimeStep") {
		if len(p.doc.times) > 0 {
			a.snapshots = append(a.snapshots, int(snapshot))
		}
	}
	for _, digit := range "012" {
		a.componentNames = append(a.componentNames, e.attribute("ComponentName"+string(digit)))
	}
	for _, key := range e.all("InformationKey") {
		if key.attribute("name") == unitsKey {
			a.unit = key.text
		}
	}
	switch typeName := e.attribute("type"); {
	case typeName == "String" || typeName == "Bit":
		a.unreadable = typeName
	case !numeric:
		p.failAt(e, "the array %q has the type %.40q, which VTK does not have", a.name, typeName)
	default:
		p.locate(a, e)
	}
	if p.err == nil && a.frame != nil {
		plain, err := a.plainBytes(p.ctx, p.r)
		packed, compressed := plain.(*blocks)
		a.inLargeBlocks = compressed && packed.blockSize > largeBlock
		p.check(a.blame(err))
		p.check(p.ctx.Err())
	}
	return a
}

// isEmpty reports whether an array has no text, or binary data whose length or number of blocks is 0.
func (p *xmlParser) isEmpty(e *element) bool {
	if e.dataEnd == 0 && !strings.EqualFold(e.attribute("format"), "appended") {
		return true
	}
	a := &array{name: e.attribute("Name"), start: e.data, end: e.dataEnd}
	if p.locate(a, e); p.err != nil || a.frame == nil {
		return false
	}
	header, err := a.frame.words(stream{r: p.r, start: a.start.offset, end: a.end, base64: a.frame.base64}, 0, 1)
	return err == nil && header[0] == 0
}

// locate finds where and how an array is stored.
func (p *xmlParser) locate(a *array, e *element) {
	switch format := strings.ToLower(e.attribute("format")); {
	case format == "appended":
		appended, offset := p.root.child("AppendedData"), p.integer(e, "offset", -1)
		if appended == nil || offset < 0 {
			p.failAt(e, "the array %q is appended, but has no offset, or the file has no <AppendedData>", a.name)
			return
		}
		encoding := appended.attribute("encoding")
		if encoding != "raw" && encoding != "base64" {
			p.failAt(appended, "the encoding is %.40q, not raw or base64", encoding)
		}
		a.start, a.end = place{offset: appended.data.offset + offset}, appended.dataEnd
		a.frame = p.frame(encoding == "base64")
	case a.end == 0:
		p.failAt(e, "the array %q has no data", a.name)
	case format == "binary":
		a.frame = p.frame(true)
	case format == "ascii" || format == "":
		if a.text = true; a.end-a.start.offset < 2*a.count()-1 {
			p.failAt(e, "the text of the array %q is too short for its %d values", a.name, a.count())
		}
	default:
		p.failAt(e, "the format is %.40q, not ascii, binary or appended", format)
	}
	a.element.BigEndian = a.frame != nil && a.frame.word.BigEndian
}

// frame returns what the root element says about binary data.
func (p *xmlParser) frame(base64 bool) *frame {
	f := &frame{word: dataset.Element{Kind: dataset.Uint32}, base64: base64}
	switch width := p.root.attribute("header_type"); width {
	case "", "UInt32", "Int32":
	case "UInt64", "Int64":
		f.word.Kind = dataset.Uint64
	default:
		p.failAt(p.root, "header_type is %.40q, not UInt32 or UInt64", width)
	}
	order := p.root.attribute("byte_order")
	if f.word.BigEndian = order == "BigEndian"; !f.word.BigEndian && order != "LittleEndian" && order != "" {
		p.failAt(p.root, "byte_order is %.40q, not LittleEndian or BigEndian", order)
	}
	compressor := p.root.attribute("compressor")
	if f.codec = codecs[compressor]; f.codec == nil && compressor != "" {
		p.check(dataset.Unsupported("%s: compression by %.40s is not supported; save the file with zlib or LZ4",
			p.file.Path, compressor))
	}
	return f
}
