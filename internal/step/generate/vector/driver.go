package vector

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// This file writes the Go that goes with the generated passes.

// tables are the lists that Go fills for the passes, by their Go expressions.
type tables struct {
	splats, tests list
	// decisions make the guards, each from a test and two earlier guards. Written out as expressions,
	// guards would share nothing, and take the compiler a minute.
	decisions list
}

// guard returns the place of a condition on the job among the guards, which begin with false and true.
func (t *tables) guard(c *dataflow.Condition) int {
	constants := []*dataflow.Condition{dataflow.Never, dataflow.Always}
	if i := slices.Index(constants, c); i >= 0 {
		return i
	}
	test, yes, no := c.Split()
	decision := fmt.Sprintf("{%d, %d, %d}", t.tests.index(test), t.guard(yes), t.guard(no))
	return len(constants) + t.decisions.index(decision)
}

type list []string

// index returns the place of an entry, which it adds if it is new.
func (l *list) index(entry string) int {
	if !slices.Contains(*l, entry) {
		*l = append(*l, entry)
	}
	return slices.Index(*l, entry)
}

func splatOf(n *node) string {
	switch n.Kind {
	case types.Float32, types.Float64, types.Bool:
		return n.Type() + "Splat(" + n.Go() + ")"
	case types.Uintptr:
		return "bitsSplat(uint64(" + n.Go() + "))"
	}
	return "intSplat(int64(" + n.Go() + "))"
}

// A call is a statement that adds a pass to a script, for the jobs that need it.
type call struct {
	need      *dataflow.Condition
	statement string
}

type text struct{ strings.Builder }

func (t *text) line(format string, arguments ...any) { fmt.Fprintf(t, format+"\n", arguments...) }

// rowsFile declares the places of all programs, with a row for each number.
func rowsFile(programs []*program) string {
	places := map[string]types.Type{}
	for _, p := range programs {
		maps.Copy(places, p.Places)
	}
	var out text
	out.line("package simd\n\n// rows are the variables of package step, with a row for each of their numbers.")
	out.line("type rows struct {")
	var sets []string
	for _, name := range slices.Sorted(maps.Keys(places)) {
		if places[name] == types.Typ[types.Bool] {
			sets = append(sets, name)
		} else {
			out.line("%s %s", name, rowType(places[name]))
		}
	}
	out.line("}\n\n// results are the lanes for which a function of package step has returned true.")
	out.line("type results struct {\n%s laneSet\n}", strings.Join(sets, ", "))
	return out.String()
}

func rowType(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), rowType(t.Elem()))
	case *types.Struct:
		fields := ""
		for field := range t.Fields() {
			fields += field.Name() + " " + rowType(field.Type()) + "\n"
		}
		return "struct {\n" + fields + "}"
	case *types.Basic:
		if name, ok := map[types.BasicKind]string{types.Float32: "row", types.Float64: "wideRow"}[t.Kind()]; ok {
			return name
		}
	}
	return "intRow"
}

// driverFile has the functions that string the passes together, and those that move lines in and out of lanes.
func driverFile(programs []*program, t *tables, passes []string) string {
	var out, functions text
	for _, p := range programs {
		p.writeDriver(&functions, t)
	}
	out.line("package simd\n\nimport (\n\"math\"\n\n%s)\n", dataflow.Imports)
	out.line("var tries = []try{")
	for _, p := range programs {
		if p.Function == tryStep {
			out.line("{offered: %#x, fixed: %#x, write: (*tracer).%s},", p.Offered, p.Fixed, p.name)
		}
	}
	out.line("}\n")
	out.line("const (\n%sPass pass = iota\n%sPass\npasses\n)\n", passes[0], strings.Join(passes[1:], "Pass\n"))
	out.line("// prepare works out what is the same for all lines of a job.\nfunc (b *block) prepare(job *step.Job) {")
	for i, expression := range t.splats {
		out.line("b.splats[%d] = %s", i, expression)
	}
	out.line("b.decide([]bool{\n%s,\n})\n}\n", strings.Join(t.tests, ",\n"))
	out.line("var decisions = [...]decision{")
	for row := range slices.Chunk(t.decisions, 8) {
		out.line("%s,", strings.Join(row, ", "))
	}
	out.line("}\n\n%s", &functions)
	for _, place := range []string{"Line", "Payload"} {
		writeSetter(&out, programs, strings.ToLower(place), place)
		writeGetter(&out, programs, strings.ToLower(place), place)
	}
	writeGetter(&out, programs, "try", "Try")
	return out.String()
}

func writeSetter(out *text, programs []*program, place, typeName string) {
	out.line("// set%s copies what the passes use of a step.%[1]s into lane i.", typeName)
	out.line("func (r *rows) set%s(i uint, %s *step.%[1]s) {", typeName, place)
	for _, n := range numbersOf(programs, place, dataflow.Load, dataflow.Store) {
		out.line("r.%v[i] = %s(%[1]v)", n.Path, laneType(n))
	}
	out.line("}\n")
}

func writeGetter(out *text, programs []*program, place, typeName string) {
	out.line("// get%s copies what the passes change of a step.%[1]s out of lane i.", typeName)
	out.line("func (r *rows) get%s(i uint, %s *step.%[1]s) {", typeName, place)
	for _, n := range numbersOf(programs, place, dataflow.Store) {
		if n.Type() == laneType(n) {
			out.line("%v = r.%[1]v[i]", n.Path)
		} else {
			out.line("setNarrow(&%v, r.%[1]v[i])", n.Path)
		}
	}
	out.line("}\n")
}

func laneType(n *node) string {
	if n.IsFloat() {
		return n.Type()
	}
	return "int32"
}

// numbersOf returns a node for each number of a place that some program loads or stores.
func numbersOf(programs []*program, place string, ops ...dataflow.Op) (numbers []*node) {
	for _, p := range programs {
		for _, n := range p.Nodes {
			if slices.Contains(ops, n.Op) && n.Path[0] == place {
				numbers = append(numbers, n)
			}
		}
	}
	slices.SortStableFunc(numbers, func(a, b *node) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return slices.CompactFunc(numbers, func(a, b *node) bool { return slices.Equal(a.Path, b.Path) })
}

func (p *program) writeDriver(out *text, t *tables) {
	out.line("// %s adds the passes of step.%s to the script.", p.name, p.Function)
	out.line("func (t *tracer) %s() {", p.name)
	for calls := p.calls; len(calls) > 0; {
		need := calls[0].need
		if need != dataflow.Always {
			out.line("if t.block.guards[%d] { // %s", t.guard(need), need.Spell(strings.Clone))
		}
		for ; len(calls) > 0 && calls[0].need == need; calls = calls[1:] {
			out.line("%s", calls[0].statement)
		}
		if need != dataflow.Always {
			out.line("}")
		}
	}
	out.line("}\n")
}

// addresses returns the assembly and the declaration of the table of a target's passes.
func (g *generator) addresses() (assembly, declaration string) {
	var out text
	for i, name := range g.passes {
		out.line("DATA ·passes%s+%d(SB)/8, $·%s%[1]s(SB)", g.name, 8*i, name)
	}
	out.line("GLOBL ·passes%s(SB), RODATA|NOPTR, $%d", g.name, 8*len(g.passes))
	return "\n" + out.String(), fmt.Sprintf("\nvar passes%s [passes]uintptr\n", g.name)
}
