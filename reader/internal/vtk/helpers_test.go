package vtk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// An encoding is one way to store an array in an XML file.
type encoding struct {
	format    string // "binary", or the appended "raw" or "base64"
	codec     string
	wide, big bool
	blockSize int
	joined    bool // an uncompressed array's header and data are one base64 text
}

func (e encoding) order() binary.ByteOrder {
	if e.big {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (e encoding) appendWord(header []byte, value int) []byte {
	var word any = uint32(value)
	if e.wide {
		word = uint64(value)
	}
	header, _ = binary.Append(header, e.order(), word)
	return header
}

func (e encoding) compress(block []byte) []byte {
	if e.codec == "LZ4" {
		packed := make([]byte, lz4.CompressBlockBound(len(block)))
		n, _ := lz4.CompressBlock(block, packed, nil)
		return packed[:n]
	}
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(block)
	_ = w.Close()
	return packed.Bytes()
}

// store returns plain with its header, as it stands in a file.
func (e encoding) store(plain []byte) []byte {
	header, data := e.appendWord(nil, len(plain)), plain
	if e.codec != "" {
		header, data = e.appendWord(nil, (len(plain)+e.blockSize-1)/e.blockSize), nil
		header = e.appendWord(e.appendWord(header, e.blockSize), len(plain)%e.blockSize)
		for block := range slices.Chunk(plain, e.blockSize) {
			packed := e.compress(block)
			header, data = e.appendWord(header, len(packed)), append(data, packed...)
		}
	}
	switch {
	case e.format == "raw":
		return append(header, data...)
	case e.joined:
		return base64.StdEncoding.AppendEncode(nil, append(header, data...))
	}
	return base64.StdEncoding.AppendEncode(base64.StdEncoding.AppendEncode(nil, header), data)
}

// image returns a .vti file with one array of vectors.
func (e encoding) image(dims [3]int, values []float32) []byte {
	plain, _ := binary.Append(nil, e.order(), values)
	root := map[bool]string{false: `byte_order="LittleEndian"`, true: `byte_order="BigEndian"`}[e.big]
	if e.wide {
		root += ` header_type="UInt64"`
	}
	if e.codec != "" {
		root += ` compressor="vtk` + e.codec + `DataCompressor"`
	}
	array := `format="appended" offset="0"/>`
	appended := fmt.Sprintf("<AppendedData encoding=%q>\n _%s\n</AppendedData>\n", e.format, e.store(plain))
	if e.format == "binary" {
		array, appended = fmt.Sprintf("format=\"binary\">\n %s\n</DataArray>", e.store(plain)), ""
	}
	return fmt.Appendf(nil, `<VTKFile type="ImageData" %s>
<ImageData WholeExtent="%[2]s"><Piece Extent="%[2]s"><PointData Vectors="v">
<DataArray type="Float32" Name="v" NumberOfComponents="3" %s
</PointData></Piece></ImageData>
%s</VTKFile>`, root, fmt.Sprintf("0 %d 0 %d 0 %d", dims[0]-1, dims[1]-1, dims[2]-1), array, appended)
}

// encodings returns a spread of encodings with this block size.
func encodings(blockSize int) (all []encoding) {
	for _, format := range []string{"binary", "raw", "base64"} {
		for i, codec := range []string{"", "", "", "", "ZLib", "ZLib", "LZ4", "LZ4"} {
			all = append(all, encoding{
				format: format, codec: codec, wide: i%2 == 1, big: i%3 == 1, joined: i < 2, blockSize: blockSize,
			})
		}
	}
	return all
}

// counting returns 0, 1, 2 and so on.
func counting(count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	return values
}

func openContent(ctx context.Context, content []byte) (*dataset.Dataset, error) {
	doc, err := parse(ctx, File{Path: "f", Content: append([]byte{}, content...), asVolume: true})
	if err != nil {
		return nil, err
	}
	return doc.dataset(ctx, dataset.Hints{})
}

func readBox(ctx context.Context, a dataset.Array, snapshot int, box flow.Box) ([]float32, error) {
	values := make([]float32, box.Len()*a.Components)
	return values, a.Read(ctx, snapshot, dataset.Target{Box: box, Values: values, Stride: a.Components})
}

// readContent returns the last snapshot of every usable array, by name.
func readContent(ctx context.Context, content []byte) (map[string][]float32, error) {
	set, err := openContent(ctx, content)
	if err != nil {
		return nil, err
	}
	all := map[string][]float32{}
	for _, a := range set.Arrays {
		if a.Unsupported == nil && a.Components <= 3 {
			if all[a.Name], err = readBox(ctx, a, a.Times.Len()-1, a.Grid.Box()); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// checkBoxes compares the whole of an array, and a box inside it, with all its values. NaN equals NaN.
func checkBoxes(t *testing.T, a dataset.Array, want []float32) {
	t.Helper()
	whole := a.Grid.Box()
	if whole.Len()*a.Components != len(want) {
		t.Fatalf("%q has %v nodes of %d components, for %d values", a.Name, whole, a.Components, len(want))
	}
	for _, box := range []flow.Box{whole, {Min: [3]int{2, 1, 1}, Max: [3]int{5, whole.Max[1] - 1, whole.Max[2]}}} {
		got, err := readBox(t.Context(), a, 0, box)
		if err != nil {
			t.Fatal(err)
		}
		dims := box.Dims()
		for i, value := range got {
			n := i / a.Components
			node := whole.Index(box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1])
			if expected := want[node*a.Components+i%a.Components]; cmp.Compare(value, expected) != 0 {
				t.Fatalf("%q in %v: node %d has %v, not %v", a.Name, box, node, value, expected)
			}
		}
	}
}
