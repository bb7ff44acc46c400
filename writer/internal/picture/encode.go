package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"image"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// This file writes PNG. Package image/png compresses on one thread, which would take longer than all the drawing.

const (
	stripBytes  = 1 << 19 // about what one thread compresses at a time
	compression = 3
)

// A packedStrip is some rows as deflate blocks that end on a whole byte, so that strips can be joined.
type packedStrip struct {
	blocks   bytes.Buffer
	length   int // before compression
	checksum uint32
}

// encode writes an opaque image. The bytes do not depend on the number of threads.
func encode(ctx context.Context, w io.Writer, img *image.RGBA) error {
	size := img.Rect.Size()
	rows := 1 + stripBytes/(3*size.X)
	strips := make([]packedStrip, (size.Y+rows-1)/rows)
	packers := sync.Pool{New: func() any { return &packer{} }}
	err := parallel.For(ctx, 0, size.Y, rows, func(top, bottom int) error {
		p, _ := packers.Get().(*packer)
		defer packers.Put(p)
		return p.pack(&strips[top/rows], img, top, bottom)
	})
	if err != nil {
		return err
	}
	const depth, trueColor, zlibHeader = 8, 2, "\x78\x5e"
	be, checksum := binary.BigEndian, adler32.Checksum(nil)
	header := append(be.AppendUint32(be.AppendUint32(nil, uint32(size.X)), uint32(size.Y)), depth, trueColor, 0, 0, 0)
	file := appendChunk(appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", header), "IDAT", []byte(zlibHeader))
	for i := range strips {
		file, checksum = appendChunk(file, "IDAT", strips[i].blocks.Bytes()), strips[i].after(checksum)
	}
	file = appendChunk(appendChunk(file, "IDAT", be.AppendUint32(nil, checksum)), "IEND", nil)
	if _, err := w.Write(file); err != nil {
		return fmt.Errorf("writing the picture: %w", err)
	}
	return nil
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// after returns the Adler-32 checksum up to the end of the strip, from that of all before it.
func (s *packedStrip) after(before uint32) uint32 {
	const modulus = 65521
	added := uint64(before&0xffff) + modulus - 1 // to the strip's first sum, which began at 1
	low := (uint64(s.checksum&0xffff) + added) % modulus
	high := (uint64(before>>16) + uint64(s.checksum>>16) + added*uint64(s.length)) % modulus
	return uint32(high<<16 | low)
}

// A packer has the buffers of one thread.
type packer struct {
	filtered []byte
	deflater *flate.Writer
}

func (p *packer) pack(s *packedStrip, img *image.RGBA, top, bottom int) (err error) {
	const minusLeft = 1 // the filter that PNG calls Sub
	p.filtered = p.filtered[:0]
	for y := top; y < bottom; y++ {
		p.filtered = append(p.filtered, minusLeft)
		var r, g, b uint8
		for row := img.Pix[y*img.Stride:][:4*img.Rect.Dx()]; len(row) >= 4; row = row[4:] {
			p.filtered = append(p.filtered, row[0]-r, row[1]-g, row[2]-b)
			r, g, b = row[0], row[1], row[2]
		}
	}
	s.length, s.checksum = len(p.filtered), adler32.Checksum(p.filtered)
	if p.deflater == nil {
		if p.deflater, err = flate.NewWriter(nil, compression); err != nil {
			return err
		}
	}
	p.deflater.Reset(&s.blocks)
	if _, err := p.deflater.Write(p.filtered); err != nil {
		return err
	}
	if bottom == img.Rect.Dy() {
		return p.deflater.Close()
	}
	return p.deflater.Flush()
}
