// Package table reads text and CSV in rows and columns, as people, programs and spreadsheets save them.
//
//   - The header is the last line above the rows that names two coordinates and fits the first row. It may be a
//     comment, and may have a row of units below it.
//   - The first row has a number under a coordinate of the header, or else nothing but numbers. It fixes the separator
//     and the columns, and every row must then fit.
//   - Comments, titles and a count may come first. A title that could be a mistyped row is an error.
//   - A file has one decimal mark.
package table
