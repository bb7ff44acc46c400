// Package cli is the flowtrace command: a thin layer over the packages reader, trace and writer.
//
// A subcommand is a [command]: a function to run, and a table of [option] values grouped by topic. That one
// table gives the flags, the help, the man page and the shell completions. An option checks its own value,
// so bad usage is found before any file is read.
//
// Results go to -o or standard output, and all else to standard error, through a [console].
package cli
