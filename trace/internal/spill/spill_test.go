package spill_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/trace/internal/spill"
)

const lines, pointsPerLine, pointBytes = 40, 30, 12

func placeOf(store []byte, piece spill.Piece) []byte {
	return store[(piece.Line*pointsPerLine+piece.Offset)*pointBytes:][:piece.Count*pointBytes]
}

// addRounds adds pieces that overlap, some of them empty, and returns all points as the latest pieces have them.
func addRounds(t *testing.T, s *spill.Spill, random *rand.Rand) []byte {
	t.Helper()
	want := make([]byte, lines*pointsPerLine*pointBytes)
	for range 20 {
		for line := random.Int64N(lines); line < lines; line += random.Int64N(5) {
			piece := spill.Piece{
				Line: line, Offset: random.Int64N(pointsPerLine / 2), Count: random.Int64N(pointsPerLine / 2),
			}
			points := placeOf(want, piece)
			for i := range points {
				points[i] = byte(random.Uint32())
			}
			if err := s.Add(piece, points); err != nil {
				t.Fatal(err)
			}
		}
	}
	return want
}

func TestPiecesComeBackByLineAndLaterOnesCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, memory := range []int64{0, 1, 1001, 1 << 20} {
		folder := t.TempDir()
		s, err := spill.New(folder, memory, pointBytes)
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			want := addRounds(t, s, random)
			got := make([]byte, len(want))
			for end := int64(8); end <= lines; end += 8 {
				err := s.Collect(t.Context(), end, func(piece spill.Piece) []byte {
					if piece.Line < end-8 || piece.Line >= end {
						t.Errorf("line %d is collected with those before %d", piece.Line, end)
					}
					return placeOf(got, piece)
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			s.Reset()
			if left, _ := os.ReadDir(folder); !bytes.Equal(got, want) || len(left) > 0 {
				t.Errorf("with %d bytes of memory the points differ, or the files %v are left", memory, left)
			}
		}
	}
}

func TestTheFolderIsNeededOnlyPastTheMemory(t *testing.T) {
	s, _ := spill.New(filepath.Join(t.TempDir(), "absent"), 50, pointBytes)
	defer s.Reset()
	if err := s.Add(spill.Piece{Count: 1}, make([]byte, pointBytes)); err != nil {
		t.Error(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Collect(ctx, 1, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Collect gives %v", err)
	}
	if err := s.Add(spill.Piece{Count: 1}, make([]byte, pointBytes)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the second piece gives %v", err)
	}
}

func TestASpillGrowsToItsMemoryBeforeItNeedsAFile(t *testing.T) {
	const points = 1 << 14
	s, err := spill.New(filepath.Join(t.TempDir(), "absent"), 1<<20, pointBytes)
	if err != nil {
		t.Fatal(err)
	}
	var want, got [5][points * pointBytes]byte
	for line := range want {
		_, _ = rand.NewChaCha8([32]byte{byte(line)}).Read(want[line][:])
		if err := s.Add(spill.Piece{Line: int64(line), Count: points}, want[line][:]); err != nil {
			t.Fatal(err)
		}
	}
	err = s.Collect(t.Context(), 5, func(piece spill.Piece) []byte { return got[piece.Line][:] })
	if err != nil || got != want {
		t.Errorf("the points differ; error: %v", err)
	}
}
