// Package native reaches NetCDF and HDF5 files through the system's C libraries, which it loads on first use.
//
// libnetcdf describes classic and NetCDF-4 files, and reads the classic ones. The libhdf5 that it brings along
// describes plain HDF5 files and reads the values of both HDF5 kinds. libnetcdf is unfit for plain HDF5:
// version 4.9.0 takes a dimension scale's length for the dataset's, drops long double attributes, refuses a
// file for one matrix attribute, and aborts on some valid types and links.
//
// Both libraries can crash or loop on a damaged file. So [Open] has the header read by a child process,
// which is this program started again: with FLOWTRACE_NETCDF_CHILD set, this package's init serves requests
// and never returns. A child also reads the values that libhdf5 has to convert or to unfilter, and walks an index
// of chunks before this process looks into it. Where no child can be started, all that happens in this process.
//
// Neither library may be called from two threads at once. One lock guards both, and is held for one slab.
package native
