// Package space takes what lies on a spherical or a cylindrical grid into Cartesian space, for the formats that are
// looked at: VTK's, OSUFlow's, pictures and pages. It leaves what lies on other grids as it is.
package space
