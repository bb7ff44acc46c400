package vtk

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
)

// legacyTypes has the sizes that VTK writes on 64-bit Unix, where a vtkIdType is cut to 32 bits.
var legacyTypes = map[string]dataset.Kind{
	"float": dataset.Float32, "double": dataset.Float64,
	"char": dataset.Int8, "signed_char": dataset.Int8, "unsigned_char": dataset.Uint8,
	"short": dataset.Int16, "unsigned_short": dataset.Uint16,
	"int": dataset.Int32, "vtkidtype": dataset.Int32, "unsigned_int": dataset.Uint32,
	"long": dataset.Int64, "vtktypeint64": dataset.Int64,
	"unsigned_long": dataset.Uint64, "vtktypeuint64": dataset.Uint64,
}

// plainAttributes gives the components of the attributes that are written as KEYWORD name type.
var plainAttributes = map[string]int64{
	"VECTORS": 3, "NORMALS": 3, "TENSORS": 9, "TENSORS6": 6, "GLOBAL_IDS": 1, "PEDIGREE_IDS": 1, "EDGE_FLAGS": 1,
}

// attribute reads what follows a keyword that brings values, and reports whether it was one.
func (p *legacyParser) attribute(keyword string) bool {
	if keyword == "FIELD" {
		p.field()
		return true
	}
	if p.section == nil {
		return false
	}
	var a *array
	switch keyword {
	case "SCALARS":
		a = p.scalars()
	case "TEXTURE_COORDINATES":
		a = p.typedArray(p.name(), p.tuples, p.count("the number of components"))
	case "COLOR_SCALARS":
		a = p.colours(p.name(), p.tuples, p.count("the number of components"))
	case "LOOKUP_TABLE":
		p.colours(p.name(), p.count("the size of the table"), 4)
		return true
	default:
		if plainAttributes[keyword] == 0 {
			return false
		}
		a = p.typedArray(p.name(), p.tuples, plainAttributes[keyword])
	}
	a.marked, a.auxiliary = keyword == "VECTORS", keyword != "VECTORS" && keyword != "SCALARS"
	*p.section = append(*p.section, a)
	return true
}

func (p *legacyParser) name() string { return unescape(p.required("an array's name")) }

// unescape undoes the %20 and the like by which VTK keeps a name in one word.
func unescape(word string) string {
	if name, err := url.PathUnescape(word); err == nil {
		return name
	}
	return word
}

func (p *legacyParser) scalars() *array {
	name, typeName, components := p.name(), p.required("the array's type"), int64(1)
	p.take(maxWord, func(c byte) bool { return c == ' ' || c == '\t' })
	if ahead := p.window(); len(ahead) > 0 && ahead[0]-'0' < 10 {
		components = p.count("the number of components")
	}
	if p.accept("LOOKUP_TABLE") {
		p.required("the table's name")
	} else if p.binary { // text can do without, since a number is no keyword
		p.fail("expected LOOKUP_TABLE after SCALARS %s", name)
	}
	return p.array(name, typeName, p.tuples, components)
}

// colours are bytes in a binary file, and shares of 1 in text.
func (p *legacyParser) colours(name string, tuples, components int64) *array {
	if p.binary {
		return p.array(name, "unsigned_char", tuples, components)
	}
	return p.array(name, "float", tuples, components)
}

func (p *legacyParser) field() {
	p.required("the field's name")
	for left := p.count("the number of arrays"); left > 0 && p.err == nil; left-- {
		name := p.name()
		if name == "NULL_ARRAY" {
			continue
		}
		components := p.count("the number of components")
		tuples := p.count("the number of tuples")
		if name == "PERIODICITY" && p.binary && p.doc.isIdefix() {
			tuples, components = 3, 1 // some versions declare one value, and write three
		}
		a := p.typedArray(name, tuples, components)
		if p.section != nil && a.tuples == p.tuples {
			*p.section = append(*p.section, a)
		} else {
			p.doc.fields = append(p.doc.fields, a)
		}
	}
}

// typedArray is array, where the next word is the type.
func (p *legacyParser) typedArray(name string, tuples, components int64) *array {
	return p.array(name, p.required("the array's type"), tuples, components)
}

// array steps over the values that come next, and over what the file then says about them.
func (p *legacyParser) array(name, typeName string, tuples, components int64) *array {
	typeName = strings.ToLower(typeName)
	kind, numeric := legacyTypes[typeName]
	a := &array{name: name, file: p.file, text: !p.binary, element: dataset.Element{Kind: kind, BigEndian: true}}
	if err := a.setShape(tuples, components); err != nil {
		p.fail("%w", err)
	}
	switch {
	case typeName == "string", typeName == "utf8_string", typeName == "variant", typeName == "bit" && p.binary:
		a.unreadable = typeName
	case !numeric && typeName != "bit":
		p.fail("the array %q has the type %.40q, which VTK does not have", name, typeName)
	}
	if p.binary || a.unreadable != "" {
		p.restOfLine()
	}
	a.start = p.place
	p.skipValues(a)
	a.end = p.offset
	if p.accept("METADATA") {
		p.metadata(a)
	}
	return a
}

func (p *legacyParser) skipValues(a *array) {
	switch {
	case p.err != nil:
	case a.unreadable == "bit":
		p.skipBytes(a, (a.count()+7)/8)
	case a.unreadable != "":
		for left := a.count(); left > 0 && p.err == nil; left-- {
			p.skipString(a)
		}
	case p.binary:
		p.skipBytes(a, a.bytes())
	default:
		p.check(p.skipNumbers(a))
	}
}

func (p *legacyParser) skipBytes(a *array, count int64) {
	if count > p.size-p.offset {
		p.check(dataset.At(p.file.Path, p.size, "%w",
			cutShort(fmt.Sprintf("in the array %q, which needs %d bytes from byte %d on", a.name, count, p.offset))))
		return
	}
	p.place = place{offset: p.offset + count}
}

// skipString steps over a line, or in binary over a length and its bytes.
// The top two bits of the length say how wide it is: 3 is one byte, and 0 is eight.
func (p *legacyParser) skipString(a *array) {
	if len(p.window()) == 0 {
		p.skipBytes(a, 1)
		return
	}
	if !p.binary || a.unreadable == "variant" {
		p.restOfLine()
		return
	}
	first, _ := p.ReadByte()
	length := int64(first & 0x3f)
	for range 8>>(first>>6) - 1 {
		next, _ := p.ReadByte() // at the end, the missing string is noticed below or by the next keyword
		length = length<<8 | int64(next)
	}
	p.skipBytes(a, length)
}

func (p *legacyParser) skipNumbers(a *array) error {
	numbers := dataset.NewNumbers(io.NewSectionReader(p.r, p.offset, p.size-p.offset), p.file.Path, p.line)
	for i := range a.count() {
		if i%(1<<16) == 0 && p.ctx.Err() != nil {
			return p.ctx.Err()
		}
		word, err := numbers.Word()
		switch {
		case errors.Is(err, io.EOF):
			return dataset.AtLine(p.file.Path, numbers.Line(), "%w",
				cutShort(fmt.Sprintf("after %d of the %d values of %q", i, a.count(), a.name)))
		case err != nil:
			return err
		case word[0] > '9':
			if _, ok := decimal.Parse[float64](word); !ok {
				return dataset.AtLine(p.file.Path, numbers.Line(), "found %.40q after %d of the %d values of %q",
					word, i, a.count(), a.name)
			}
		}
	}
	p.place = place{p.offset + numbers.Offset(), numbers.Line()}
	return nil
}

// metadata reads up to an empty line. The names of components may be empty lines too.
func (p *legacyParser) metadata(a *array) {
	p.restOfLine()
	for {
		words := strings.Fields(p.restOfLine())
		switch {
		case len(words) == 0:
			return
		case strings.EqualFold(words[0], "COMPONENT_NAMES"):
			for range a.components {
				if name := p.restOfLine(); len(a.componentNames) < 3 {
					a.componentNames = append(a.componentNames, unescape(strings.TrimSpace(name)))
				}
			}
		case len(words) > 1 && words[1] == unitsKey:
			a.unit = unescape(strings.TrimSpace(strings.TrimPrefix(p.restOfLine(), "DATA")))
		}
	}
}
