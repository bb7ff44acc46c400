// Package lattice makes a volume of rows that each give the coordinates of one node and its values, in any order.
//
// [Table] reads such rows from text or CSV, and package tecplot from zones. [Open] finds the axes in spite of rounding,
// and makes an array of each other column. A node that has no row is missing. Rows that lie on no lattice,
// but come in the order of a zone's nodes, make a curvilinear grid.
package lattice
