package meshfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// An objBlock is what one block of an OBJ file holds.
type objBlock struct {
	vertices  []r3.Vector
	faces     []face
	corners   []int32 // of all faces, as written: from 1, or back from the latest vertex
	triangles [][3]int32

	earlier int   // vertices in the blocks before
	err     error // from cutting the faces into triangles
}

type face struct {
	line     int
	corners  int32
	vertices int32 // of the block, before the face
}

func readOBJ(ctx context.Context, r *textblock.Reader) (*flow.Mesh, error) {
	r.Continued = true
	blocks, err := textblock.Map(ctx, r, func(text textblock.Block) (*objBlock, error) {
		return parseOBJBlock(r, text)
	})
	if err != nil {
		return nil, err
	}
	total := 0
	for _, b := range blocks {
		b.earlier, total = total, total+len(b.vertices)
	}
	if total > math.MaxInt32 {
		return nil, r.Errorf(1, "%w", errTooManyVertices)
	}
	mesh := &flow.Mesh{}
	if mesh.Vertices, err = textblock.Join(blocks, func(b *objBlock) *[]r3.Vector { return &b.vertices }); err != nil {
		return nil, r.Errorf(1, "%w", err)
	}
	err = parallel.For(ctx, 0, len(blocks), 1, func(i, _ int) error {
		blocks[i].err = blocks[i].cutFaces(ctx, r, mesh.Vertices)
		return nil
	})
	for _, b := range blocks {
		err = cmp.Or(err, b.err)
	}
	if err != nil {
		return nil, err
	}
	if mesh.Triangles, err = textblock.Join(blocks, func(b *objBlock) *[][3]int32 { return &b.triangles }); err != nil {
		return nil, r.Errorf(1, "%w", err)
	}
	return mesh, nil
}

func parseOBJBlock(r *textblock.Reader, text textblock.Block) (*objBlock, error) {
	b := &objBlock{}
	var joined []byte
	for len(text.Text) > 0 {
		line, number := text.Cut()
		line, continued := statementOf(line)
		if continued {
			for joined = append(joined[:0], line...); continued; joined = append(append(joined, ' '), line...) {
				if len(text.Text) == 0 {
					return nil, r.Errorf(number, "the file is cut short in a line that should continue")
				}
				line, _ = text.Cut()
				line, continued = statementOf(line)
			}
			line = joined
		}
		if err := b.addStatement(line, number); err != nil {
			return nil, r.Errorf(number, "%w", err)
		}
	}
	return b, nil
}

// statementOf drops a line's comment, or else the backslash that continues it.
func statementOf(line []byte) (statement []byte, continued bool) {
	if at := bytes.IndexByte(line, '#'); at >= 0 && (at == 0 || line[at-1] != '.') { // 1.#INF is no comment
		return line[:at], false
	}
	end := len(line)
	for end > 0 && line[end-1] <= ' ' {
		end--
	}
	return bytes.CutSuffix(line[:end], []byte{'\\'})
}

func (b *objBlock) addStatement(line []byte, number int) error {
	switch keyword, rest := cutWord(line); string(keyword) {
	case "v":
		v, _, err := cutVertex(rest) // a weight or a colour may follow
		b.vertices = append(b.vertices, v)
		return err
	case "f", "fo":
		return b.addFace(rest, number)
	case "surf", "call":
		return dataset.Unsupported(
			"%s (a free-form surface or an included file) is not supported; export the model as polygons", keyword)
	case "", "vn", "vt", "vp", "g", "o", "s", "mg", "l", "p", "usemtl", "mtllib":
	default:
		// Other statements only describe looks. One that is no word may be a damaged vertex, which shifts all indices.
		if !statementPattern.Match(keyword) {
			return fmt.Errorf("%q is no statement of OBJ", textblock.Clip(keyword))
		}
	}
	return nil
}

var statementPattern = regexp.MustCompile(`^([a-z_]{2,}|curv2)$`)

func (b *objBlock) addFace(line []byte, number int) error {
	f := face{line: number, vertices: int32(len(b.vertices))}
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		position := word
		if slash := bytes.IndexByte(word, '/'); slash >= 0 {
			position = word[:slash]
		}
		index, err := strconv.ParseInt(string(position), 10, 32)
		if err != nil || index == 0 {
			return fmt.Errorf("%q is no index of a vertex; they count from 1, or back from -1", textblock.Clip(word))
		}
		b.corners = append(b.corners, int32(index))
		f.corners++
	}
	if f.corners < 3 {
		return errors.New("the face has fewer than three corners")
	}
	b.faces = append(b.faces, f)
	return nil
}

// cutFaces turns the faces into triangles that index all vertices of the file.
func (b *objBlock) cutFaces(ctx context.Context, r *textblock.Reader, vertices []r3.Vector) (err error) {
	b.triangles = make([][3]int32, 0, len(b.corners)-2*len(b.faces))
	cutter := polygonCutter{vertices: vertices}
	for _, f := range b.faces {
		corners := b.corners[:f.corners]
		b.corners = b.corners[f.corners:]
		for i, written := range corners {
			index, known := int(written)-1, len(vertices)
			if written < 0 {
				known = b.earlier + int(f.vertices)
				index = known + int(written)
			}
			if index < 0 || index >= known {
				return r.Errorf(f.line, "the face needs vertex %d, but there are %d", written, known)
			}
			corners[i] = int32(index)
		}
		if b.triangles, err = cutter.cut(ctx, b.triangles, corners); err != nil {
			return err
		}
	}
	b.faces, b.corners = nil, nil
	return nil
}
