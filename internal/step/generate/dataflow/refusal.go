package dataflow

import "fmt"

type refusal struct{ error }

// Refuse ends the work on what cannot be generated, by a panic that Catch turns into an error.
func Refuse(format string, arguments ...any) { panic(refusal{fmt.Errorf(format, arguments...)}) }

// Catch is deferred by a function whose work may Refuse.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	default:
		panic(cause)
	}
}

func (g *graph) refuse(what string) {
	Refuse("%v: %s cannot be run for many lines at once", g.position, what)
}
