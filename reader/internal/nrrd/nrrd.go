package nrrd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const magic = "NRRD000"

// Format is the "nearly raw raster data" of Teem, 3D Slicer and ITK.
var Format = dataset.Format{
	Name: "NRRD", Extensions: []string{".nrrd", ".nhdr"}, Open: open,
	Magic: func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) },
}

var kinds = func() map[string]dataset.Kind {
	all := map[string]dataset.Kind{"float": dataset.Float32, "double": dataset.Float64}
	for kind, names := range map[dataset.Kind]string{
		dataset.Int8: "signedchar", dataset.Uint8: "uchar unsignedchar",
		dataset.Int16:  "short shortint signedshort signedshortint",
		dataset.Uint16: "ushort unsignedshort unsignedshortint",
		dataset.Int32:  "int signedint", dataset.Uint32: "uint unsignedint",
		dataset.Int64:  "longlong longlongint signedlonglong signedlonglongint",
		dataset.Uint64: "ulonglong unsignedlonglong unsignedlonglongint",
	} {
		for _, name := range append(strings.Fields(names), kind.String(), kind.String()+"_t") {
			all[name] = kind
		}
	}
	return all
}()

var encodings = map[string]dataset.Encoding{
	"raw": dataset.Plain, "txt": dataset.Text, "text": dataset.Text, "ascii": dataset.Text,
	"gz": dataset.Gzip, "gzip": dataset.Gzip, "bz2": dataset.Bzip2, "bzip2": dataset.Bzip2, "zstd": dataset.Zstd,
	"hex": {Ratio: 1, Unpack: func(r io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(hex.NewDecoder(unspaced{r})), nil
	}},
}

// unspaced drops white space.
type unspaced struct{ io.Reader }

func (u unspaced) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	return len(slices.DeleteFunc(p[:n], func(b byte) bool { return b <= ' ' })), err
}

type header struct {
	*dataset.Tags
	lines  *dataset.Lines
	listed []string // the names after "data file: LIST"
}

func open(_ context.Context, path string, _ dataset.Hints) (*dataset.Dataset, error) {
	var h header
	read := func(file *os.File, _ int64) error { return h.read(dataset.NewLines(file, path)) }
	if err := dataset.WithFile(path, read); err != nil {
		return nil, err
	}
	h.Require("type", "dimension", "sizes", "encoding")
	axes := h.axes()
	component, guessed := h.componentAxis(axes)
	set, err := h.dataset(axes, component)
	if err == nil && guessed && len(axes) == 3 {
		if scalar, err := h.dataset(axes, noAxis); err == nil {
			set.Arrays[0].AsScalar = &scalar.Arrays[0]
		}
	}
	return set, err
}

func (h *header) read(lines *dataset.Lines) error {
	h.lines, h.Tags = lines, dataset.NewTags(lines)
	if first, _ := lines.Next(); !strings.HasPrefix(first, magic) {
		return lines.Errorf("it does not start as a NRRD file does")
	}
	for {
		line, err := lines.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		key, value, isField := strings.Cut(line, ":")
		switch {
		case err != nil && !h.Has("data file"):
			return lines.Errorf("the file is cut short: it ends within the header")
		case line == "":
			return nil
		case h.isList():
			h.listed = append(h.listed, line)
		case line[0] == '#', strings.HasPrefix(value, "="):
		case isField:
			h.Set(key, value)
		case !strings.Contains(line, ":="):
			return lines.Errorf(`%.40q is not of the form "field: value"`, line)
		}
	}
}

func (h *header) isList() bool {
	first, _, _ := strings.Cut(h.Text("data file"), " ")
	return first == "LIST"
}

func (h *header) dataset(axes []axis, component int) (*dataset.Dataset, error) {
	payload := dataset.Payload{
		Layout: h.layout(axes, component), Encoding: dataset.Choose(h.Tags, "encoding", dataset.Plain, encodings),
	}
	payload.Element.Kind = dataset.Choose(h.Tags, "type", dataset.Float32, kinds)
	payload.Element.BigEndian = dataset.Choose(h.Tags, "endian", false, map[string]bool{"little": false, "big": true})
	isText := payload.Encoding.Sequential() && payload.Encoding.Unpack == nil
	if !isText && payload.Element.Kind.Size() > 1 {
		h.Require("endian")
	}
	place := h.placement(spatial(axes, component))
	frame := h.measurementFrame(payload.Components)
	if h.Err != nil {
		return nil, h.Err
	}
	parts, err := h.locate(payload)
	if err != nil {
		return nil, err
	}
	array, err := dataset.ArrayOf(place.grid, parts...)
	if err != nil {
		return nil, err
	}
	array.Cells, array.Labels, array.Unit = place.cells, place.labels, strings.Trim(h.Text("sample units"), `"`)
	if component != noAxis {
		array.Unit = cmp.Or(array.Unit, axes[component].unit)
		if kind := axes[component].kind; otherKinds.MatchString(kind) {
			array.Warnings = append(array.Warnings, fmt.Sprintf(
				`%s: values of the kind %q are traced as vectors; if they are, the kind must be "vector"`,
				h.lines.Path, kind))
		}
	}
	if frame != nil {
		array.Read = frame.after(array.Read)
	}
	set := dataset.Described(h.lines.Path, array, parts)
	if frame != nil {
		set.Notes = append(set.Notes, "the vectors are turned from the measurement frame into the file's space")
	}
	if place.byDefault {
		set.Notes = append(set.Notes, `the header gives no "centers", so its axis mins and maxs bound cells`)
	}
	return set, nil
}

// locate finds the data: after the header, or in the files that it names.
func (h *header) locate(payload dataset.Payload) ([]dataset.Payload, error) {
	payload.Path, payload.Offset, payload.Line = h.lines.Path, h.lines.Offset, h.lines.Number+1
	parts := []dataset.Payload{payload}
	if h.Has("data file") {
		names, err := dataset.ExpandNames(h.Text("data file"))
		if h.isList() {
			names = h.listed
		}
		if payload.Offset, payload.Line = 0, 1; err == nil {
			parts, err = payload.Slabs(h.lines.Path, names)
		}
		if err != nil {
			h.Failf("data file", "%w", err)
		}
	}
	lineSkip, byteSkip := h.Ints("line skip", 1, 0, 0, 1<<30)[0], h.Ints("byte skip", 1, 0, -1, 1<<53)[0]
	if byteSkip < 0 && payload.Encoding.Sequential() {
		h.Failf("byte skip", "%w", dataset.Unsupported("a byte skip of -1 is not supported unless the encoding is raw"))
	}
	for i := 0; i < len(parts) && h.Err == nil; i++ {
		if err := skip(&parts[i], lineSkip, int64(byteSkip), h.Text("encoding")); err != nil {
			return nil, err
		}
	}
	return parts, h.Err
}

// skip moves a payload past lines and then bytes. In compressed data the bytes are unpacked ones.
func skip(p *dataset.Payload, lines int, bytes int64, encoding string) error {
	err := dataset.WithFile(p.Path, func(file *os.File, size int64) error {
		skipped := dataset.NewLines(io.NewSectionReader(file, p.Offset, size), p.Path)
		for range lines {
			if _, err := skipped.Next(); err != nil {
				return fmt.Errorf("%s: skipping %d lines: %w", p.Path, lines, err)
			}
		}
		p.Offset, p.Line = p.Offset+skipped.Offset, p.Line+lines
		return nil
	})
	switch {
	case err != nil:
		return err
	case bytes < 0:
		return p.AtEnd()
	case p.Encoding.Unpack != nil && !strings.EqualFold(encoding, "hex"):
		p.Skip = bytes
	default:
		p.Offset += bytes
	}
	return nil
}
