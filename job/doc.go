// Package job does what the flowtrace command does, for a Go program: a [Spec] says what to do, [Run] does it, and a
// [Report] says what came of it. The command is a layer of flags over this package, so both have the same defaults,
// give the same warnings, and write the same bytes.
//
// A Spec is plain data, and JSON too. A key is the name of a flag with _ for -:
//
//	{"inputs": ["ocean.nc"], "seeds": ["random:1e6"], "max_time": "4d", "last": true, "o": ["ends.npz"]}
//
// Results go to the files that the Spec names, to the functions of an [IO], or to both. The package never prints or
// exits, and touches the standard streams only if the IO holds them.
//
// A front end needs no list of options of its own: [Options] describes them, and [Spec.Set] takes their values as text.
// Messages name an option by its flag, as in -max-time.
//
// A [Field] stays loaded for any number of jobs, and may be made of the caller's own arrays.
package job
