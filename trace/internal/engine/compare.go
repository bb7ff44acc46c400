package engine

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// comparePiece compares those of a piece's lines that have these numbers.
func comparePiece(job *step.Job, batch Batch, piece *Piece, numbers []int, wanted []traced) (err error) {
	for i := 0; i < len(numbers) && err == nil; i++ {
		if got := piece.traced(numbers[i] - piece.First); !wanted[i].outrun(got.Steps) {
			err = compareLines(job, batch, numbers[i], &got, &wanted[i])
		}
	}
	return err
}

// compareWholes is comparePiece for wholes. A row is compared where both its halves were checked to their ends.
func compareWholes(job *step.Job, batch Batch, piece *Piece, numbers []int, wanted []traced) error {
	for i := 0; i < len(numbers); i += 2 {
		seed, halves, complete := (numbers[i]-piece.First)/2, Piece{First: numbers[i]}, true
		got := piece.WholesOf(job, batch.Seeds, batch.Row, seed, seed+1)
		for half, end := range got.Ends {
			want := &wanted[i+half]
			halves.Lines, halves.Payloads = append(halves.Lines, want.Line), append(halves.Payloads, want.payload)
			if want.outrun(end.Steps) {
				complete = false
			} else if !bytes.Equal(hostmem.Bytes([]step.End{end}), hostmem.Bytes([]step.End{want.End()})) {
				return mismatch(job, batch, numbers[i], &want.Line, min(end.Steps, want.Steps), end, want.End())
			}
		}
		want, last := halves.WholesOf(job, batch.Seeds, batch.Row, 0, 1), &halves.Lines[1]
		if complete && !slices.Equal(got.Rows.Words, want.Rows.Words) {
			spell := func(row []uint32) string { return fmt.Sprintf("the ends and values %08x", row) }
			return mismatch(job, batch, numbers[i], last, last.Steps, spell(got.Rows.Words), spell(want.Rows.Words))
		}
	}
	return nil
}

func compareLines(job *step.Job, batch Batch, number int, got, want *traced) error {
	steps := min(got.Steps, want.Steps)
	switch {
	case !bytes.Equal(hostmem.Bytes([]step.Line{got.Line}), hostmem.Bytes([]step.Line{want.Line})):
		return mismatch(job, batch, number, &want.Line, steps, describe(job, &got.Line), describe(job, &want.Line))
	case got.payload != want.payload && fmt.Sprint(got.payload) != fmt.Sprint(want.payload): // all NaNs are alike
		return mismatch(job, batch, number, &want.Line, steps, got.payload, want.payload)
	}
	return nil
}

func describe(job *step.Job, line *step.Line) string {
	state := &line.State
	return fmt.Sprintf("%v after %d steps (t %v, %v)", job.World(state), line.Steps, state.T, state.Stop)
}

func mismatch(job *step.Job, batch Batch, number int, line *step.Line, steps int32, got, want any) *Mismatch {
	seeds, seed := seedOf(job, batch, number)
	return &Mismatch{
		Seeds: seeds, Seed: seed, Step: int(steps) * int(line.Sign()),
		Detail: fmt.Sprintf("the back end has %v, and plain Go has %v", got, want),
	}
}
