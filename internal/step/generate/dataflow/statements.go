package dataflow

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// A runner runs functions on symbols.
type runner struct {
	graph
	*Source
	config   Config
	features map[uint64]*Condition
	program  *Program

	memory memory
	locals local
	// jobs are those that can get to the present statement. It is Never after a return.
	jobs  *Condition
	frame *frame
}

// A frame is one call.
type frame struct {
	variables map[types.Object]pointer
	// reached is true for the lines that get to the present statement, unless they have returned.
	reached *Node
	returns []outcome
}

// An outcome is what a function leaves for the lines that return at one place.
type outcome struct {
	reached *Node
	memory  memory
	result  value
}

func (r *runner) declare(v value) pointer {
	r.locals++
	r.memory[r.locals] = v
	return pointer{variable: r.locals}
}

func (r *runner) at(node ast.Node) { r.position = r.Files.Position(node.Pos()) }

// inline runs a function of the package, whose receiver is the first argument.
func (r *runner) inline(function *types.Func, arguments []value) value {
	outer, jobs, lastLocal := r.frame, r.jobs, r.locals
	r.frame = &frame{variables: map[types.Object]pointer{}, reached: r.truth(true)}
	for i, parameter := range parametersOf(function) {
		r.frame.variables[parameter] = r.declare(arguments[i])
	}
	r.block(r.Functions[function].Body.List)
	r.leave(nil)
	returns := r.frame.returns
	for _, returned := range returns {
		maps.DeleteFunc(returned.memory, func(variable local, _ value) bool { return variable > lastLocal })
	}
	all := returns[len(returns)-1]
	for _, earlier := range slices.Backward(returns[:len(returns)-1]) {
		all.memory = r.mergeMemories(earlier.reached, earlier.memory, all.memory)
		all.result = r.merge(earlier.reached, earlier.result, all.result)
	}
	r.frame, r.jobs, r.memory = outer, jobs, all.memory
	return all.result
}

func parametersOf(function *types.Func) []*types.Var {
	parameters := slices.Collect(function.Signature().Params().Variables())
	if receiver := function.Signature().Recv(); receiver != nil {
		return slices.Insert(parameters, 0, receiver)
	}
	return parameters
}

func (r *runner) leave(result value) {
	if r.jobs != Never {
		r.frame.returns = append(r.frame.returns, outcome{r.frame.reached, r.memory, result})
		r.jobs = Never
	}
}

func (r *runner) block(statements []ast.Stmt) {
	for _, s := range statements {
		r.statement(s)
	}
}

func (r *runner) statement(s ast.Stmt) {
	if s == nil || r.jobs == Never {
		return
	}
	r.at(s)
	switch s := s.(type) {
	case *ast.BlockStmt:
		r.block(s.List)
	case *ast.ExprStmt:
		r.expression(s.X)
	case *ast.IncDecStmt:
		x := r.number(s.X)
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		r.memory.write(r.address(s.X), r.arithmetic(op, x, r.integer(x.Kind, 1)))
	case *ast.AssignStmt:
		r.assignment(s)
	case *ast.DeclStmt:
		r.variableDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		var result value
		if len(s.Results) > 0 {
			result = r.expression(s.Results[0])
		}
		r.leave(result)
	case *ast.IfStmt:
		r.statement(s.Init)
		r.branch(r.number(s.Cond), func() { r.statement(s.Body) }, func() { r.statement(s.Else) })
	case *ast.SwitchStmt:
		r.statement(s.Init)
		r.cases(s.Tag, s.Body.List)
	case *ast.RangeStmt:
		r.loop(s)
	case *ast.ForStmt:
		r.refuse("a loop other than a range over a constant")
	default:
		r.refuse(fmt.Sprintf("a %T", s))
	}
}

func (r *runner) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		result := r.arithmetic(op, r.number(s.Lhs[0]), r.number(s.Rhs[0]))
		r.memory.write(r.address(s.Lhs[0]), result)
		return
	}
	// As in Go, the left sides are found before any is changed.
	places := make([]pointer, len(s.Lhs))
	for i, left := range s.Lhs {
		if name, ok := left.(*ast.Ident); !ok || r.Info.Defs[name] == nil {
			places[i] = r.address(left)
		}
	}
	for i, v := range r.expressions(s.Rhs) {
		if places[i].variable == 0 {
			r.frame.variables[r.Info.Defs[s.Lhs[i].(*ast.Ident)]] = r.declare(v)
		} else {
			r.memory.write(places[i], v)
		}
	}
}

func (r *runner) variableDeclaration(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		if declaration.Tok != token.VAR {
			continue
		}
		if spec.(*ast.ValueSpec).Values != nil {
			r.refuse("a var with a value")
		}
		for _, name := range spec.(*ast.ValueSpec).Names {
			r.frame.variables[r.Info.Defs[name]] = r.declare(r.zeroOf(r.Info.Defs[name].Type()))
		}
	}
}

// branch runs both sides of an if, where some job can get there, and merges what they leave.
func (r *runner) branch(truth *Node, yes, no func()) {
	before, jobs, reached, lastLocal := r.memory, r.jobs, r.frame.reached, r.locals
	r.memory, r.jobs, r.frame.reached = maps.Clone(before), jobs.And(possible(truth)), r.and(reached, truth)
	if r.jobs != Never {
		yes()
	}
	after, jobsAfter := r.memory, r.jobs
	r.memory, r.jobs, r.frame.reached = before, jobs.And(possible(r.not(truth))), reached
	if jobsAfter != Never {
		r.frame.reached = r.and(reached, r.not(truth))
	}
	if r.jobs != Never {
		no()
	}
	maps.DeleteFunc(after, func(variable local, _ value) bool { return variable > lastLocal })
	if r.jobs == Never {
		r.memory = after
	} else if jobsAfter != Never {
		r.memory = r.mergeMemories(truth, after, r.memory)
	}
	r.jobs, r.frame.reached = r.jobs.Or(jobsAfter), reached
}

func (r *runner) cases(tag ast.Expr, clauses []ast.Stmt) {
	if len(clauses) == 0 {
		return
	}
	clause := clauses[0].(*ast.CaseClause)
	if clause.List == nil && len(clauses) > 1 {
		r.refuse("a default that is not last")
	}
	matches := r.truth(clause.List == nil)
	for _, e := range clause.List {
		match := r.number(e)
		if tag != nil {
			match = r.compare(token.EQL, r.number(tag), match)
		}
		matches = r.or(matches, match)
	}
	r.branch(matches, func() { r.block(clause.Body) }, func() { r.cases(tag, clauses[1:]) })
}

func (r *runner) loop(s *ast.RangeStmt) {
	count, ok := r.expression(s.X).(*Node)
	if !ok || count.Op != Constant || s.Tok == token.ASSIGN {
		r.refuse("a range other than a new variable's over a constant")
	}
	for i := range intOf(count.Value) {
		if s.Key != nil {
			counter := r.Info.Defs[s.Key.(*ast.Ident)]
			r.frame.variables[counter] = r.declare(r.integer(kindOf(counter.Type()), i))
		}
		r.statement(s.Body)
	}
}

func intOf(value constant.Value) int {
	number, _ := constant.Int64Val(value)
	return int(number)
}

func kindOf(t types.Type) types.BasicKind { return types.Default(t).Underlying().(*types.Basic).Kind() }
