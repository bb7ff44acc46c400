package vtk

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const (
	cacheBytes     = 32 << 20
	slotsPerThread = 16 // twice the usual blocks in one read
	// largeBlock is the size from which a small box is not worth reading by itself. VTK's blocks have 32 kB.
	largeBlock = 1 << 20
)

// A codec is one kind of compression.
type codec struct {
	name     string
	maxRatio int64
	// expand fills plain exactly, or fails.
	expand func(ctx context.Context, plain, packed []byte) error
}

var codecs = map[string]*codec{
	"vtkZLibDataCompressor": {"zlib", dataset.DeflateRatio, inflate},
	"vtkLZ4DataCompressor":  {"lz4", 255, expandLZ4},
}

var inflaters sync.Pool

func inflate(ctx context.Context, plain, packed []byte) (err error) {
	inflater, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		err = inflater.(zlib.Resetter).Reset(bytes.NewReader(packed), nil)
	} else {
		inflater, err = zlib.NewReader(bytes.NewReader(packed))
	}
	if err != nil {
		return err
	}
	defer inflaters.Put(inflater)
	for part := range slices.Chunk(plain, largeBlock) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := io.ReadFull(inflater, part); err != nil {
			return err
		}
	}
	return dataset.ExpectEnd(inflater)
}

func expandLZ4(_ context.Context, plain, packed []byte) error {
	n, err := lz4.UncompressBlock(packed, plain[:len(plain):len(plain)])
	if err == nil && n != len(plain) {
		return fmt.Errorf("it has %d bytes, not %d", n, len(plain))
	}
	return err
}

// blocks is an io.ReaderAt of data that is compressed block by block. A block that a read needs
// only in part waits in a cache for the read next to it.
type blocks struct {
	ctx             context.Context
	packed          stream
	codec           *codec
	starts          []int64 // of each block in packed, and the end of the last
	blockSize, size int64
	cache           []slot // block i goes into slot i % len(cache)
}

type slot struct {
	sync.Mutex
	plain  []byte
	block  int
	filled bool
}

func newBlocks(ctx context.Context, packed stream, c *codec, blockSize, size int64) *blocks {
	// With one slot, reads on both sides of a block's end would take turns to expand their blocks again.
	slots := max(2, min(int64(slotsPerThread*parallel.Threads(0)), cacheBytes/blockSize))
	return &blocks{ctx: ctx, packed: packed, codec: c, blockSize: blockSize, size: size, cache: make([]slot, slots)}
}

func (b *blocks) plainSize(block int) int64 {
	return min(b.blockSize, b.size-int64(block)*b.blockSize)
}

// ReadAt fills all of data, or fails.
func (b *blocks) ReadAt(data []byte, at int64) (done int, err error) {
	if at+int64(len(data)) > b.size {
		return 0, io.EOF
	}
	for done < len(data) {
		block, within := int(at/b.blockSize), at%b.blockSize
		part := data[done:][:min(int64(len(data)-done), b.plainSize(block)-within)]
		if int64(len(part)) == b.plainSize(block) {
			err = b.expand(part, block)
		} else {
			err = b.copyCached(part, block, within)
		}
		if err != nil {
			return done, err
		}
		done, at = done+len(part), at+int64(len(part))
	}
	return done, nil
}

func (b *blocks) copyCached(part []byte, block int, within int64) (err error) {
	s := &b.cache[block%len(b.cache)]
	s.Lock()
	defer s.Unlock()
	if s.plain == nil {
		if s.plain, err = hostmem.Make[byte](b.blockSize); err != nil {
			return err
		}
	}
	if !s.filled || s.block != block {
		err = b.expand(s.plain[:b.plainSize(block)], block)
		s.block, s.filled = block, err == nil
	}
	copy(part, s.plain[within:])
	return err
}

func (b *blocks) expand(plain []byte, block int) error {
	packed := borrow(b.starts[block+1] - b.starts[block])
	defer scratch.Put(packed)
	if _, err := b.packed.ReadAt(*packed, b.starts[block]); err != nil {
		return err
	}
	if err := b.codec.expand(b.ctx, plain, *packed); err != nil {
		if b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		return b.packed.damage(b.starts[block], "%s block %d is damaged: %w", b.codec.name, block, err)
	}
	return nil
}
