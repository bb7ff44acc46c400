package dataflow

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

func (r *runner) number(e ast.Expr) *Node {
	n, ok := r.expression(e).(*Node)
	if !ok {
		r.refuse("an operator on arrays, structs or pointers")
	}
	return n
}

func (r *runner) expressions(list []ast.Expr) (values []value) {
	for _, e := range list {
		values = append(values, r.expression(e))
	}
	return values
}

func (r *runner) expression(e ast.Expr) value {
	if known := r.Info.Types[e]; known.Value != nil {
		return r.constant(kindOf(known.Type), known.Value)
	}
	switch e := e.(type) {
	case *ast.Ident, *ast.StarExpr, *ast.SelectorExpr, *ast.IndexExpr:
		place := r.address(e)
		return r.memory.read(place)
	case *ast.ParenExpr:
		return r.expression(e.X)
	case *ast.UnaryExpr:
		return r.unary(e)
	case *ast.BinaryExpr:
		return r.binary(e)
	case *ast.CallExpr:
		return r.callExpression(e)
	case *ast.CompositeLit:
		return r.composite(e)
	}
	r.refuse(fmt.Sprintf("a %T", e))
	return nil
}

// address returns where the value of an expression lies. One that lies nowhere gets a variable of its own.
func (r *runner) address(e ast.Expr) pointer {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		place, isLocal := r.frame.variables[r.Info.ObjectOf(e)]
		if !isLocal {
			r.refuse("the name " + e.Name)
		}
		return place
	case *ast.StarExpr:
		return r.expression(e.X).(pointer)
	case *ast.SelectorExpr:
		place := r.container(e.X)
		for _, field := range r.Info.Selections[e].Index() {
			place = place.to(field)
		}
		return place
	case *ast.IndexExpr:
		place, index := r.container(e.X), r.number(e.Index)
		if slice, ok := r.memory.read(place).(table); ok {
			return r.declare(r.element(slice, index))
		}
		if index.Op != Constant {
			r.refuse("an index of an array that is no constant")
		}
		return place.to(intOf(index.Value))
	}
	return r.declare(r.expression(e))
}

// container is address, but follows a pointer, as Go does before a dot or an index.
func (r *runner) container(e ast.Expr) pointer {
	if _, isPointer := r.Info.TypeOf(e).Underlying().(*types.Pointer); isPointer {
		return r.expression(e).(pointer)
	}
	return r.address(e)
}

func (r *runner) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return r.address(e.X)
	case token.NOT:
		return r.not(r.number(e.X))
	case token.SUB:
		x := r.number(e.X)
		if x.IsFloat() {
			return r.op(Negate, x.Kind, x)
		}
		return r.arithmetic(token.SUB, r.zero(x.Kind), x)
	}
	r.refuse("the operator " + e.Op.String())
	return nil
}

func (r *runner) binary(e *ast.BinaryExpr) *Node {
	a := r.number(e.X)
	switch e.Op {
	case token.LAND:
		return r.and(a, r.lazily(a, e.Y))
	case token.LOR:
		return r.or(a, r.lazily(r.not(a), e.Y))
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return r.compare(e.Op, a, r.number(e.Y))
	}
	return r.arithmetic(e.Op, a, r.number(e.Y))
}

// lazily returns the right side of && or ||, which only the lines with a truth work out.
func (r *runner) lazily(truth *Node, e ast.Expr) *Node {
	result := r.truth(false)
	r.branch(truth, func() { result = r.number(e) }, func() {})
	return result
}

func (r *runner) composite(literal *ast.CompositeLit) value {
	t := r.Info.TypeOf(literal)
	parts, ok := r.zeroOf(t).(aggregate)
	if !ok {
		r.refuse("a slice literal")
	}
	for i, element := range literal.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			element = pair.Value
			if index := r.Info.Types[pair.Key].Value; index != nil {
				i = intOf(index)
			} else {
				_, field, _ := types.LookupFieldOrMethod(t, false, r.Package, pair.Key.(*ast.Ident).Name)
				i = field[0]
			}
		}
		parts[i] = r.expression(element)
	}
	return parts
}
