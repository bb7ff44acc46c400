package picture

const (
	// fewLines are always drawn whole: somebody has placed each of them.
	fewLines = 32
	// Lines that pass through one cell of this side, in pixels of the default size, merge there.
	mergingCell = 3
	// Lines can be told apart while they merge in less than this share of the cells that they pass through.
	// Lines that cross must meet here and there, and are allowed more.
	mergedShare, mergedShareOfCrossing = 0.2, 0.28
	// plumeShare is the share of the box in which crossing lines may merge in any case.
	// The outline of a plume from one spot says more than a few of its lines would.
	plumeShare = 0.1
	// Lines cross, rather than run side by side, if this share of their meetings is at over 30°.
	crossingShare = 0.25
)

// A crowd says how lines lie among each other.
type crowd struct {
	// apart is how many of the lines, from the first on, can be told apart.
	apart int
	// crossing says that they cross, as pathlines, random walks and the levels of a map do. No stretch of such a line
	// can stand for its neighbours, so they are thinned to a fair sample and are never cut.
	crossing bool
}

// A visit is that of the first line through a cell.
type visit struct {
	line   int32 // counted from 1
	merged bool
	dx, dy float32 // its direction
}

// survey lays the lines down one after another, and counts where they merge. It counts area and not length,
// so that lines which start apart are not blamed for ending in one sink or on one cycle.
func (t *tracery) survey() crowd {
	if len(t.lines) <= fewLines {
		return crowd{apart: len(t.lines)}
	}
	pace := mergingCell * t.pixel / 2
	visits := newRaster[visit](t.box, mergingCell*t.pixel)
	boxCells := t.box.X.Length() * t.box.Y.Length() * float64(visits.perSample*visits.perSample)
	var inked, merged, crossed, paces float64
	sideBySide, crossing := fewLines, fewLines
	for s := range t.paced(pace) {
		for i := 1; i < len(s.knots); i++ {
			dx, dy := (s.knots[i].x-s.knots[i-1].x)/pace, (s.knots[i].y-s.knots[i-1].y)/pace
			switch v := &visits.cells[visits.index(&s.knots[i])]; {
			case v.line == 0:
				*v, inked = visit{line: int32(s.line + 1), dx: dx, dy: dy}, inked+1
			case v.line != int32(s.line+1) && !v.merged:
				if v.merged, merged = true, merged+1; abs(v.dx*dy-v.dy*dx) > 0.5 {
					crossed++
				}
			}
		}
		if merged <= mergedShare*inked {
			sideBySide = max(s.line+1, fewLines)
		}
		if merged <= max(mergedShareOfCrossing*inked, plumeShare*boxCells) {
			crossing = max(s.line+1, fewLines)
		} else if paces > 8*boxCells {
			break // more lines cannot mend that
		}
		paces += float64(len(s.knots))
	}
	if t.sample.Schema.Pathlines || !inOnePlane(t.sample, t.camera) || crossed > crossingShare*merged {
		return crowd{crossing, true}
	}
	return crowd{sideBySide, false}
}
