package meshfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A token is a keyword of a text STL, or the end of a line.
type token uint8

const (
	vertex token = iota
	facet
	outer
	loop
	endLoop
	endFacet
	solid
	endSolid
	endOfLine
	unknown
)

var keywords = [endOfLine]string{"vertex", "facet", "outer", "loop", "endloop", "endfacet", "solid", "endsolid"}

// facetOrder is the keywords of one triangle.
var facetOrder = [...]token{facet, outer, loop, vertex, vertex, vertex, endLoop, endFacet}

func tokenOf(word []byte) token {
	for t, keyword := range keywords {
		if len(word) == len(keyword) && (string(word) == keyword || bytes.EqualFold(word, []byte(keyword))) {
			return token(t)
		}
	}
	return unknown
}

// An stlBlock is what one block of the text holds.
type stlBlock struct {
	tokens   []token
	vertices []r3.Vector
}

func readTextSTL(ctx context.Context, r *textblock.Reader) (*flow.Mesh, error) {
	blocks, err := textblock.Map(ctx, r, func(text textblock.Block) (*stlBlock, error) {
		lines := bytes.Count(text.Text, []byte{'\n'})
		b := &stlBlock{
			tokens: make([]token, 0, 2*lines+lines/6), vertices: make([]r3.Vector, 0, min(lines/2, len(text.Text)/16)),
		}
		for len(text.Text) > 0 {
			line, number := text.Cut()
			if err := b.addLine(line); err != nil {
				return nil, r.Errorf(number, "%w", err)
			}
		}
		return b, nil
	})
	if err != nil {
		return nil, err
	}
	lines, err := checkOrder(blocks)
	if err != nil {
		return nil, r.Errorf(lines, "%w", err)
	}
	var mesh *flow.Mesh
	vertices, err := textblock.Join(blocks, func(b *stlBlock) *[]r3.Vector { return &b.vertices })
	if err == nil {
		mesh, err = separateTriangles(vertices)
	}
	if err != nil {
		return nil, r.Errorf(lines, "%w", err)
	}
	return mesh, nil
}

func (b *stlBlock) addLine(line []byte) error {
	inNormal := false // whose numbers are not needed, and are often not numbers
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		t := tokenOf(word)
		switch t {
		case vertex:
			v, after, err := cutVertex(rest)
			if err != nil {
				return err
			}
			b.vertices, rest = append(b.vertices, v), after
		case solid, endSolid:
			rest = nil // the name
		case unknown:
			if bytes.EqualFold(word, []byte("color")) {
				rest = nil
			} else if !inNormal {
				return fmt.Errorf("%q is no keyword of STL; the file may be cut short or damaged", textblock.Clip(word))
			}
			continue
		}
		b.tokens, inNormal = append(b.tokens, t), t == facet
	}
	b.tokens = append(b.tokens, endOfLine)
	return nil
}

// checkOrder makes sure that the keywords form whole solids of whole triangles. It returns the line it got to.
func checkOrder(blocks []*stlBlock) (line int, err error) {
	inSolid, next := false, 0
	for _, b := range blocks {
		for _, t := range b.tokens {
			want := solid
			if inSolid {
				want = facetOrder[next]
			}
			switch {
			case t == endOfLine:
				line++
			case t == solid && !inSolid, t == endSolid && want == facet:
				inSolid = !inSolid
			case t == want:
				next = (next + 1) % len(facetOrder)
			default:
				return line + 1, fmt.Errorf("expected %s, and found %s", keywords[want], keywords[t])
			}
		}
	}
	if inSolid {
		return line, errors.New("the file is cut short: it ends before endsolid")
	}
	return line, nil
}
