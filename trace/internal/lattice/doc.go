// Package lattice lays even lattices over a field or a box in it, for the results that are grids: FTLEs and maps.
package lattice
