package mesh

import (
	"math"

	"github.com/flowtrace/flowtrace/internal/step"
)

// CAD programs export a pipe as slivers of its whole length. Unless those follow an axis, their boxes all overlap,
// and a search opens every one. So such a triangle is entered several times, each for a piece with a box of its own.
// The triangle itself stays whole, and so what lines meet does not depend on the pieces.

const (
	// looseness is how many times its area the faces of a piece's box may have.
	looseness = 16
	// leastPiece is the least that one spans, in grid units.
	leastPiece = 1
	// sparePieces can be added to any meshes, and a quarter of their triangles beyond that.
	sparePieces = 1 << 16
)

// A cutting divides the span of a triangle along x or y into equal pieces.
type cutting struct {
	axis             int32
	from, to, pieces float64
}

func cuttingOf(triangle *step.Triangle, domain *step.Box) (c cutting) {
	box := boxOf([]step.Triangle{*triangle})
	x, y, z := along(&box, 0).Length(), along(&box, 1).Length(), along(&box, 2).Length()
	if y > x {
		c.axis = 1
	}
	c.from, c.to = max(box.Low[c.axis], domain.Low[c.axis]), min(box.High[c.axis], domain.High[c.axis])
	normal := triangle.Normal()
	faces, area := 2*dot(step.Point{x, y, z}, step.Point{y, z, x}), math.Sqrt(dot(normal, normal))/2
	if c.pieces = min(faces/(looseness*area), (c.to-c.from)/leastPiece); !(c.pieces > 1) {
		c.pieces = 1
	}
	return c
}

// inPieces returns the triangles with each loose one replaced by its pieces.
func inPieces(triangles []step.Triangle, domain *step.Box) []step.Triangle {
	var wanted float64
	for i := range triangles {
		wanted += math.Floor(cuttingOf(&triangles[i], domain).pieces) - 1
	}
	if wanted == 0 {
		return triangles
	}
	share := min(float64(sparePieces+len(triangles)/4)/wanted, 1)
	pieces := make([]step.Triangle, 0, len(triangles)+int(share*wanted))
	for _, piece := range triangles {
		c, end := cuttingOf(&piece, domain), piece.To
		piece.Axis = c.axis
		count := math.Floor(share*(math.Floor(c.pieces)-1)) + 1
		for i := 1.0; i < count; i++ {
			piece.To = float32(c.from + (c.to-c.from)*i/count)
			pieces = append(pieces, piece)
			piece.From = piece.To
		}
		piece.To = end
		pieces = append(pieces, piece)
	}
	return pieces
}

// outline appends the corners of a triangle's piece.
func outline(corners []step.Point, t *step.Triangle) []step.Point {
	bounds := [2]float64{float64(t.From), float64(t.To)}
	for i, p := range t.Corners {
		if t.Owns(p) {
			corners = append(corners, p)
		}
		q := t.Corners[(i+1)%3]
		for _, bound := range bounds {
			if from, to := p[t.Axis], q[t.Axis]; from < bound != (to < bound) {
				cut := p
				for a := range cut {
					cut[a] += float64((q[a] - p[a]) * ((bound - from) / (to - from)))
				}
				corners = append(corners, cut)
			}
		}
	}
	return corners
}

// pieceBox bounds a triangle's piece, with room for the rounding of its corners.
func pieceBox(t *step.Triangle) step.Box {
	box := boxOf([]step.Triangle{*t})
	if math.IsInf(float64(t.From), -1) && math.IsInf(float64(t.To), 1) {
		return box
	}
	piece := emptyBox()
	for _, corner := range outline(make([]step.Point, 0, 9), t) {
		include(&piece, corner, corner)
	}
	return padded(piece, float64(0x1p-40*max(box.Low.Largest(), box.High.Largest())))
}

func padded(box step.Box, margin float64) step.Box {
	for a := range 3 {
		box.Low[a], box.High[a] = box.Low[a]-margin, box.High[a]+margin
	}
	return box
}
