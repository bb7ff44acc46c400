package csvfile

import (
	"context"
	"io"
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// WriteMap writes the id and the seed of each line, and its values.
func WriteMap(ctx context.Context, w io.Writer, threads int, m *flow.Map) error {
	header := []string{"id", "x", "y", "z"}
	taken := column.Reserve(header...)
	for _, value := range m.Values {
		header = append(header, taken.Claim(value.Name))
	}
	if err := writeHeader(w, header...); err != nil {
		return err
	}
	links := make([]string, len(m.Links))
	for i, link := range m.Links {
		links[i] = "," + cell(link.String())
	}
	return stream.Write(ctx, w, threads, m.Len(), rowsPerChunk, func(buf []byte, from, to int) []byte {
		for line := from; line < to; line++ {
			id, seed := m.Seed(line)
			buf = appendPoint(strconv.AppendInt(buf, id, 10), seed, 64)
			for i := range m.Values {
				if value := &m.Values[i]; value.Codes != nil {
					buf = append(buf, links[value.Codes[line]]...)
				} else {
					buf = appendNumber(buf, value.Numbers[line], 64)
				}
			}
			buf = append(buf, '\n')
		}
		return buf
	})
}
