package slab

import (
	"context"
	"io"
	"iter"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// An Order lists the axes from the fastest to the slowest.
type Order [3]int

// The orders.
var (
	XFastest = Order{0, 1, 2}
	ZFastest = Order{2, 1, 0} // that of a[i, j, k] in C
)

// maxNodes is the most nodes that are read at a time: 32 MB. Tests lower it.
var maxNodes = 1 << 21

// WriteVectors writes u, v and w for each node of one snapshot.
func WriteVectors(ctx context.Context, w io.Writer, threads int, src flow.Source, snapshot int, order Order) error {
	return writeNodes(ctx, w, threads, src, snapshot, order, 0, 3)
}

// WriteComponent writes only the component along one axis.
func WriteComponent(
	ctx context.Context, w io.Writer, threads int, src flow.Source, snapshot int, order Order, axis int,
) error {
	return writeNodes(ctx, w, threads, src, snapshot, order, axis, 1)
}

// writeNodes writes so many components of each node, from the first that is named.
func writeNodes(
	ctx context.Context, w io.Writer, threads int, src flow.Source, snapshot int, order Order, first, count int,
) error {
	header := src.Header()
	room := header.Grid.Box().Len()
	if !header.Sequential {
		room = min(room, maxNodes)
	}
	nodes, err := hostmem.Make[flow.Node](int64(room))
	if err != nil {
		return err
	}
	for box := range slabs(header.Grid.Dims(), order, room) {
		if err := src.ReadVectors(ctx, snapshot, box, nodes[:box.Len()]); err != nil {
			return err
		}
		err := stream.Write(ctx, w, threads, box.Len(), column.ChunkBytes/12, func(buf []byte, from, to int) []byte {
			buf, dst := stream.Extend[float32](buf, count*(to-from))
			for i, index := range walk(box.Dims(), order, from, to) {
				for c := range count {
					dst[count*i+c] = nodes[index][first+c]
				}
			}
			return buf
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteScalar writes values, which are given x fastest.
func WriteScalar[T column.Number](
	ctx context.Context, w io.Writer, threads int, dims [3]int, values []T, order Order,
) error {
	if order == XFastest {
		return stream.WriteBytes(ctx, w, hostmem.Bytes(values))
	}
	return WriteEach(ctx, w, threads, dims, 1, order, func(dst []T, node int) { dst[0] = values[node] })
}

// WriteEach writes width values for each node. They come from fill, which gets the node's index with x fastest.
func WriteEach[T column.Number](
	ctx context.Context, w io.Writer, threads int, dims [3]int, width int, order Order, fill func(dst []T, node int),
) error {
	chunk := max(column.ChunkBytes/(width*column.TypeOf[T]().Size), 1)
	return stream.Write(ctx, w, threads, dims[0]*dims[1]*dims[2], chunk, func(buf []byte, from, to int) []byte {
		buf, dst := stream.Extend[T](buf, width*(to-from))
		for i, index := range walk(dims, order, from, to) {
			fill(dst[width*i:][:width], index)
		}
		return buf
	})
}

// slabs yields boxes of at most room nodes that follow each other in this order: whole planes, rows, or parts of a row.
func slabs(dims [3]int, order Order, room int) iter.Seq[flow.Box] {
	var size [3]int
	for _, a := range order {
		size[a] = min(dims[a], max(room, 1))
		room /= dims[a]
	}
	return func(yield func(flow.Box) bool) {
		var box flow.Box
		fast, middle, slow := order[0], order[1], order[2]
		for box.Min[slow] = 0; box.Min[slow] < dims[slow]; box.Min[slow] += size[slow] {
			for box.Min[middle] = 0; box.Min[middle] < dims[middle]; box.Min[middle] += size[middle] {
				for box.Min[fast] = 0; box.Min[fast] < dims[fast]; box.Min[fast] += size[fast] {
					for a := range dims {
						box.Max[a] = min(box.Min[a]+size[a], dims[a])
					}
					if !yield(box) {
						return
					}
				}
			}
		}
	}
}

// walk goes through a range of the nodes in this order. It yields a count from 0, and the node's index with x fastest.
func walk(dims [3]int, order Order, from, to int) iter.Seq2[int, int] {
	strides := [3]int{1, dims[0], dims[0] * dims[1]}
	length, rows, stride := dims[order[0]], dims[order[1]], strides[order[0]]
	return func(yield func(int, int) bool) {
		for n := from; n < to; {
			row, place := n/length, n%length
			index := place*stride + row%rows*strides[order[1]] + row/rows*strides[order[2]]
			for end := min(n+length-place, to); n < end; n, index = n+1, index+stride {
				if !yield(n-from, index) {
					return
				}
			}
		}
	}
}
