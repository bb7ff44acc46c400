package engine

import "github.com/flowtrace/flowtrace/internal/step"

// A Piece is some of a batch's lines after tracing, of which the First has this number.
type Piece struct {
	First int
	Lines []step.Line
	// Payloads has those of Lines, if the job has any.
	Payloads []step.Payload
	// For a batch with a Row, an engine may give Wholes in place of both.
	Wholes step.Wholes
}

// Len returns the number of lines.
func (p *Piece) Len() int { return max(len(p.Lines), len(p.Wholes.Ends)) }

// WholesOf returns those of the piece's seeds from one up to another. The batch has these seeds.
// Unless the engine has made them, they are made here.
func (p *Piece) WholesOf(job *step.Job, seeds *step.Seeds, row *step.Row, from, to int) step.Wholes {
	words := int(row.Words)
	if p.Lines == nil {
		rows := step.Tape{Words: p.Wholes.Rows.Words[from*words : to*words], Stride: int64(words)}
		return step.Wholes{Ends: p.Wholes.Ends[2*from : 2*to], Rows: rows}
	}
	rows := step.Tape{Words: make([]uint32, words*(to-from)), Stride: int64(words)}
	made := step.Wholes{Ends: make([]step.End, 2*(to-from)), Rows: rows}
	for seed := from; seed < to; seed++ {
		job.PutWhole(&made, int64(seed-from), row, seeds.Point(p.First/2+seed), p.half(2*seed), p.half(2*seed+1))
	}
	return made
}

// noPayload is only read.
var noPayload step.Payload

func (p *Piece) half(i int) step.Half {
	if len(p.Payloads) == 0 {
		return step.Half{Line: &p.Lines[i], Payload: &noPayload}
	}
	return step.Half{Line: &p.Lines[i], Payload: &p.Payloads[i]}
}

// pieceLines bounds the lines that go to the caller at once, and with that the caller's buffers.
const pieceLines = 1 << 16

// Pieces passes lines to ends as Engine.Trace does.
func Pieces(lines []step.Line, payloads []step.Payload, ends EndsFunc) error {
	for first := 0; first < len(lines); first += pieceLines {
		end := min(first+pieceLines, len(lines))
		own := payloads[min(first, len(payloads)):min(end, len(payloads))]
		if err := ends(Piece{First: first, Lines: lines[first:end], Payloads: own}); err != nil {
			return err
		}
	}
	return nil
}
