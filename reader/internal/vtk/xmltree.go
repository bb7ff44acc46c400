package vtk

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const maxDepth = 32

// An element is one XML element, without the data of an array.
type element struct {
	xml.StartElement
	place    place
	children []*element
	text     string
	// data and dataEnd bound the text that was passed over in an array, or the appended data.
	data    place
	dataEnd int64
}

func (e *element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// all returns the children with one of these names. A nil element has none.
func (e *element) all(names ...string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if slices.Contains(names, child.Name.Local) {
			found = append(found, child)
		}
	}
	return found
}

// child returns the first child with this name, or nil.
func (e *element) child(name string) *element {
	if found := e.all(name); found != nil {
		return found[0]
	}
	return nil
}

var arrayElements = []string{"DataArray", "Array"}

// readTree returns the root element. The decoder never sees bulk data: the scanner is moved past it
// between two tokens. Appended data, which need not be XML, ends the tree.
func readTree(s *scanner) (*element, error) {
	decoder := xml.NewDecoder(s)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var open []*element
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, syntaxError(s, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{StartElement: token, place: s.place}
			if len(open) > 0 {
				open[len(open)-1].children = append(open[len(open)-1].children, e)
			}
			if open = append(open, e); len(open) > maxDepth {
				return nil, s.errorf(s.file, "elements are nested more than %d deep", maxDepth)
			}
			if e.Name.Local == "AppendedData" {
				return open[0], findAppended(s, e)
			}
		case xml.EndElement:
			if len(open) == 1 {
				return open[0], nil
			}
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) > 0 {
				open[len(open)-1].text = strings.TrimSpace(string(token))
			}
			continue // the decoder has already read the next "<"
		}
		if len(open) > 0 && slices.Contains(arrayElements, open[len(open)-1].Name.Local) {
			if err := passData(s, open[len(open)-1]); err != nil {
				return nil, err
			}
		}
	}
}

// passData moves to the next tag. An array's data may come before its child elements or after them.
func passData(s *scanner, e *element) error {
	s.skipSpace()
	start := s.place
	if s.skipTo('<'); s.offset > start.offset {
		if e.dataEnd != 0 {
			return start.errorf(s.file, "the array's data is in several parts")
		}
		e.data, e.dataEnd = start, s.offset
	}
	return nil
}

// findAppended finds the bytes between the underscore and the closing tags, which show that the file is whole.
func findAppended(s *scanner, e *element) error {
	s.skipSpace()
	if c, err := s.ReadByte(); err == nil && c != '_' {
		return s.errorf(s.file, "the appended data does not begin with an underscore")
	}
	e.data = place{offset: s.offset}
	tailStart := max(s.offset, s.size-windowBytes)
	s.place = place{offset: tailStart}
	tail, _ := io.ReadAll(s) // the scanner keeps the error
	end := bytes.LastIndex(tail, []byte("</AppendedData"))
	if end < 0 || !bytes.Contains(tail[end:], []byte("</VTKFile>")) {
		s.fail("%w", cutShort("before the closing tags of its appended data"))
	}
	e.dataEnd = tailStart + int64(end)
	return s.err
}

func syntaxError(s *scanner, err error) error {
	if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
		err = fmt.Errorf("the XML is damaged: %.200s", syntax.Msg)
	}
	if s.offset >= s.size {
		err = cutShort("before </VTKFile>")
	}
	return cmp.Or(s.err, s.errorf(s.file, "%w", err))
}
