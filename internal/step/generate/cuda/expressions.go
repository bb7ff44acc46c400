package cuda

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// expression spells an expression. Every operation is in parentheses, since C ranks operators otherwise.
func (u *unit) expression(e ast.Expr) string {
	if known := u.info.Types[e]; known.Value != nil {
		return u.literal(e.Pos(), known.Type, known.Value)
	}
	switch e := e.(type) {
	case *ast.Ident:
		return localName(u.info.ObjectOf(e))
	case *ast.ParenExpr:
		return u.expression(e.X)
	case *ast.StarExpr:
		return "(*" + u.expression(e.X) + ")"
	case *ast.SelectorExpr:
		if u.isPointer(e.X) {
			return u.expression(e.X) + "->" + unreserved(e.Sel.Name)
		}
		return u.expression(e.X) + "." + unreserved(e.Sel.Name)
	case *ast.IndexExpr:
		return u.value(e.X) + "[" + u.expression(e.Index) + "]"
	case *ast.UnaryExpr:
		return u.narrowed(e, "("+strings.Replace(e.Op.String(), "^", "~", 1)+u.expression(e.X)+")")
	case *ast.BinaryExpr:
		return u.narrowed(e, fmt.Sprintf("(%s %s %s)", u.expression(e.X), operator(e.Op), u.expression(e.Y)))
	case *ast.CallExpr:
		return u.call(e)
	case *ast.CompositeLit:
		return u.composite(e)
	}
	return u.refuse(e.Pos(), fmt.Sprintf("%T", e))
}

func operator(op token.Token) string {
	return strings.NewReplacer("&^=", "&= ~", "&^", "& ~").Replace(op.String())
}

func (u *unit) isPointer(e ast.Expr) bool {
	_, ok := u.info.TypeOf(e).Underlying().(*types.Pointer)
	return ok
}

// value follows a pointer, where Go does so by itself.
func (u *unit) value(e ast.Expr) string {
	if u.isPointer(e) {
		return "(*" + u.expression(e) + ")"
	}
	return u.expression(e)
}

func (u *unit) has(e ast.Expr, info types.BasicInfo) bool {
	basic, ok := u.info.TypeOf(e).Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// narrowed undoes C's promotion of small integers.
func (u *unit) narrowed(e ast.Expr, text string) string {
	if t := u.info.TypeOf(e); u.has(e, types.IsInteger) && sizes.Sizeof(types.Default(t)) < 4 {
		return u.typeName(e.Pos(), t) + text
	}
	return text
}

func (u *unit) call(call *ast.CallExpr) string {
	var arguments []string
	for _, argument := range call.Args {
		arguments = append(arguments, u.expression(argument))
	}
	if target := u.info.Types[call.Fun]; target.IsType() {
		return fmt.Sprintf("%s(%s)", u.typeName(call.Pos(), target.Type), arguments[0])
	}
	var callee types.Object
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		callee = u.info.Uses[fun]
	case *ast.SelectorExpr:
		callee = u.info.Uses[fun.Sel]
		if method, ok := callee.(*types.Func); ok && method.Signature().Recv() != nil {
			arguments = append([]string{u.receiver(method, fun.X)}, arguments...)
		}
	}
	switch callee := callee.(type) {
	case *types.Func:
		if callee.Pkg() == u.pkg {
			return fmt.Sprintf("%s(%s)", functionName(callee), strings.Join(arguments, ", "))
		}
	case *types.Builtin:
		if callee.Name() == "len" {
			return arguments[0] + ".length"
		}
		// For floats, Go's min and max treat NaN and zeros in a way of their own.
		if (callee.Name() == "min" || callee.Name() == "max") && u.has(call, types.IsInteger) {
			return fmt.Sprintf("go_%s(%s)", callee.Name(), strings.Join(arguments, ", "))
		}
	}
	return u.refuse(call.Pos(), "this call of "+types.ExprString(call.Fun))
}

func (u *unit) receiver(method *types.Func, e ast.Expr) string {
	if _, wantsPointer := method.Signature().Recv().Type().(*types.Pointer); !wantsPointer {
		return u.value(e)
	}
	if u.isPointer(e) {
		return u.expression(e)
	}
	return "&" + u.expression(e)
}

func (u *unit) composite(literal *ast.CompositeLit) string {
	t := u.info.TypeOf(literal)
	structure, isStruct := t.Underlying().(*types.Struct)
	var elements []string
	for _, element := range literal.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		switch {
		case !keyed:
			elements = append(elements, u.expression(element))
		case !isStruct:
			u.refuse(pair.Pos(), "a key in an array")
		default:
			_, index, _ := types.LookupFieldOrMethod(structure, false, u.pkg, pair.Key.(*ast.Ident).Name)
			for len(elements) <= index[0] {
				elements = append(elements, "{}")
			}
			elements[index[0]] = u.expression(pair.Value)
		}
	}
	if _, isSlice := t.Underlying().(*types.Slice); isSlice {
		return u.refuse(literal.Pos(), "a slice literal")
	}
	if isStruct || elements == nil {
		return fmt.Sprintf("%s{%s}", u.typeName(literal.Pos(), t), strings.Join(elements, ", "))
	}
	return fmt.Sprintf("%s{{%s}}", u.typeName(literal.Pos(), t), strings.Join(elements, ", "))
}
