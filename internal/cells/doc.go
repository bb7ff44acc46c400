// Package cells goes between grids of nodes and staggered ones.
//
// A [View] takes nodes as cells, with the mean of two neighbours on a face. [Centres] has a node for each cell.
package cells
