package grammar

import (
	"errors"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/parse"
)

// A Lattice is the value of the option grid.
type Lattice struct {
	Dims [3]int
	// Box has two opposite corners, or is nil for the domain.
	Box *[2]r3.Vector
}

// Grid takes nx,ny,nz[:P:P].
func Grid(text string) (lattice Lattice, err error) {
	parts := strings.Split(text, ":")
	if len(parts) != 1 && len(parts) != 3 {
		return lattice, errors.New("the form is nx,ny,nz, or with the corners of a box, nx,ny,nz:x,y,z:x,y,z")
	}
	if lattice.Dims, err = parse.Dims(parts[0]); err != nil || len(parts) == 1 {
		return lattice, err
	}
	lattice.Box = new([2]r3.Vector)
	for i := 0; i < 2 && err == nil; i++ {
		lattice.Box[i], err = Point(parts[1+i])
	}
	return lattice, err
}
