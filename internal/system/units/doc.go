// Package units understands the units and dates that files and users write, by the rules of UDUNITS and the CF
// conventions.
//
// [Read] takes any unit apart into a [Product], in which a word that is not in the table stays a unit of its own:
// so "foo/h" can be compared with "foo/s", and neither with "m/s". [Parse] and [ParseRate] are its short forms for
// the few dimensions that matter to tracing. A [Clock] adds an epoch and a calendar to a unit of time.
package units
