// Package viewer writes lines as one HTML page that works offline.
//
// The page's sources are in the folder page. Its scripts are ES modules, so that they can be checked one
// by one ("npm ci && npm run check" there); they are joined into one when a page is written. The lines
// travel as compressed columns of integers, which columns.go writes and page/data.js reads.
package viewer
