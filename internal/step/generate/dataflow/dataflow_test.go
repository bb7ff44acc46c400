package dataflow

// That programs give the bits of their source is tested where they run: in the packages simd and trace.

import (
	"go/types"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

const prelude = `package p
type Features uint64
const ( A Features = 1 << iota; B )
type Job struct { Features Features; K float32; N int32; Table []float32 }
type Line struct { X, Y float32; N int32; V [3]float32 }
func (job *Job) Uses(f Features) bool { return job.Features&f != 0 }
func rarely(c bool) bool { return c }
func (job *Job) F(line *Line) {
`

func compileBody(t *testing.T, body string) (*Program, error) {
	t.Helper()
	source, err := ParseSource(prelude + body + "\n}")
	if err != nil {
		t.Fatal(err)
	}
	return source.Compile(Config{Function: "Job.F", Offered: 3, Lanes: true})
}

// listing has each operation that lanes run, and the jobs that need it.
func listing(program *Program) string {
	var lines []string
	for _, n := range program.Nodes {
		if n.Uniform || n.Op == Load {
			continue
		}
		line := string(n.Op)
		if n.Op == Store {
			line = n.Path.String()
		}
		if need := n.Need.OfJob(); need != Always {
			line += " if " + need.Spell(strings.Clone)
		}
		if n.Need != n.Need.OfJob() {
			line += " rarely"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestOperationsRunOnlyWhereTheyAreNeeded(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"y := line.X * line.X; if job.Uses(A) { line.Y = y }", "* if A; line.Y if A"},
		{"if job.Uses(A) { return }; line.X += job.K * job.K", "+ if !A; line.X if !A"},
		{"x := line.X; if job.Uses(A | B) { x *= 2 }; line.Y = x", "* if (A || B); switch; line.Y"},
		{"if job.Uses(B) && line.X > 1 { line.N++ }", "> if B; + if B; select if B; line.N if B"},
		{"for i := range 3 { if i != 1 { line.V[i] = line.X + line.Y } }", "+; line.V[0]; line.V[2]"},
		{"if line.X < line.Y { line.Y = line.X }", "min; line.Y"},
		{"p := &line.V; switch { case line.N > 0: return }; p[0] = line.X", ">; select; line.V[0]"},
		{"line.X = job.Table[job.N]", "gather; line.X"},
		{"if uint32(line.N) < 7 { line.N = 0 }", "convert; ^; convert; <; select; line.N"},
		{"line.X = job.Table[line.N]", "convert; min; gather; line.X"},
		{"x := line.X; if rarely(x > 1) { x /= 3 }; line.Y = x", ">; any; / rarely; select rarely; switch; line.Y"},
		{"if job.Uses(A) { if !job.Uses(A) { for line.N > 0 { line.N-- } } }", ""},
	} {
		body, want := c.body, c.want
		program, err := compileBody(t, body)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		} else if got := listing(program); got != want {
			t.Errorf("%s:\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestWhatTheJobDecidesKeepsItsMeaningInGo(t *testing.T) {
	for body, want := range map[string]string{
		"var h uint32; h--; line.N = int32(h >> 28)": "int32(15)",
		"h := uint32(1 << 31); line.N = int32(h)":    "int32(-2147483648)",
		"var z float32; line.X = -z":                 "(-pick(true, float32(0), 0))",

		"line.N = 7 / job.N": "int32(int32(7) / pick(int32(job.N) == 0, 1, int32(job.N)))",

		"k, v := 0, [2]int32{}; k, v[k] = 1, 5; line.N = v[0]":   "int32(5)",
		"n := int32(0); for range 3 { n += 2 }; line.N = n &^ 2": "int32(4)",
	} {
		program, err := compileBody(t, body)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		} else if got := program.Nodes[len(program.Nodes)-1].Args[0].Go(); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestTwoFeaturesCannotShareABit(t *testing.T) {
	_, err := compileBody(t, "}\nconst C Features = 2\nfunc g() {")
	if err == nil || !strings.Contains(err.Error(), "B and C") {
		t.Errorf("got %v, want an error that names both", err)
	}
}

func TestWhatLanesCannotDoIsRefusedWithItsPlace(t *testing.T) {
	for _, body := range []string{
		"for line.N > 0 { line.N-- }", "for i := range line.N { line.N += i }", "for i := range 3 { _ = i; break }",
		"line.X = line.V[line.N]", "line.X = min(line.X, 1)", "p := &line.X; if line.N > 0 { p = &line.Y }; *p = 1",
		"line.X = job.Table[int(line.N)]", "if job.Uses(Features(line.N)) { line.N++ }",
	} {
		if _, err := compileBody(t, body); err == nil || !strings.Contains(err.Error(), "p.go:9:") {
			t.Errorf("%s: got %v, want an error with its place", body, err)
		}
	}
}

// holdsWithout reports whether a condition can hold in a job that has no feature.
func holdsWithout(c *Condition) bool {
	if c.variable == nil {
		return c == Always
	}
	return holdsWithout(c.no) || c.variable.feature == "" && holdsWithout(c.yes)
}

func TestFeaturesThatAreOffAddNoArithmeticToAStep(t *testing.T) {
	source, err := ReadSource("../..")
	if err != nil {
		t.Fatal(err)
	}
	count := func(offered uint64) map[Op]int {
		program, err := source.Compile(ForLanes("Job.TryStep", offered, 0))
		if err != nil {
			t.Fatal(err)
		}
		counts := map[Op]int{}
		for _, n := range program.Nodes {
			if !n.Uniform && n.Op != Switch && n.Op != Load && n.Kind != types.Bool && holdsWithout(n.Need) {
				counts[n.Op]++
			}
		}
		return counts
	}
	if got, want := count(source.AllFeatures()), count(0); !maps.Equal(got, want) || want["*"] == 0 {
		t.Errorf("with all features offered and none used, a step has %v; with none offered, %v", got, want)
	}
}

func TestConditionsThatMeanTheSameAreTheSame(t *testing.T) {
	g, random := new(graph), rand.New(rand.NewPCG(1, 2))
	// Each of the 16 bits of a table is the truth for one setting of the four variables.
	tables := []uint16{0xAAAA, 0xCCCC, 0xF0F0, 0xFF00}
	known := map[uint16]*Condition{0: Never, 0xFFFF: Always}
	for _, table := range tables {
		known[table] = g.newVariable("feature", nil)
	}
	for range 5000 {
		a, b := tables[random.IntN(len(tables))], tables[random.IntN(len(tables))]
		table, made := a&^b, known[a].And(known[b].Not())
		if random.IntN(2) == 0 {
			table, made = a|b, known[a].Or(known[b])
		}
		if known[table] == nil {
			known[table], tables = made, append(tables, table)
		}
		if known[table] != made || known[a].Implies(known[b]) != (a&^b == 0) {
			t.Fatalf("the conditions with the tables %04x and %04x are joined or compared wrongly", a, b)
		}
	}
}
