// Package plot3d reads PLOT3D: a grid file of one block, and solution (q) or function files on it.
//
// No such file says what it is, and a grid may look just like a raw volume. So [Claim] lists the layouts that fit
// each file's header and size, and takes the one in which a grid and the other files go together.
package plot3d
