// Package vtk reads VTK's legacy and XML files: the arrays of image data, rectilinear and structured grids,
// and the points of the other kinds.
//
// Both parsers describe a file as a document of pieces and arrays, without decoding the arrays' data.
// Binary data, whether raw, base64 or compressed, is then offered as an io.ReaderAt of its plain bytes,
// so that any box of it is read in parallel, and costs only the blocks that it touches.
package vtk
