package cuda

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// A unit is the translation of one package.
type unit struct {
	files *token.FileSet
	pkg   *types.Package
	info  *types.Info

	// declarations has the types, and out all that follows them.
	declarations, out bytes.Buffer
	depth             int
	errors            []error
	// declared holds the types that have been written.
	declared map[*types.TypeName]bool
	// inSwitch says that a break would leave a switch, which C does not see, since switches become chains of ifs.
	inSwitch bool
}

// translate returns the types, constants and functions that have one of some names, and all that those use.
func translate(source *dataflow.Source, names map[string]bool) (string, error) {
	u := &unit{files: source.Files, pkg: source.Package, info: source.Info, declared: map[*types.TypeName]bool{}}
	for _, name := range u.pkg.Scope().Names() {
		if names[name] {
			u.declare(u.pkg.Scope().Lookup(name))
		}
	}
	functions := reached(source, names)
	u.line("")
	for _, function := range functions {
		u.line("%s;", u.signature(function))
	}
	u.line("\n#include \"intrinsics.cuh\"")
	for _, function := range functions {
		u.line("")
		u.block(u.signature(function)+" ", function.Body.List)
	}
	return u.declarations.String() + u.out.String(), errors.Join(u.errors...)
}

// reached returns the functions that have one of some names, and all that they call, in the order of the source.
// It leaves out those of intrinsics.go, which the kernels have for themselves.
func reached(source *dataflow.Source, names map[string]bool) []*ast.FuncDecl {
	found := map[*ast.FuncDecl]bool{}
	place := func(function *ast.FuncDecl) token.Position { return source.Files.Position(function.Pos()) }
	var visit func(function *ast.FuncDecl)
	visit = func(function *ast.FuncDecl) {
		if function == nil || found[function] || filepath.Base(place(function).Filename) == "intrinsics.go" {
			return
		}
		found[function] = true
		for node := range ast.Preorder(function.Body) {
			if call, ok := node.(*ast.CallExpr); ok {
				visit(source.Functions[typeutil.StaticCallee(source.Info, call)])
			}
		}
	}
	for function, declaration := range source.Functions {
		if names[functionName(function)] {
			visit(declaration)
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *ast.FuncDecl) int {
		return cmp.Or(cmp.Compare(place(a).Filename, place(b).Filename), place(a).Offset-place(b).Offset)
	})
}

func (u *unit) line(format string, arguments ...any) {
	u.out.WriteString(strings.Repeat("  ", u.depth))
	fmt.Fprintf(&u.out, format+"\n", arguments...)
}

// refuse notes what cannot be translated, and returns a stand-in, so that one run reports all of it.
func (u *unit) refuse(at token.Pos, what string) string {
	u.errors = append(u.errors, fmt.Errorf("%v: %s cannot be translated", u.files.Position(at), what))
	return "?"
}

// declare writes a type, or an exported constant that has a type of its own.
func (u *unit) declare(object types.Object) {
	switch object := object.(type) {
	case *types.TypeName:
		u.declareType(object)
	case *types.Const:
		if _, typed := object.Type().(*types.Named); typed && object.Exported() {
			at, t := object.Pos(), object.Type()
			u.line("constexpr %s %s = %s;", u.typeName(at, t), object.Name(), u.literal(at, t, object.Val()))
		}
	}
}

func (u *unit) signature(declaration *ast.FuncDecl) string {
	function := u.info.Defs[declaration.Name].(*types.Func)
	signature, at := function.Signature(), declaration.Pos()
	result := "void"
	if results := signature.Results(); results.Len() > 1 || results.Len() == 1 && results.At(0).Name() != "" {
		u.refuse(at, "more than one result, or a named one,")
	} else if results.Len() == 1 {
		result = u.typeName(at, results.At(0).Type())
	}
	var parameters []string
	if receiver := signature.Recv(); receiver != nil {
		parameters = append(parameters, u.typeName(at, receiver.Type())+" "+localName(receiver))
	}
	for parameter := range signature.Params().Variables() {
		parameters = append(parameters, u.typeName(at, parameter.Type())+" "+localName(parameter))
	}
	placement := "INLINE"
	if doc := declaration.Doc; doc != nil && strings.HasSuffix(doc.List[len(doc.List)-1].Text, "cuda:noinline") {
		placement = "OUTLINE"
	}
	return fmt.Sprintf("%s %s %s(%s)", placement, result, functionName(function), strings.Join(parameters, ", "))
}

func functionName(function *types.Func) string {
	return strings.Replace(dataflow.NameOf(function), ".", "_", 1)
}

// keywords are the words of C++ that Go allows as names, and that a variable might have.
var keywords = strings.Fields(`auto char class delete do double extern float friend inline long namespace operator
	private public register short signed sizeof static template this throw try union unsigned using virtual void
	volatile while`)

func unreserved(name string) string {
	if slices.Contains(keywords, name) {
		return name + "_"
	}
	return name
}

// localName keeps a variable apart from C++'s words, and from those that it shadows,
// which C++ would hide from its initializer.
func localName(variable types.Object) string {
	name := unreserved(variable.Name())
	for scope := variable.Parent(); scope != nil && scope.Parent() != nil; {
		if scope, _ = scope.Parent().LookupParent(variable.Name(), variable.Pos()); scope != nil {
			name += "_"
		}
	}
	return name
}
