package reader_test

import (
	"encoding/binary"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// BenchmarkReadVectors reads 256³ nodes from the page cache into memory that is already there: whole, and a brick.
func BenchmarkReadVectors(b *testing.B) {
	dims := [3]int{256, 256, 256}
	data := make([]byte, 12*256*256*256)
	cOrder := "{'descr': '<f4', 'fortran_order': False, 'shape': (256, 256, 256, 3)}\n"
	raw := fileSet{"v.raw": append(rawHeader(binary.LittleEndian, dims), data...)}.write(b, "v.raw")[0]
	npyHeader := "\x93NUMPY\x01\x00" + string([]byte{byte(len(cOrder)), 0}) + cOrder
	npy := fileSet{"v.npy": after(npyHeader, data)}.write(b, "v.npy")[0]
	whole, brick := flow.Box{Max: dims}, flow.Box{Min: [3]int{0, 64, 64}, Max: [3]int{256, 97, 97}}
	for _, c := range []struct {
		name, path, layout string
		box                flow.Box
	}{
		{"raw", raw, "", whole}, {"raw-brick", raw, "", brick}, {"planar", raw, "planar", whole},
		{"npy", npy, "", whole}, {"npy-brick", npy, "", brick},
	} {
		b.Run(c.name, func(b *testing.B) {
			volume, nodes := openVolume(b, reader.Options{Layout: c.layout}, c.path), make([]flow.Node, c.box.Len())
			b.SetBytes(int64(12 * len(nodes)))
			b.ReportAllocs()
			for b.Loop() {
				must(b, volume.ReadVectors(b.Context(), 0, c.box, nodes))
			}
		})
	}
}
