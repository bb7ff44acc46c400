// Package curvilinear is the float64 geometry of a grid whose nodes have places of their own.
//
// A place within it is an index: three numbers, whose whole parts count nodes and whose fractions lie across a cell.
// Each cell is the trilinear blend of its corners, as in VTK. [Grid.At] goes from an index to a point,
// and a [Locator] goes back. A [Map] is such a grid on a sphere.
package curvilinear
