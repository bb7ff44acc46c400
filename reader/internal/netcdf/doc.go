// Package netcdf reads NetCDF classic, NetCDF-4 and plain HDF5 files, with the conventions of CF, openPMD and VTKHDF.
//
// Package native lists a file's variables and delivers their values in slabs. This package works out what each
// dimension of a variable means, finds the coordinates, and unpacks the values into a grid's nodes.
package netcdf
