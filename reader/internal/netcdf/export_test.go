package netcdf

// CheckClassic is for the fuzzer.
var CheckClassic = checkClassic
