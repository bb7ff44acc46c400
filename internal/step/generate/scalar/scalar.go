// Package scalar writes the common step of the main jobs as Go with no arrays, which Go would keep in memory.
package scalar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// Generate returns the generated file of package scalar.
func Generate(source *dataflow.Source) (string, error) {
	var out strings.Builder
	out.WriteString("package scalar\n\nimport (\n\"math\"\n\n\"github.com/flowtrace/flowtrace/internal/step\"\n)\n")
	for _, variant := range []struct {
		name     string
		features uint64
	}{{"commonStep", 0}, {"commonStepOfUnitSamples", source.Features("UnitSamples")}} {
		program, err := source.Compile(dataflow.Config{
			Function: "Job.CommonStep", Fixed: variant.features,
			ByHand:  map[string][]string{"Sampler.visit": {"from", "offset"}, "Sampler.blend": nil},
			Omitted: []string{"Sampler.follow"},
		})
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "\nfunc %s(job *step.Job, line *step.Line, s *sampler) bool {\n", variant.name)
		(&function{&out, program, map[*dataflow.Node]string{}}).write()
		out.WriteString("}\n")
	}
	return out.String(), nil
}

type function struct {
	*strings.Builder
	*dataflow.Program
	variables map[*dataflow.Node]string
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
func (f *function) call(call *dataflow.Node) {
	var arguments, results []string
	for _, argument := range call.Args {
		arguments = append(arguments, f.spell(argument))
	}
	for _, n := range f.Nodes {
		if n.Op == dataflow.Load && slices.Contains(n.Args, call) {
			results = append(results, f.declare(n))
		}
	}
	if results != nil {
		fmt.Fprintf(f, "%s := ", strings.Join(results, ", "))
	}
	fmt.Fprintf(f, "s.%s(%s)\n", call.Text, strings.Join(arguments, ", "))
}
