package dataflow

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math/bits"

	"golang.org/x/tools/go/packages"
)

// A Source is package step, parsed and checked.
type Source struct {
	Files   *token.FileSet
	Package *types.Package
	Info    *types.Info

	Functions map[*types.Func]*ast.FuncDecl
}

// ReadSource reads the package in a folder.
func ReadSource(folder string) (*Source, error) {
	mode := packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: folder}, ".")
	if err != nil {
		return nil, err
	}
	pkg := loaded[0]
	if len(pkg.Errors) > 0 {
		return nil, pkg.Errors[0]
	}
	return newSource(pkg.Fset, pkg.Syntax, pkg.Types, pkg.TypesInfo), nil
}

// ParseSource takes the text of a package that is one file, p.go, and imports nothing.
func ParseSource(text string) (*Source, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, info)
	if err != nil {
		return nil, err
	}
	return newSource(files, []*ast.File{file}, pkg, info), nil
}

func newSource(files *token.FileSet, syntax []*ast.File, pkg *types.Package, info *types.Info) *Source {
	s := &Source{files, pkg, info, map[*types.Func]*ast.FuncDecl{}}
	for _, file := range syntax {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				s.Functions[info.Defs[function.Name].(*types.Func)] = function
			}
		}
	}
	return s
}

// NameOf returns the name of a function, or Type.name for a method.
func NameOf(function *types.Func) string {
	receiver := function.Signature().Recv()
	if receiver == nil {
		return function.Name()
	}
	owner := receiver.Type()
	if pointer, ok := owner.(*types.Pointer); ok {
		owner = pointer.Elem()
	}
	return owner.(*types.Named).Obj().Name() + "." + function.Name()
}

// Features returns the union of the constants with these names.
func (s *Source) Features(names ...string) (features uint64) {
	for _, name := range names {
		declared, ok := s.Package.Scope().Lookup(name).(*types.Const)
		if !ok {
			Refuse("package step has no feature %s", name)
		}
		value, _ := constant.Uint64Val(declared.Val())
		features |= value
	}
	return features
}

// featureNames returns the name of each single feature, at the number of its bit.
func (s *Source) featureNames() (names [64]string) {
	scope := s.Package.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.Const)
		if !ok || !declared.Exported() || declared.Type() != scope.Lookup("Features").Type() {
			continue
		}
		if feature := s.Features(name); bits.OnesCount64(feature) == 1 {
			slot := &names[bits.TrailingZeros64(feature)]
			if *slot != "" {
				Refuse("the features %s and %s have one bit; widen the ranges in features.go", *slot, name)
			}
			*slot = name
		}
	}
	return names
}

// AllFeatures returns every feature that is declared.
func (s *Source) AllFeatures() (features uint64) {
	for bit, name := range s.featureNames() {
		if name != "" {
			features |= 1 << bit
		}
	}
	return features
}
