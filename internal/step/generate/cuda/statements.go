package cuda

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

func (u *unit) braces(head string, inside func()) {
	u.line("%s{", head)
	u.depth++
	inside()
	u.depth--
	u.line("}")
}

func (u *unit) block(head string, statements []ast.Stmt) {
	u.braces(head, func() {
		for _, statement := range statements {
			u.statement(statement)
		}
	})
}

// scoped gives a statement's initializer, if it has one, a scope that ends with the statement.
func (u *unit) scoped(init ast.Stmt, rest func()) {
	if init == nil {
		rest()
		return
	}
	u.braces("", func() {
		u.statement(init)
		rest()
	})
}

func (u *unit) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		u.block("", s.List)
	case *ast.ExprStmt, *ast.IncDecStmt:
		u.line("%s;", u.simple(s))
	case *ast.AssignStmt:
		u.assignment(s)
	case *ast.DeclStmt:
		u.variables(s.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		if len(s.Results) == 0 {
			u.line("return;")
		} else {
			u.line("return %s;", u.expression(s.Results[0]))
		}
	case *ast.BranchStmt:
		if s.Label != nil || s.Tok == token.FALLTHROUGH || s.Tok == token.BREAK && u.inSwitch {
			u.refuse(s.Pos(), "this "+s.Tok.String())
		}
		u.line("%s;", s.Tok)
	case *ast.IfStmt:
		u.scoped(s.Init, func() {
			u.block(fmt.Sprintf("if (%s) ", u.expression(s.Cond)), s.Body.List)
			if s.Else != nil {
				u.block("else ", []ast.Stmt{s.Else})
			}
		})
	case *ast.SwitchStmt:
		u.scoped(s.Init, func() { u.cases(s) })
	case *ast.ForStmt:
		u.scoped(s.Init, func() {
			condition := ""
			if s.Cond != nil {
				condition = u.expression(s.Cond)
			}
			u.loop(fmt.Sprintf("for (; %s; %s) ", condition, u.simple(s.Post)), s.Body)
		})
	case *ast.RangeStmt:
		u.countingLoop(s)
	default:
		u.refuse(s.Pos(), fmt.Sprintf("%T", s))
	}
}

// simple spells a statement that is an expression in C.
func (u *unit) simple(s ast.Stmt) string {
	switch s := s.(type) {
	case nil:
		return ""
	case *ast.ExprStmt:
		return u.expression(s.X)
	case *ast.IncDecStmt:
		return u.expression(s.X) + s.Tok.String()
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 {
			op := strings.TrimPrefix(operator(s.Tok), ":")
			return fmt.Sprintf("%s %s %s", u.target(s.Lhs[0]), op, u.expression(s.Rhs[0]))
		}
	}
	return u.refuse(s.Pos(), "this statement here")
}

// target spells the left side of an assignment, with its type if it is new.
func (u *unit) target(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok && name.Name == "_" {
		return u.refuse(e.Pos(), "a blank")
	} else if ok && u.info.Defs[name] != nil {
		return u.typeName(e.Pos(), u.info.Defs[name].Type()) + " " + localName(u.info.Defs[name])
	}
	return u.expression(e)
}

// assignment works out all right sides before it changes any left one, as Go does.
func (u *unit) assignment(s *ast.AssignStmt) {
	if len(s.Lhs) == 1 || len(s.Lhs) != len(s.Rhs) {
		u.line("%s;", u.simple(s))
		return
	}
	targets := make([]string, len(s.Lhs))
	for i, left := range s.Lhs {
		targets[i] = u.expression(left)
		if declaration := u.target(left); declaration != targets[i] {
			u.line("%s;", declaration)
		}
	}
	u.braces("", func() {
		for i, right := range s.Rhs {
			u.line("auto &left%d = %s; auto right%[1]d = %[3]s;", i, targets[i], u.expression(right))
		}
		for i := range targets {
			u.line("left%d = right%[1]d;", i)
		}
	})
}

func (u *unit) variables(declaration *ast.GenDecl) {
	if declaration.Tok == token.CONST {
		return
	}
	for _, spec := range declaration.Specs {
		variables, ok := spec.(*ast.ValueSpec)
		if !ok || variables.Values != nil {
			u.refuse(spec.Pos(), "a declaration other than of variables with no values")
			continue
		}
		for _, name := range variables.Names {
			u.line("%s{};", u.target(name))
		}
	}
}

// cases turns a switch into a chain of ifs.
func (u *unit) cases(s *ast.SwitchStmt) {
	defer func(outer bool) { u.inSwitch = outer }(u.inSwitch)
	u.inSwitch = true
	for i, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		var conditions []string
		for _, e := range clause.List {
			if s.Tag != nil {
				conditions = append(conditions, u.expression(s.Tag)+" == "+u.expression(e))
			} else {
				conditions = append(conditions, u.expression(e))
			}
		}
		head := ""
		if i > 0 {
			head = "else "
		}
		if clause.List != nil {
			head += fmt.Sprintf("if (%s) ", strings.Join(conditions, " || "))
		} else if i < len(s.Body.List)-1 {
			u.refuse(clause.Pos(), "a default that is not last")
		}
		u.block(head, clause.Body)
	}
}

func (u *unit) loop(head string, body *ast.BlockStmt) {
	defer func(outer bool) { u.inSwitch = outer }(u.inSwitch)
	u.inSwitch = false
	u.block(head, body.List)
}

// countingLoop unrolls a constant count, so that small arrays stay in registers.
func (u *unit) countingLoop(s *ast.RangeStmt) {
	if !u.has(s.X, types.IsInteger) || s.Tok == token.ASSIGN {
		u.refuse(s.Pos(), "a range other than a new variable's over a number")
		return
	}
	if u.info.Types[s.X].Value != nil {
		u.line("UNROLL")
	}
	// The body may change its variable, which in Go does not change the count.
	kind, counter := u.typeName(s.Pos(), u.info.TypeOf(s.X)), fmt.Sprint("turn", u.depth)
	const head = "for (%s %s = 0, %[2]s_end = %s; %[2]s < %[2]s_end; %[2]s++) "
	u.braces(fmt.Sprintf(head, kind, counter, u.expression(s.X)), func() {
		if s.Key != nil {
			u.line("%s = %s;", u.target(s.Key), counter)
		}
		u.loop("", s.Body)
	})
}
