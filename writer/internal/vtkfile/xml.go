package vtkfile

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// What goes before and after the binary part of an XML file.
const (
	appendedStart = "<AppendedData encoding=\"raw\">\n_"
	appendedEnd   = "\n</AppendedData>\n</VTKFile>\n"
)

// A document is the text part of an XML file. Its arrays are appended in the order in which they are declared.
type document struct {
	strings.Builder
	offset int64
}

func newDocument(kind string) *document {
	d := &document{}
	d.line(`<?xml version="1.0"?>`)
	d.line(`<VTKFile type="%s" version="1.0" byte_order="LittleEndian" header_type="UInt64">`, kind)
	return d
}

func (d *document) line(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

// array declares the next appended array, which has size bytes.
func (d *document) array(name string, t column.Type, width int, size int64) {
	kind := "Int"
	if t.Float {
		kind = "Float"
	}
	d.line(`  <DataArray type="%s%d" Name="%s" NumberOfComponents="%d" format="appended" offset="%d"/>`,
		kind, 8*t.Size, escape(name), width, d.offset)
	d.offset += prefixSize + size
}

// fieldData declares legends, as arrays of strings.
func (d *document) fieldData(legends []column.Legend) {
	d.line("<FieldData>")
	for _, legend := range legends {
		texts := strings.Join(legend.Texts, "\x00") + "\x00"
		d.line(`  <Array type="String" Name="%s" NumberOfTuples="%d" format="binary">%s</Array>`,
			legend.Name, len(legend.Texts),
			base64.StdEncoding.EncodeToString(append(sizePrefix(int64(len(texts))), texts...)))
	}
	d.line("</FieldData>")
}

const prefixSize = 8

// sizePrefix returns what goes before an appended array of size bytes.
func sizePrefix(size int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(size)) }

// An appended is an array in the binary part.
type appended struct {
	size  int64
	write func(io.Writer) error
}

// finishAppended writes the arrays, and ends the file.
func finishAppended(w io.Writer, arrays []appended) error {
	for _, array := range arrays {
		if _, err := w.Write(sizePrefix(array.size)); err != nil {
			return err
		}
		if err := array.write(w); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, appendedEnd)
	return err
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

func numbers(values ...float64) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strings.Join(words, " ")
}

// WriteCollection writes a .pvd that lists one file for each time.
func WriteCollection(w io.Writer, names []string, times []float64) error {
	d := newDocument("Collection")
	d.line("<Collection>")
	for i, name := range names {
		d.line(`  <DataSet timestep="%s" part="0" file="%s"/>`, numbers(times[i]), escape(name))
	}
	d.line("</Collection>\n</VTKFile>")
	_, err := io.WriteString(w, d.String())
	return err
}
