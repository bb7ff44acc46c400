package dataset

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/flowtrace/flowtrace/flow"
)

const untouched = -12345

func randomBox(rng *rand.Rand, within [3]int) (box flow.Box) {
	for a, n := range within {
		if box.Max[a] = n; rng.IntN(2) == 0 {
			box.Min[a] = rng.IntN(n)
			box.Max[a] = box.Min[a] + 1 + rng.IntN(n-box.Min[a])
		}
	}
	return box
}

// plainRead is what reading a layout means, one value at a time.
func plainRead(l Layout, data []byte, dst Target) {
	dims := l.Box.Dims()
	sizes := [4]int{dims[X], dims[Y], dims[Z], l.Components}
	for n := range len(data) / l.Element.Kind.Size() {
		var at [4]int
		rest := n
		for _, d := range l.Order {
			at[d], rest = rest%sizes[d], rest/sizes[d]
		}
		i, j, k := l.Box.Min[X]+at[X], l.Box.Min[Y]+at[Y], l.Box.Min[Z]+at[Z]
		if (flow.Box{Min: [3]int{i, j, k}, Max: [3]int{i + 1, j + 1, k + 1}}).In(dst.Box) {
			value := l.Element.Value(data[n*l.Element.Kind.Size():])
			dst.Values[dst.Box.Index(i, j, k)*dst.Stride+at[Component]] = float32(value)
		}
	}
}

func TestLayoutsAgreeWithPlainReading(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		grid := [][3]int{{7, 5, 6}, {60, 50, 40}, {1500, 9, 5}, {5, 9, 1500}, {2, 40000, 2}}[rng.IntN(5)]
		l := Layout{
			Element{Kind(rng.IntN(int(Uint64) + 1)), rng.IntN(2) == 0},
			randomBox(rng, grid), 1 + rng.IntN(3), Order(rng.Perm(4)),
		}
		size, _ := l.Bytes()
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
		box := randomBox(rng, grid)
		fresh := func() Target {
			return Target{Box: box, Values: slices.Repeat([]float32{untouched}, 4*box.Len()), Stride: 4}
		}
		want, random, streamed := fresh(), fresh(), fresh()
		plainRead(l, data, want)
		stream := bytes.NewReader(append(data, 0))
		if err := l.ReadAt(t.Context(), bytes.NewReader(append([]byte{0}, data...)), 1, random); err != nil {
			t.Fatal(err)
		}
		if err := l.ReadStream(t.Context(), stream, streamed); err != nil || stream.Len() != 1 {
			t.Fatalf("%+v: the stream ends with %v and %d bytes left", l, err, stream.Len())
		}
		same := func(a, b float32) bool { return a == b || math.IsNaN(float64(a)) && math.IsNaN(float64(b)) }
		if !slices.EqualFunc(random.Values, want.Values, same) ||
			!slices.EqualFunc(streamed.Values, want.Values, same) {
			t.Fatalf("%+v is misread in the box %v", l, box)
		}
	}
}

type countingReader struct{ bytes chan int }

func (c countingReader) ReadAt(p []byte, _ int64) (int, error) {
	c.bytes <- len(p) + <-c.bytes
	return len(p), nil
}

func TestABrickReadsOnlyItself(t *testing.T) {
	brick := flow.Box{Min: [3]int{1000, 2000, 3000}, Max: [3]int{1257, 2033, 3033}}
	for _, order := range []Order{Interleaved, Planar, {Component, Z, Y, X}} {
		r := countingReader{make(chan int, 1)}
		r.bytes <- 0
		l := Layout{Box: flow.Box{Max: [3]int{4096, 4096, 4096}}, Components: 3, Order: order}
		err := l.ReadAt(t.Context(), r, 0, IntoNodes(brick, make([]flow.Node, brick.Len()), 0))
		if got := <-r.bytes; err != nil || got != 12*brick.Len() {
			t.Errorf("order %v: read %d bytes for %d nodes: %v", order, got, brick.Len(), err)
		}
	}
}

func TestElementValues(t *testing.T) {
	for half, want := range map[uint16]float64{
		0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 0x0001: 0x1p-24, 0x0400: 0x1p-14, 0xfc00: math.Inf(-1),
	} {
		if got := (Element{Float16, true}).Value(binary.BigEndian.AppendUint16(nil, half)); got != want {
			t.Errorf("float16 %#x: got %v, want %v", half, got, want)
		}
	}
	signed := (Element{Kind: Int16}).Value([]byte{0xfe, 0xff})
	unsigned := (Element{Kind: Uint16}).Value([]byte{0xfe, 0xff})
	if signed != -2 || unsigned != 65534 {
		t.Errorf("got %v and %v", signed, unsigned)
	}
}

func TestNumbersInText(t *testing.T) {
	text := NewNumbers(iotest.OneByteReader(strings.NewReader(" 1.5,-2e3\r\n\n-nan\tinf\n1x")), "f", 10)
	var got []string
	for range 6 {
		value, err := text.Float()
		got = append(got, fmt.Sprint(value, err))
	}
	want := []string{
		"1.5 <nil>", "-2000 <nil>", "NaN <nil>", "+Inf <nil>", `0 f:13: "1x" is not a number`,
		"0 f:13: the data is cut short: unexpected EOF",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAxisIsUniformOnlyWithinRounding(t *testing.T) {
	var tenths, far []float64
	for i := range 100 {
		tenths, far = append(tenths, float64(float32(50-0.1*float64(i)))), append(far, 5e6+float64(i)+float64(i%2)/2)
	}
	if axis := AxisOf(tenths, Float32); axis.Coords != nil || math.Abs(axis.Spacing+0.1) > 1e-7 {
		t.Errorf("rounded tenths give %+v", axis)
	}
	if AxisOf(tenths, Float64).Coords == nil || AxisOf(far, Float32).Coords == nil {
		t.Error("an uneven axis was made uniform")
	}
	cells := CellAxis(AxisOf([]float64{4, 3, 0}, Float64))
	if bounds := cells.Bounds(); cells.At(0) != 3.5 || cells.At(1) != 1.5 || bounds.Lo != 0 || bounds.Hi != 4 {
		t.Errorf("the cells are %+v", cells)
	}
}
