// Package attribute computes the values that points carry beside their position, on the host for every back end.
//
// A new attribute is a row in table.go. A [Set] is those that a call asked for, and an [Evaluator] turns the states
// of lines into rows of their values.
package attribute
