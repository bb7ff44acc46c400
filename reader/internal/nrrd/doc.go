// Package nrrd reads NRRD files, with the header attached (.nrrd) or detached (.nhdr).
package nrrd
