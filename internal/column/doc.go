// Package column turns batches of lines into the flat arrays that files hold.
package column
