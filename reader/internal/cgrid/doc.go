// Package cgrid reads velocities that lie on the faces of cells, each on those across its own axis: Arakawa's C grid.
//
// A [Field] says where the values and the sizes of the cells are stored; package models makes one for each kind of
// file. [Field.Faces] delivers it as fluxes, and [Field.Linear] as vectors at nodes.
//
// Indices count the cells from 0. Along each axis, face i is the first of cell i.
package cgrid
