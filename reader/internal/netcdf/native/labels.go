package native

import "slices"

// Labels are read for as many indices as vectors have components, and up to this length.
const maxLabels, maxLabelBytes = 3, 256

// labels returns the texts of a short list of strings, or of rows of characters. Others give nil.
func (w *ncWalk) labels(group, id, code int32, shape []int) (texts []string) {
	if len(shape) == 0 || shape[0] < 1 || shape[0] > maxLabels || w.err != nil {
		return nil
	}
	start, width := make([]int, len(shape)), product(shape[1:])
	switch {
	case code == ncString && len(shape) == 1:
		if pointers := make([]*byte, shape[0]); nc.readStrings(group, id, start, shape, pointers) == 0 {
			texts = goStrings(pointers)
			nc.freeStrings(uint64(len(pointers)), pointers)
		}
	case code == ncChar && len(shape) <= 2 && width > 0 && width <= maxLabelBytes:
		if rows := make([]byte, shape[0]*width); nc.read(group, id, start, shape, rows) == 0 {
			for row := range slices.Chunk(rows, width) {
				texts = append(texts, untilZero(row))
			}
		}
	}
	return texts
}
