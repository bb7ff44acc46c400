package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/golang/geo/r3"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/writer"
)

// TestMain puts the test binary on the PATH, as flowtrace and as a flowtrace whose back end gives wrong bits.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"flowtrace": func() { os.Exit(Main(os.Args[1:])) },
		"flowtrace-corrupt": func() {
			os.Exit(mainWithin(tuning.With(context.Background(), tuning.Choice{Corrupt: true}), os.Args[1:]))
		},
		"flowtrace-batched": func() {
			os.Exit(mainWithin(tuning.With(context.Background(), tuning.Choice{BatchSeeds: 7}), os.Args[1:]))
		},
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", testenv.Root(t))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "volume": scriptVolume, "json": scriptJSON,
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program that must fail with this status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// volume FILE NAME writes 9 × 9 × 9 nodes of a linear field, whose lines follow by hand.
func scriptVolume(ts *testscript.TestScript, _ bool, args []string) {
	formula := map[string]func(x, y float32) [3]float32{
		"east":   func(_, _ float32) [3]float32 { return [3]float32{2, 0, 0} },
		"shear":  func(_, y float32) [3]float32 { return [3]float32{y, 0, 0} },
		"spin":   func(x, y float32) [3]float32 { return [3]float32{4 - y, x - 4, 0} },
		"saddle": func(x, y float32) [3]float32 { return [3]float32{x - 4, 4 - y, 0} },
	}[args[1]]
	var vectors []float32
	for n := range 9 * 9 * 9 {
		vector := formula(float32(n%9), float32(n/9%9))
		vectors = append(vectors, vector[:]...)
	}
	field, err := flow.NewField(flow.UniformGrid([3]int{9, 9, 9}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1}), vectors)
	ts.Check(err)
	ts.Check(writer.WriteVolume(context.Background(), ts.MkAbs(args[0]), field, writer.Options{}))
}

// json FILE PATH=VALUE... checks values, as in stops.steps=3 or sources.0.name=s.txt. PATH alone must only exist.
func scriptJSON(ts *testscript.TestScript, _ bool, args []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &root))
	for _, arg := range args[1:] {
		path, want, hasWant := strings.Cut(arg, "=")
		value := root
		for key := range strings.SplitSeq(path, ".") {
			index, _ := strconv.Atoi(key)
			if items, ok := value.([]any); ok && index < len(items) {
				value = items[index]
			} else {
				members, _ := value.(map[string]any)
				value = members[key]
			}
		}
		got := fmt.Sprint(value)
		if number, ok := value.(float64); ok {
			got = fmt.Sprintf("%.6g", number)
		}
		if value == nil || hasWant && got != want {
			ts.Fatalf("%s is %s, want %s", path, got, arg)
		}
	}
}
