// Package vtkfile writes VTK's files: lines as .vtp and legacy .vtk, values on a grid as .vti and .vtr,
// and the .pvd that lists a time series.
//
// Lines become cells in seed order: a polyline for each run of points between seams, or a vertex for each
// point if only the ends were kept. A run of one point names that point twice, since a polyline needs two.
package vtkfile
