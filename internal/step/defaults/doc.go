// Package defaults has what a trace does where no option says otherwise. Package trace applies these to its zero
// Options, and package job spells them out, so that a shard's digest is of what was really traced.
package defaults
