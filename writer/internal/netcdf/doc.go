// Package netcdf writes lines as the trajectories of the CF conventions, in a classic NetCDF file.
//
// They form a contiguous ragged array: the points of all lines follow each other along the dimension obs, and rowSize
// counts those of each trajectory. So nothing is padded, and each variable is one flat array that can be streamed.
//
// The file is of the 64-bit offset format (CDF-2), which every reader takes. It is of the 64-bit data format (CDF-5)
// only if a variable has 2 GiB or more, or an id needs over 32 bits.
package netcdf
