// Package even places lines that fill a domain evenly, after Jobard and Lefer (1997).
//
// Each line is followed until it comes within half the distance of another, and then offers seeds one distance to its
// sides. Where those run out, as across a coast, random seeds find the places that are still empty.
//
// The lines are taken one after the other, and are measured with package exact. So the result depends only on their
// points, which are the same on every machine.
package even
