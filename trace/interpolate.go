package trace

import "github.com/flowtrace/flowtrace/trace/internal/badoption"

var errUnitFaces = badoption.Errorf("the nodes cannot be normalized where the flow is taken from the faces of cells, " +
	"since it would no longer balance; -normalize samples gives steps of one length")
