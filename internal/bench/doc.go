// Package bench is "flowtrace bench": it times every way to trace on one workload, through the public library.
//
// Every row traces a prefix of one list of seeds. It takes all of them if that fits its time, and otherwise a half,
// a quarter and so on. A row is warmed up first, and its best run counts. Bits are compared outside the timed runs.
package bench
