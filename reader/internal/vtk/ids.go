package vtk

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// An identity is where a piece that lists its points keeps their ids.
type identity struct {
	ids   [2]*array  // by site
	cells []cellList // in the order in which the cells' data has them
	// damage is what went wrong in looking for these. The points can do without them.
	damage error
}

// A cellList has the indices of each cell's points. Ends has where each cell ends among them, perhaps after a 0.
// Without ends, each cell starts with its size.
type cellList struct{ indices, ends *array }

func isIDName(name string) bool { return strings.EqualFold(name, "id") || name == "SeedIds" }

// identify finds the ids in a piece.
func (p *xmlParser) identify(e *element, points int64) (found identity) {
	if p.err != nil {
		return found
	}
	named := func(parent *element, is func(string) bool, tuples int64) *array {
		for _, a := range parent.all(arrayElements...) {
			if is(a.attribute("Name")) {
				return p.array(a, tuples)
			}
		}
		return nil
	}
	sections := []string{"Verts", "Lines", "Polys", "Strips", "Cells"}
	var cells int64
	for _, section := range sections {
		cells += p.integer(e, "NumberOf"+section, 0)
	}
	found.ids = [2]*array{named(e.child("PointData"), isIDName, points), named(e.child("CellData"), isIDName, cells)}
	for _, section := range sections {
		if count := p.integer(e, "NumberOf"+section, 0); count > 0 && found.ids[atCells] != nil && p.err == nil {
			ends := named(e.child(section), func(name string) bool { return name == "offsets" }, count)
			if values, err := ends.integers(p.ctx); err == nil && len(values) > 0 {
				isIndices := func(name string) bool { return name == "connectivity" }
				found.cells = append(found.cells,
					cellList{named(e.child(section), isIndices, slices.Max(values)), ends})
			}
		}
	}
	found.damage, p.err = p.err, nil
	return found
}

// identify reads on from the points to the end of the file.
func (p *legacyParser) identify() (found identity) {
	for keyword := p.word(); keyword != "" && p.err == nil; keyword = p.word() {
		switch keyword = strings.ToUpper(keyword); keyword {
		case "VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS", "CELLS":
			cells, size := p.count("the number of cells"), p.count("the size of the cells")
			if !p.accept("OFFSETS") {
				found.cells = append(found.cells, cellList{indices: p.array(keyword, "int", size, 1)})
			} else if ends := p.typedArray("OFFSETS", cells, 1); p.accept("CONNECTIVITY") {
				found.cells = append(found.cells, cellList{p.typedArray(keyword, size, 1), ends})
			}
		case "CELL_TYPES":
			p.array(keyword, "int", p.count("the number of cells"), 1)
		case "POINT_DATA":
			p.section, p.tuples = &p.piece.arrays[atPoints], p.count("the number of points")
		case "CELL_DATA":
			p.section, p.tuples = &p.piece.arrays[atCells], p.count("the number of cells")
		default:
			if !p.attribute(keyword) {
				p.fail("expected a keyword, and found %.40q", keyword)
			}
		}
	}
	for where, arrays := range p.piece.arrays {
		if at := slices.IndexFunc(arrays, func(a *array) bool { return isIDName(a.name) }); at >= 0 {
			found.ids[where] = arrays[at]
		}
	}
	found.damage, p.err = p.err, nil
	return found
}

// read returns an id for each of so many points: its own, or else that of its cell. It is nil if the file has none.
func (found identity) read(ctx context.Context, points int) ([]int64, error) {
	if found.damage != nil || found.ids == [2]*array{} {
		return nil, found.damage
	}
	if own := found.ids[atPoints]; own != nil {
		if own.count() != int64(points) {
			return nil, own.blame(fmt.Errorf("there are %d ids for %d points", own.count(), points))
		}
		return own.integers(ctx)
	}
	ofCells, err := found.ids[atCells].integers(ctx)
	if err != nil {
		return nil, err
	}
	misfit := found.ids[atCells].blame(fmt.Errorf("the cells do not give each of the %d points one id", points))
	ids, given := make([]int64, points), make([]bool, points)
	for _, list := range found.cells {
		cells, err := list.read(ctx)
		if err != nil {
			return nil, err
		} else if len(cells) > len(ofCells) {
			return nil, misfit
		}
		for c, cell := range cells {
			for _, point := range cell {
				if point < 0 || point >= int64(points) || given[point] && ids[point] != ofCells[c] {
					return nil, misfit
				}
				ids[point], given[point] = ofCells[c], true
			}
		}
		ofCells = ofCells[len(cells):]
	}
	if len(ofCells) > 0 || slices.Contains(given, false) {
		return nil, misfit
	}
	return ids, nil
}

// read returns the points of each cell, up to the first that makes no sense.
func (l cellList) read(ctx context.Context) (cells [][]int64, err error) {
	indices, err := l.indices.integers(ctx)
	if err != nil {
		return nil, err
	}
	for rest := indices; l.ends == nil && len(rest) > 0 && uint64(rest[0]) < uint64(len(rest)); {
		cells, rest = append(cells, rest[1:1+rest[0]]), rest[1+rest[0]:]
	}
	ends, err := l.ends.integers(ctx)
	var start int64
	for i, end := range ends {
		if end < start || end > int64(len(indices)) {
			break
		} else if i > 0 || end > 0 {
			cells, start = append(cells, indices[start:end]), end
		}
	}
	return cells, err
}

// integers returns all values, which must be whole. There are none in a nil array.
func (a *array) integers(ctx context.Context) ([]int64, error) {
	if a == nil {
		return nil, nil
	}
	exact := *a
	if a.text {
		exact.element.Kind = dataset.Float64
	}
	values, err := exact.values(ctx)
	if err != nil {
		return nil, err
	}
	whole := hostmem.View[int64](hostmem.Bytes(values))
	for i, value := range values {
		if math.Abs(value) >= 1<<53 && a.element.Kind == dataset.Int64 {
			return whole, a.readInt64(ctx, whole)
		} else if value != math.Floor(value) || math.Abs(value) >= 1<<53 {
			return nil, a.blame(fmt.Errorf("%v is not an exact whole number", value))
		}
		whole[i] = int64(value)
	}
	return whole, nil
}

// readInt64 keeps the digits that a float64 would lose.
func (a *array) readInt64(ctx context.Context, values []int64) error {
	return a.withData(ctx, func(plain io.ReaderAt) error {
		order := map[bool]binary.ByteOrder{false: binary.LittleEndian, true: binary.BigEndian}[a.element.BigEndian]
		return binary.Read(io.NewSectionReader(plain, 0, a.bytes()), order, values)
	}, func(numbers *dataset.Numbers) error {
		for i := range values {
			word, err := numbers.Word()
			if err == nil {
				values[i], err = strconv.ParseInt(string(word), 10, 64)
			}
			if err != nil {
				return a.blame(err)
			}
		}
		return nil
	})
}
