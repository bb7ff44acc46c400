package attribute

import "github.com/flowtrace/flowtrace/internal/step"

// A definition is an attribute: a column of step.Record, where it is computed.
type definition struct {
	name   string
	column step.Features
	// carries has the values that lines must integrate for it.
	carries step.Features
	// whole is set in place of the column, for an attribute of a whole line.
	whole whole
}

// builtIn lists the attributes. A test names each place where the help and the docs must follow.
var builtIn = []definition{
	{name: "velocity", column: step.KeepsVelocity},
	{name: "speed", column: step.KeepsSpeed},
	{name: "vorticity", column: step.KeepsVorticity},
	{name: "length", column: step.KeepsLength, carries: step.CarriesLength},
	{name: "time", column: step.KeepsTime, carries: step.CarriesTime},
	{name: "cartesian", column: step.KeepsCartesian},
	{name: "t", column: step.KeepsT},
}
