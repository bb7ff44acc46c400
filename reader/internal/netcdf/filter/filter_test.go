package filter

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

func decode(ctx context.Context, stored []byte, pipeline []ID, size int) ([]byte, error) {
	var d Decoder
	input, err := d.Input(len(stored))
	if err != nil {
		return nil, err
	}
	copy(input, stored)
	return d.Decode(ctx, pipeline, 0, 2, size)
}

// examples holds "abababab" as each filter stores it.
func examples() map[ID][]byte {
	var deflated bytes.Buffer
	writer := zlib.NewWriter(&deflated)
	_, _ = writer.Write([]byte("abababab"))
	_ = writer.Close()
	return map[ID][]byte{
		Deflate:    deflated.Bytes(),
		Zstandard:  zstd.EncodeTo(nil, []byte("abababab")),
		Shuffle:    []byte("aaaabbbb"),
		LZF:        {1, 'a', 'b', 4 << 5, 1},
		Fletcher32: []byte("abababab\x89\x85\xd7\xcd"), // 4 and 10 times 0x6162, modulo 0xffff
	}
}

func TestOnlyTheDeclaredSizeIsAccepted(t *testing.T) {
	for id, stored := range examples() {
		if got, err := decode(t.Context(), stored, []ID{id}, 8); err != nil || string(got) != "abababab" {
			t.Errorf("filter %d: got %q, %v", id, got, err)
		}
		for _, size := range []int{6, 10} {
			if _, err := decode(t.Context(), stored, []ID{id}, size); err == nil {
				t.Errorf("filter %d: 8 bytes pass for %d", id, size)
			}
		}
		for cut := range stored {
			if _, err := decode(t.Context(), stored[:cut], []ID{id}, 8); err == nil {
				t.Errorf("filter %d: the first %d bytes pass for all", id, cut)
			}
		}
	}
}

func TestChecksumsAreVerified(t *testing.T) {
	for _, id := range []ID{Deflate, Fletcher32} {
		stored := examples()[id]
		stored[len(stored)-1]++
		if _, err := decode(t.Context(), stored, []ID{id}, 8); err == nil {
			t.Errorf("filter %d accepts a wrong sum", id)
		}
	}
}

func TestCancellationEndsAChunk(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, id := range []ID{Deflate, Zstandard, Shuffle, LZF} {
		if _, err := decode(ctx, examples()[id], []ID{id}, 8); !errors.Is(err, context.Canceled) {
			t.Errorf("filter %d: got %v", id, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	own := []ID{Shuffle, LZF, Fletcher32, Deflate}
	for i, id := range own {
		f.Add(examples()[id], []byte{byte(i)}, uint8(8))
	}
	f.Fuzz(func(t *testing.T, stored, choices []byte, size uint8) {
		var pipeline []ID
		for _, choice := range choices[:min(len(choices), 4)] {
			pipeline = append(pipeline, own[int(choice)%len(own)])
		}
		got, err := decode(t.Context(), slices.Clone(stored), pipeline, int(size))
		if err == nil && len(got) != int(size) {
			t.Errorf("got %d bytes, want %d", len(got), size)
		}
	})
}
