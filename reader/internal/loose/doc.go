// Package loose places arrays by the coordinates that lie beside them in a file, tied to them by little more
// than a name and a shape: lists such as x, y and z, and meshgrids, which have a value for every node.
//
// Axes are numbered as in package dataset. Shapes and indices run as NumPy writes them, first to last.
package loose
