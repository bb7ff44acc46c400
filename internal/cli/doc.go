// Package cli is the flowtrace command: flags, the terminal and signals, as a thin layer over package job.
//
// A subcommand is a [command]: a function to run, and a table of [option] values grouped by topic. That one
// table gives the flags, the help, the man page and the shell completions. For trace, probe, ftle, map and merge it is
// made from the fields of job.Spec, so a new option of theirs needs no change here.
//
// Results go to -o or standard output, and all else to standard error, through a [console].
package cli
