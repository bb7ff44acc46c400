package picture

import "github.com/flowtrace/flowtrace/writer/internal/scene"

// A squareSheet is a sheet whose sides run along the picture's, so that all rows of samples meet the same cells.
type squareSheet struct {
	*sheet
	left    int // the sample at which it starts
	columns []cell
	nearest []int32 // node to each of the columns
}

func newSquareSheet(s *sheet, width int) *squareSheet {
	from, to := s.corners[0].at.X, s.corners[1].at.X
	square := &squareSheet{sheet: s, left: max(int(min(from, to)+0.5), 0)}
	for x := square.left; x < min(int(max(from, to)+0.5), width); x++ {
		column := s.cellAt(0, (float64(x)+0.5-from)/(to-from))
		square.columns, square.nearest = append(square.columns, column), append(square.nearest, int32(column.nearest()))
	}
	return square
}

func (s *squareSheet) draw(b *band) {
	from, to := s.corners[0].at.Y, s.corners[2].at.Y
	for y := max(int(min(from, to)+0.5), b.top); y < min(int(max(from, to)+0.5), b.top+bandSamples); y++ {
		row, samples := s.cellAt(1, (float64(y)+0.5-from)/(to-from)), b.fragments[(y-b.top)*b.width+s.left:]
		if s.tones == nil {
			for x, column := range s.columns {
				samples[x] = s.fragment(column, row, 0)
			}
			continue
		}
		tones := s.tones[row.nearest()*s.width:]
		for x, node := range s.nearest {
			if samples[x] = (fragment{tone: tones[node], light: s.light}); tones[node] == scene.NoTone {
				samples[x] = s.fragment(s.columns[x], row, 0)
			}
		}
	}
}
