package card_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

func counting[T uint8 | uint16 | uint32 | uint64](n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(i)
	}
	return values
}

func read[T any](t *testing.T, c *testcard.Card, array strided.Array, start, count []int) []T {
	t.Helper()
	borrowed, err := c.Borrow(array)
	if err != nil {
		t.Fatal(err)
	}
	numbers := 1
	for _, n := range count {
		numbers *= n
	}
	got, meter := make([]T, numbers), card.Meter{Up: new(atomic.Int64), Down: new(atomic.Int64)}
	if err := borrowed.Read(meter.In(t.Context()), start, count, hostmem.Bytes(got)); err != nil {
		t.Fatal(err)
	}
	if down := meter.Down.Load(); down != int64(len(hostmem.Bytes(got))) {
		t.Errorf("%d bytes were counted for %d %v", down, numbers, array.Type)
	}
	return got
}

// The view is a[::-1, :, ::2].T of a 3×4×6 array, with a dimension added that repeats it.
func wantBoxOfView[T uint8 | uint16 | uint32 | uint64](t *testing.T, c *testcard.Card, of strided.Type) {
	size := of.Size()
	view := strided.Array{
		Address: testcard.Put(c, counting[T](72)) + uint64(48*size), Type: of,
		Shape: []int{3, 4, 3, 2}, Strides: []int{2 * size, 6 * size, -24 * size, 0},
	}
	got := read[T](t, c, view, []int{1, 3, 1, 0}, []int{2, 1, 2, 2})
	if want := []T{44, 44, 20, 20, 46, 46, 22, 22}; !slices.Equal(got, want) {
		t.Errorf("%v: got %v, want %v", of, got, want)
	}
}

func TestBoxesComeDownWhateverTheStrides(t *testing.T) {
	c := testcard.Open(t)
	wantBoxOfView[uint8](t, c, strided.Int8)
	wantBoxOfView[uint16](t, c, strided.Float16)
	wantBoxOfView[uint32](t, c, strided.Float32)
	wantBoxOfView[uint64](t, c, strided.Int64)
}

func TestBFloat16ComesDownAsFloat32(t *testing.T) {
	c := testcard.Open(t)
	array := strided.Array{
		Address: testcard.Put(c, []uint16{0x3fc0, 0xc000}), Type: strided.BFloat16, Shape: []int{2}, Strides: []int{2},
	}
	if got := read[float32](t, c, array, []int{0}, []int{2}); !slices.Equal(got, []float32{1.5, -2}) {
		t.Errorf("got %v", got)
	}
}

func TestALargeBoxComesDownInPieces(t *testing.T) {
	c, want := testcard.Open(t), counting[uint64](5<<20)
	array := strided.Array{
		Address: testcard.Put(c, want), Type: strided.Uint64, Shape: []int{len(want)}, Strides: []int{8},
	}
	if !slices.Equal(read[uint64](t, c, array, []int{0}, array.Shape), want) {
		t.Error("the numbers differ")
	}
}

func TestArraysOnWhichAKernelWouldFaultAreRefused(t *testing.T) {
	c := testcard.Open(t)
	address := testcard.Put(c, make([]float32, 1000))
	for name, array := range map[string]strided.Array{
		"no address":       {Shape: []int{2}, Strides: []int{4}},
		"past the end":     {Address: address, Shape: []int{2}, Strides: []int{1 << 40}},
		"before the start": {Address: address, Shape: []int{2}, Strides: []int{-1 << 40}},
		"overflowing":      {Address: address, Shape: []int{1<<32 + 1}, Strides: []int{1 << 32}},
		"odd address":      {Address: address + 2, Shape: []int{2}, Strides: []int{4}},
		"odd stride":       {Address: address, Shape: []int{2}, Strides: []int{6}},
		"negative length":  {Address: address, Shape: []int{-1}, Strides: []int{4}},
		"too few strides":  {Address: address, Shape: []int{2}},
		"nine dimensions":  {Address: address, Shape: slices.Repeat([]int{1}, 9), Strides: make([]int, 9)},
	} {
		array.Type = strided.Float32
		if _, err := c.Borrow(array); err == nil {
			t.Errorf("%s: it was accepted", name)
		}
	}
	array, err := c.Borrow(strided.Array{Address: address, Type: strided.Uint8, Shape: []int{4}, Strides: []int{1}})
	if err != nil {
		t.Fatal(err)
	}
	if err := array.Read(t.Context(), []int{2}, []int{3}, make([]byte, 3)); err == nil ||
		!strings.Contains(err.Error(), "no box") {
		t.Errorf("a box past the end gave %v", err)
	}
}

func TestReadsWaitForTheWorkOfOthers(t *testing.T) {
	gpu := emulated.For(t)
	c := testcard.Emulating(t, gpu)
	array := strided.Array{Address: testcard.Put(c, []uint8{7}), Type: strided.Uint8}
	var operations []string
	gpu.Fault = func(operation string) error {
		operations = append(operations, operation)
		return nil
	}
	if got := read[uint8](t, c, array, nil, nil); got[0] != 7 || operations[0] != "wait" {
		t.Errorf("got %v by %q", got, operations)
	}
}
