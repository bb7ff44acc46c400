package metaimage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Format is a MetaImage.
var Format = dataset.Format{
	Name: "MetaImage", Extensions: []string{".mha", ".mhd"}, Open: open,
	Magic: regexp.MustCompile(`^(?:[\w \t]+=[^\x00\n]*\n){0,20}NDims\s*=`).Match,
}

// dataKey names the data, and ends the header.
const dataKey = "ElementDataFile"

var kinds = func() map[string]dataset.Kind {
	all := map[string]dataset.Kind{}
	for name, kind := range map[string]dataset.Kind{
		"char": dataset.Int8, "uchar": dataset.Uint8, "short": dataset.Int16, "ushort": dataset.Uint16,
		"int": dataset.Int32, "uint": dataset.Uint32, "long": dataset.Int32, "ulong": dataset.Uint32,
		"long_long": dataset.Int64, "ulong_long": dataset.Uint64, "float": dataset.Float32, "double": dataset.Float64,
	} {
		all["met_"+name], all["met_"+name+"_array"] = kind, kind
	}
	return all
}()

var truths = map[string]bool{"true": true, "t": true, "1": true, "false": false, "f": false, "0": false}

// deflated is zlib or gzip, both of which MetaIO reads.
var deflated = dataset.Encoding{Ratio: dataset.DeflateRatio, Unpack: func(r io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" {
		return dataset.Gzip.Unpack(buffered)
	}
	return dataset.Zlib.Unpack(buffered)
}}

type header struct {
	*dataset.Tags
	lines *dataset.Lines
	names []string // of the data files; nil if the data follows the header
}

func open(_ context.Context, path string, _ dataset.Hints) (*dataset.Dataset, error) {
	var h header
	read := func(file *os.File, _ int64) error { return h.read(dataset.NewLines(file, path)) }
	if err := dataset.WithFile(path, read); err != nil {
		return nil, err
	}
	dataset.Choose(h.Tags, "ObjectType", true, map[string]bool{"image": true})
	h.Require("NDims", "DimSize", "ElementType", dataKey)
	grid := h.grid()
	parts, err := h.payloads(grid.Box())
	if err != nil {
		return nil, err
	}
	array, err := dataset.ArrayOf(grid, parts...)
	if err != nil && h.names != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return nil, err
	}
	for a := range array.Labels {
		array.Labels[a].Unit = strings.Trim(h.Text("DistanceUnits"), "?") // "?" is MetaIO's word for none
	}
	if h.Floats("ElementToIntensityFunctionSlope", 1, 1)[0] != 1 ||
		h.Floats("ElementToIntensityFunctionOffset", 1, 0)[0] != 0 {
		array.Warnings = []string{"ElementToIntensityFunctionSlope and Offset are not applied to the values"}
	}
	return dataset.Described(path, array, parts), nil
}

func (h *header) read(lines *dataset.Lines) (err error) {
	h.lines, h.Tags = lines, dataset.NewTags(lines)
	for !h.Has(dataKey) {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return lines.Errorf("the header is cut short: it ends before %s", dataKey)
		} else if err != nil {
			return err
		}
		if key, value, ok := strings.Cut(line, "="); ok {
			h.Set(key, value)
		} else if line != "" && line[0] != '#' && !strings.HasPrefix(line, "//") {
			return lines.Errorf(`%.40q is not of the form "Key = value"`, line)
		}
	}
	switch first, _, _ := strings.Cut(h.Text(dataKey), " "); {
	case strings.EqualFold(first, "LOCAL"):
	case first == "LIST":
		h.names = []string{}
		for line, err := lines.Next(); err == nil && line != ""; line, err = lines.Next() {
			h.names = append(h.names, line)
		}
	default:
		if h.names, err = dataset.ExpandNames(h.Text(dataKey)); err != nil {
			return lines.Errorf("%w", err)
		}
	}
	return nil
}

func (h *header) grid() flow.Grid {
	n := h.Ints("NDims", 1, 3, 1, 16)[0]
	axes := dataset.IndexGrid([3]int{1, 1, 1}).Axes
	if n < 2 || n > 3 {
		h.Failf("NDims", "%w", dataset.Unsupported(
			"%d dimensions are not supported: a volume has 2 or 3, and ElementNumberOfChannels components", n))
		return flow.Grid{Axes: axes}
	}
	sizes := h.Ints("DimSize", n, 1, 1, flow.MaxAxisNodes)
	spacings := h.Floats(h.First("ElementSpacing", "ElementSize"), n, 1)
	directions := [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
	matrixKey := h.First("TransformMatrix", "Rotation", "Orientation")
	matrix := h.Floats(matrixKey, n*n, 0)
	for a := range n {
		axes[a] = flow.Axis{N: sizes[a], Spacing: spacings[a]}
		if h.Has(matrixKey) { // it lists the direction of each axis in turn
			directions[a] = dataset.Padded(matrix[a*n:][:n])
		}
	}
	return dataset.Turn(axes, dataset.Padded(h.Floats(h.First("Offset", "Position", "Origin"), n, 0)), directions)
}

func (h *header) payloads(box flow.Box) ([]dataset.Payload, error) {
	payload := dataset.Payload{
		Layout: dataset.Layout{Box: box, Components: h.Ints("ElementNumberOfChannels", 1, 1, 1, 1<<20)[0]},
	}
	payload.Element.Kind = dataset.Choose(h.Tags, "ElementType", dataset.Float32, kinds)
	payload.Element.BigEndian = dataset.Choose(h.Tags,
		h.First("BinaryDataByteOrderMSB", "ElementByteOrderMSB"), false, truths)
	if !dataset.Choose(h.Tags, "BinaryData", true, truths) {
		payload.Encoding = dataset.Text
	} else if dataset.Choose(h.Tags, "CompressedData", false, truths) {
		payload.Encoding = deflated
	}
	// HeaderSize counts from the start of the file, also when the data is attached. -1 means that the data ends it.
	headerSize := int64(h.Ints("HeaderSize", 1, 0, -1, 1<<53)[0])
	payload.Offset = max(headerSize, 0)
	var parts []dataset.Payload
	var err error
	if h.names == nil {
		payload.Path, payload.Offset, payload.Line = h.lines.Path, max(headerSize, h.lines.Offset), h.lines.Number+1
		parts = append(parts, payload)
	} else if parts, err = payload.Slabs(h.lines.Path, h.names); err != nil {
		h.Failf(dataKey, "%w", err)
	}
	for i := 0; i < len(parts) && h.Err == nil && headerSize < 0 && !payload.Encoding.Sequential(); i++ {
		h.Err = parts[i].AtEnd()
	}
	return parts, h.Err
}
