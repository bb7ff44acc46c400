package cuda

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

var basicNames = map[types.BasicKind]string{
	types.Bool: "bool", types.Float32: "float", types.Float64: "double",
	types.Int: "int64_t", types.Int32: "int32_t", types.Int64: "int64_t",
	types.Uint8: "uint8_t", types.Uint16: "uint16_t", types.Uint32: "uint32_t", types.Uint64: "uint64_t",
}

var sizes = types.SizesFor("gc", "amd64")

// typeName spells a type. Those of other packages are spelled by what they are made of.
func (u *unit) typeName(at token.Pos, t types.Type) string {
	switch t := types.Unalias(types.Default(t)).(type) {
	case *types.Basic:
		if name, ok := basicNames[t.Kind()]; ok {
			return name
		}
	case *types.Named:
		if t.Obj().Pkg() != u.pkg {
			return u.typeName(at, t.Underlying())
		}
		u.declareType(t.Obj())
		return t.Obj().Name()
	case *types.Array:
		return fmt.Sprintf("Array<%s, %d>", u.typeName(at, t.Elem()), t.Len())
	case *types.Slice:
		return fmt.Sprintf("Slice<%s>", u.typeName(at, t.Elem()))
	case *types.Pointer:
		return u.typeName(at, t.Elem()) + "*"
	}
	return u.refuse(at, "the type "+t.String())
}

// declareType writes a type, after those that it is made of.
func (u *unit) declareType(object *types.TypeName) {
	if u.declared[object] {
		return
	}
	u.declared[object] = true
	name := object.Name()
	structure, ok := object.Type().Underlying().(*types.Struct)
	if !ok {
		underlying := u.typeName(object.Pos(), object.Type().Underlying())
		fmt.Fprintf(&u.declarations, "using %s = %s;\n", name, underlying)
		return
	}
	fields := ""
	for i := range structure.NumFields() {
		field := structure.Field(i)
		fieldType, fieldName := u.typeName(field.Pos(), field.Type()), unreserved(field.Name())
		if _, isType := u.pkg.Scope().Lookup(strings.TrimSuffix(fieldType, "*")).(*types.TypeName); isType {
			fieldType = u.pkg.Name() + "::" + fieldType // a field may have the name of a type
		}
		if fieldName == "_" {
			fieldName = fmt.Sprint("padding", i)
		}
		fields += fmt.Sprintf("  %s %s;\n", fieldType, fieldName)
	}
	fmt.Fprintf(&u.declarations, "struct %s {\n%s};\n", name, fields)
	fmt.Fprintf(&u.declarations, "static_assert(sizeof(%s) == %d);\n", name, sizes.Sizeof(structure))
}

// literal spells a constant so that C++ reads the very value and type that Go gives it.
func (u *unit) literal(at token.Pos, t types.Type, value constant.Value) string {
	basic := types.Default(t).Underlying().(*types.Basic)
	text := value.ExactString()
	switch basic.Kind() {
	case types.Bool, types.Int32:
	case types.Float32:
		number, _ := constant.Float32Val(value)
		text = strconv.FormatFloat(float64(number), 'x', -1, 32) + "f"
	case types.Float64:
		number, _ := constant.Float64Val(value)
		text = strconv.FormatFloat(number, 'x', -1, 64)
	case types.Uint32:
		text += "u"
	case types.Uint64:
		text += "ul"
	case types.Int, types.Int64:
		text += "l"
	default:
		text = fmt.Sprintf("%s(%s)", u.typeName(at, basic), text)
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}
