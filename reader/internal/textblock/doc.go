// Package textblock cuts a stream of text into blocks of whole lines, for parsing on all processors
// without holding the whole text. It reads UTF-8 and UTF-16, and lines that end in LF, CRLF or CR.
package textblock
