package vector

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// A layout knows the types and constants that the assembly shares with Go.
type layout struct {
	pkg   *types.Package
	sizes types.Sizes
}

// readLayout takes the text of Go files that import nothing.
func readLayout(sources ...[]byte) (*layout, error) {
	positions, files := token.NewFileSet(), make([]*ast.File, len(sources))
	for i, source := range sources {
		var err error
		if files[i], err = parser.ParseFile(positions, "", source, 0); err != nil {
			return nil, err
		}
	}
	pkg, err := new(types.Config).Check("simd", positions, files, nil)
	return &layout{pkg, types.SizesFor("gc", "amd64")}, err
}

func (l *layout) named(name string) types.Object {
	object := l.pkg.Scope().Lookup(name)
	if object == nil {
		panic(fmt.Sprintf("%s is not declared", name))
	}
	return object
}

func (l *layout) constant(name string) uint32 {
	number, _ := constant.Uint64Val(l.named(name).(*types.Const).Val())
	return uint32(number)
}

func (l *layout) size(name string) int { return int(l.sizes.Sizeof(l.named(name).Type())) }

// find follows a path of field names and array indices into a type, and returns the offset and the type of its end.
func (l *layout) find(in types.Type, path ...any) (offset int, end types.Type) {
	for _, part := range path {
		if i, isIndex := part.(int); isIndex {
			array := in.Underlying().(*types.Array)
			if int64(i) >= array.Len() {
				dataflow.Refuse("the block has no room for %v; lengthen that array in simd's block.go", path)
			}
			in = array.Elem()
			offset += i * int(l.sizes.Sizeof(in))
			continue
		}
		object, numbers, _ := types.LookupFieldOrMethod(in, true, l.pkg, part.(string))
		if object == nil {
			panic(fmt.Sprintf("%v has no field %v", in, part))
		}
		for _, number := range numbers {
			var fields []*types.Var
			for field := range in.Underlying().(*types.Struct).Fields() {
				fields = append(fields, field)
			}
			offset += int(l.sizes.Offsetsof(fields)[number])
			in = fields[number].Type()
		}
	}
	return offset, in
}
