// Package tecplot reads Tecplot's ASCII format: ordered zones, packed by point or by block, with values at nodes or in
// cells. It turns them into rows, and package lattice finds their grid.
package tecplot
