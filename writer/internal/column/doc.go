// Package column turns batches of lines into the flat arrays that files hold.
//
// A format lists its arrays as [Column] values and hands each batch to a [Set]. The first array goes straight
// to the file. The others wait in spools, since their places depend on sizes that only the last batch settles.
package column
