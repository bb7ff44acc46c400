package raw

import "slices"

// isPLOT3D reports whether a file with this head and size is a binary PLOT3D grid or solution in three dimensions.
// A grid with neither record marks nor a count of blocks has a raw file's header, and is not told from one here.
func isPLOT3D(head []byte, size int64) bool {
	for _, big := range []bool{false, true} {
		for marks := range 2 { // on each side of a record, if Fortran wrote it
			for _, counted := range []bool{false, true} {
				if slices.Contains(plot3DSizes(integers(head, big), marks, counted), float64(size)) {
					return true
				}
			}
		}
	}
	return false
}

// plot3DSizes lists the sizes that a file can have which starts with these words.
func plot3DSizes(words []float64, marks int, counted bool) (sizes []float64) {
	blocks, first := 1, marks
	if counted && len(words) > marks {
		blocks, first = int(min(words[marks], float64(len(words)))), 1+3*marks
	}
	if blocks < 1 || len(words) < first+3*blocks {
		return nil
	}
	var nodes float64
	for dims := range slices.Chunk(words[first:first+3*blocks], 3) {
		if slices.Min(dims) < 1 {
			return nil
		}
		nodes += float64(dims[0] * dims[1] * dims[2])
	}
	add := func(perBlock, perNode int) {
		sizes = append(sizes, float64(4*(first+3*blocks+marks)+blocks*perBlock)+float64(nodes*float64(perNode)))
	}
	for _, width := range []int{4, 8} {
		add(16*marks+4*width, 5*width) // a solution: four constants, and then five arrays
		if first > 0 {
			add(8*marks, 3*width)
			add(8*marks, 3*width+4) // with IBLANK
		}
	}
	return sizes
}
