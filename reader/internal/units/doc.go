// Package units understands the units and dates that files and users write, in the spellings of the CF conventions.
package units
