// Package attribute says what points carry beside their position, and brings it from tapes into batches.
//
// An attribute is a column of [step.Record], computed where the line is traced, and a row in table.go.
// A [Set] is those that a call asked for. An [Evaluator] makes the records of ends on the host,
// and samples the source's scalars, which only the host holds.
package attribute
