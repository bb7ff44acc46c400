package hostmem

import (
	"math"
	"strings"
	"testing"
)

func TestMake(t *testing.T) {
	for _, n := range []int64{0, 3, 1 << 21} {
		if values, err := Make[float32](n); err != nil || int64(len(values)) != n {
			t.Errorf("Make(%d) gave %d values and %v", n, len(values), err)
		}
	}
	for _, n := range []int64{-1, 1 << 50, 1 << 61, math.MaxInt64} {
		if _, err := Make[[4]float32](n); err == nil || !strings.Contains(err.Error(), "of memory are needed") {
			t.Errorf("Make(%d): %v", n, err)
		}
	}
}

func TestViewsShareMemory(t *testing.T) {
	values := []float32{1, 2, 3}
	memory := Bytes(values)
	words := View[uint32](memory[:11])
	if len(memory) != 12 || len(words) != 2 {
		t.Fatalf("got %d bytes and %d words", len(memory), len(words))
	}
	if words[1] = math.Float32bits(7); values[1] != 7 {
		t.Errorf("the values are %v", values)
	}
	if len(Bytes[int](nil)) != 0 || View[uint64](memory[:7]) != nil {
		t.Error("something came of nothing")
	}
}

func TestSize(t *testing.T) {
	for bytes, want := range map[float64]string{
		0: "0 B", 999: "999 B", 1536: "1.5 kB", 999.7 * 1024: "0.976 MB",
		512 << 20: "512 MB", 3 << 40: "3 TB", 1 << 62: "4.1e+03 PB",
	} {
		if got := Size(bytes); got != want {
			t.Errorf("Size(%v) = %q, want %q", bytes, got, want)
		}
	}
}
