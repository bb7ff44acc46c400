package viewer

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/klauspost/compress/gzip"
)

// columns is a gzip stream of columns of integers. A column is its length, the number of times that
// differences were taken (which makes smooth data small), and its values, all as signed varints.
type columns struct {
	ctx    context.Context
	packed bytes.Buffer
	zipper *gzip.Writer
	buffer []byte
	err    error
}

func newColumns(ctx context.Context) *columns {
	c := &columns{ctx: ctx}
	c.zipper = gzip.NewWriter(&c.packed)
	return c
}

// add appends a column of values that JavaScript's numbers can hold. Differences are taken at most twice.
func (c *columns) add(count, differences int, value func(int) int64) {
	if c.err == nil {
		c.err = c.ctx.Err()
	}
	if c.err != nil {
		return
	}
	c.buffer = binary.AppendVarint(binary.AppendVarint(c.buffer[:0], int64(count)), int64(differences))
	var previous [2]int64
	for i := range count {
		x := value(i)
		for d := range differences {
			x, previous[d] = x-previous[d], x
		}
		c.buffer = binary.AppendVarint(c.buffer, x)
	}
	_, c.err = c.zipper.Write(c.buffer)
}

func (c *columns) finish() ([]byte, error) {
	if c.err == nil {
		c.err = c.zipper.Close()
	}
	return c.packed.Bytes(), c.err
}
