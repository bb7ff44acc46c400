// Package raw reads bare numbers: raw volumes, plain or compressed, and the two kinds of text file
// that describe them, VisIt's BOV header and OSUFlow's time list.
package raw
