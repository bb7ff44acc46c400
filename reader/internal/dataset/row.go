package dataset

import "github.com/flowtrace/flowtrace/internal/system/hostmem"

// A row is some nodes along x: component c of node i moves from src[i*nodeStep + c*componentStep] to dst[i*stride + c].
type row struct {
	nodes, components       int
	nodeStep, componentStep int
	stride                  int
}

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32
}

// rowMover returns a function that moves the row that starts at element from of buffer to dst.Values[to:].
func rowMover(kind Kind, buffer []byte, dst Target, r row) func(to, from int) {
	switch kind {
	case Float32:
		return mover[float32](buffer, dst, r)
	case Float64:
		src := hostmem.View[float64](buffer)
		return func(to, from int) { narrowRow(dst.Values[to:], src[from:], r, dst.Loss) }
	case Float16:
		src := hostmem.View[uint16](buffer)
		return func(to, from int) { widenRow(dst.Values[to:], src[from:], r) }
	case Int8:
		return mover[int8](buffer, dst, r)
	case Uint8:
		return mover[uint8](buffer, dst, r)
	case Int16:
		return mover[int16](buffer, dst, r)
	case Uint16:
		return mover[uint16](buffer, dst, r)
	case Int32:
		return mover[int32](buffer, dst, r)
	case Uint32:
		return mover[uint32](buffer, dst, r)
	case Int64:
		return mover[int64](buffer, dst, r)
	default:
		return mover[uint64](buffer, dst, r)
	}
}

func mover[T number](buffer []byte, dst Target, r row) func(to, from int) {
	src := hostmem.View[T](buffer)
	if r.components == 3 && r.componentStep == 1 {
		return func(to, from int) { moveTriples(dst.Values[to:], src[from:], r) }
	}
	return func(to, from int) { moveRow(dst.Values[to:], src[from:], r) }
}

func moveTriples[T number](dst []float32, src []T, r row) {
	to, from := 0, 0
	for range r.nodes {
		d, s := dst[to:to+3:to+3], src[from:from+3:from+3]
		d[0], d[1], d[2] = float32(s[0]), float32(s[1]), float32(s[2])
		to, from = to+r.stride, from+r.nodeStep
	}
}

func moveRow[T number](dst []float32, src []T, r row) {
	for c := range r.components {
		to, from := c, c*r.componentStep
		for range r.nodes {
			dst[to] = float32(src[from])
			to, from = to+r.stride, from+r.nodeStep
		}
	}
}

func narrowRow(dst []float32, src []float64, r row, loss *Loss) {
	for c := range r.components {
		to, from := c, c*r.componentStep
		for range r.nodes {
			value := src[from]
			narrow := float32(value)
			if dst[to] = narrow; outOfRange(narrow) && value != 0 {
				loss.note(value)
			}
			to, from = to+r.stride, from+r.nodeStep
		}
	}
}

func widenRow(dst []float32, src []uint16, r row) {
	for c := range r.components {
		for i := range r.nodes {
			dst[i*r.stride+c] = widenHalf(src[i*r.nodeStep+c*r.componentStep])
		}
	}
}
