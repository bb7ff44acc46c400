package card

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// mostDimensions and box have twins in kernels/gather.cu.
const mostDimensions = 8

type box struct {
	first           uint64
	dimensions      int
	counts, strides [mostDimensions]int
}

// An Array is numbers in a GPU's memory that is not this package's.
type Array struct {
	strided.Array
	GPU *GPU
}

// Borrow returns an array that its owner must keep alive. It refuses one on which a kernel would fault,
// since a fault ends all use of the GPU in the process.
func (g *GPU) Borrow(array strided.Array) (*Array, error) {
	if len(array.Shape) > mostDimensions || len(array.Strides) != len(array.Shape) {
		return nil, fmt.Errorf("an array on a GPU can have up to %d dimensions, with a stride for each, "+
			"not the shape %v and the strides %v", mostDimensions, array.Shape, array.Strides)
	}
	if slices.Contains(array.Shape, 0) {
		return &Array{array, g}, nil
	}
	size := array.Type.Size()
	before, span, aligned := 0, float64(size), array.Address%uint64(size) == 0
	for d, n := range array.Shape {
		if n < 0 {
			return nil, fmt.Errorf("no array has the shape %v", array.Shape)
		}
		stride := array.Strides[d]
		before, span = before+(n-1)*max(-stride, 0), span+float64(n-1)*math.Abs(float64(stride))
		aligned = aligned && (n == 1 || stride%size == 0)
	}
	if !aligned {
		return nil, fmt.Errorf("the numbers of the type %v at %#x, with the strides %v, are not aligned; pass a copy",
			array.Type, array.Address, array.Strides)
	}
	return &Array{array, g}, g.device.Holds(cuda.Pointer(array.Address-uint64(before)), int64(min(span, 1<<53)))
}

// Read fills dst with the numbers of a box, last index fastest, as Type.OnHost.
func (a *Array) Read(ctx context.Context, start, count []int, dst []byte) error {
	return a.read(ctx, start, count, a.Type.OnHost(), dst)
}

// ReadFloat64 is Read for all the numbers, as float64.
func (a *Array) ReadFloat64(ctx context.Context, dst []float64) error {
	return a.read(ctx, make([]int, len(a.Shape)), a.Shape, strided.Float64, hostmem.Bytes(dst))
}

func (a *Array) read(ctx context.Context, start, count []int, as strided.Type, dst []byte) error {
	part, numbers, err := a.box(start, count)
	size, g := as.Size(), a.GPU
	if err == nil && numbers*size != len(dst) {
		err = fmt.Errorf("a box of %v %v does not fill %d bytes", count, as, len(dst))
	}
	if err == nil {
		err = g.device.Wait()
	}
	if err != nil {
		return err
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for from := 0; from < numbers; from += scratchBytes / size {
		if err := ctx.Err(); err != nil {
			return err
		}
		to := min(from+scratchBytes/size, numbers)
		g.gather(g.scratch, part, a.Type, as, from, to)
		if err := g.down(ctx, dst[from*size:to*size], g.scratch); err != nil {
			return err
		}
	}
	return nil
}

func (a *Array) box(start, count []int) (part box, numbers int, _ error) {
	if len(start) != len(a.Shape) || len(count) != len(a.Shape) {
		return part, 0, fmt.Errorf("an array of the shape %v has no box of %v from %v", a.Shape, count, start)
	}
	part.first, numbers = a.Address, 1
	for d, n := range slices.Backward(count) {
		if start[d] < 0 || n < 0 || n > a.Shape[d]-start[d] {
			return part, 0, fmt.Errorf("an array of the shape %v has no box of %v from %v", a.Shape, count, start)
		}
		part.first += uint64(start[d] * a.Strides[d])
		part.counts[part.dimensions], part.strides[part.dimensions] = n, a.Strides[d]
		part.dimensions, numbers = part.dimensions+1, numbers*n
	}
	return part, numbers, nil
}

// gather starts to pack the numbers of a box from one up to another, as their own type or as floats.
func (g *GPU) gather(dst cuda.Pointer, part box, stored, as strided.Type, from, to int) {
	if stored == as {
		stored = strided.None
	}
	launch(g, "gather_box", to-from, struct {
		box
		from, to, size int
		convert        strided.Type
		dst            cuda.Pointer
	}{part, from, to, as.Size(), stored, dst})
}

func word(flag bool) int {
	if flag {
		return 1
	}
	return 0
}
