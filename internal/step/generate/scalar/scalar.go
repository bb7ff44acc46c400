// Package scalar writes the common step of the main jobs as Go with no arrays, which Go would keep in memory.
package scalar

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// Generate returns the generated file of package scalar.
func Generate(source *dataflow.Source) (string, error) {
	var out strings.Builder
	out.WriteString("package scalar\n\nimport (\n\"math\"\n\n" + dataflow.Imports + ")\n")
	for _, variant := range []struct {
		name     string
		features uint64
	}{
		{"commonStep", 0},
		{"commonStepOfUnitNodes", source.Features("UnitNodes")},
		{"commonStepOfUnitSamples", source.Features("UnitSamples")},
	} {
		program, err := source.Compile(dataflow.Config{
			Function: "Job.CommonStep", Fixed: variant.features, Offered: source.Features("Projected"),
			ByHand:  map[string][]string{"Sampler.visit": {"from", "offset"}, "Sampler.blend": nil},
			Omitted: []string{"Sampler.follow"},
		})
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "\nfunc %s(job *step.Job, line *step.Line, s *sampler) bool {\n", variant.name)
		(&function{Builder: &out, Program: program, variables: map[*dataflow.Node]string{}}).write()
		out.WriteString("}\n")
	}
	return out.String(), nil
}

type function struct {
	*strings.Builder
	*dataflow.Program
	variables map[*dataflow.Node]string
	// callee and arguments are those of the calls that wait.
	callee    string
	arguments []string
}

// spell returns a node's variable. What lies in the job or the line is read where it is used.
func (f *function) spell(n *dataflow.Node) string {
	if n.Op == dataflow.Store {
		return f.spell(n.Args[0])
	}
	if name, ok := f.variables[n]; ok {
		return name
	}
	return n.Spell(f.spell)
}

func (f *function) uses(n *dataflow.Node) (count int) {
	for _, user := range f.Nodes {
		if slices.Contains(user.Args, n) {
			count++
		}
	}
	return count
}

func (f *function) declare(n *dataflow.Node) string {
	f.variables[n] = fmt.Sprint("v", len(f.variables))
	return f.variables[n]
}

func (f *function) write() {
	var targets, values []string
	var result string
	for _, n := range f.Nodes {
		switch {
		case n.Uniform || n.Op == dataflow.Load:
		case n.Kind == types.Bool && n.Op != dataflow.Store && f.uses(n) == 1:
			// Within an expression it becomes a branch, and is never a number.
		case n.Op == dataflow.Call:
			f.call(n)
		case n.Op == dataflow.Store && n.Path[0] == f.Result:
			result = f.spell(n)
		case n.Op == dataflow.Store && n.Path[0] == "line":
			targets, values = append(targets, n.Path.String()), append(values, f.spell(n))
		case n.Op != dataflow.Store:
			value := n.Spell(f.spell)
			fmt.Fprintf(f, "%s := %s\n", f.declare(n), value)
		}
	}
	fmt.Fprintf(f, "%s = %s\nreturn %s\n", strings.Join(targets, ", "), strings.Join(values, ", "), result)
}

// call passes the sampler each number by itself, and takes each number of its result.
// A call with no result waits, and is made as one with the next: visit and blend0 become visitAndBlend0.
func (f *function) call(call *dataflow.Node) {
	if f.callee == "" {
		f.callee = call.Text
	} else {
		f.callee += "And" + strings.ToUpper(call.Text[:1]) + call.Text[1:]
	}
	for _, argument := range call.Args {
		f.arguments = append(f.arguments, f.spell(argument))
	}
	var results []string
	for _, n := range f.Nodes {
		if n.Op == dataflow.Load && slices.Contains(n.Args, call) {
			results = append(results, f.declare(n))
		}
	}
	if results != nil {
		fmt.Fprintf(f, "%s := s.%s(%s)\n", strings.Join(results, ", "), f.callee, strings.Join(f.arguments, ", "))
		f.callee, f.arguments = "", nil
	}
}
