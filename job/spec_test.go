package job_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
)

var commands = []string{"trace", "probe", "ftle", "map", "merge"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryOptionIsAKeyThatSurvivesJSON(t *testing.T) {
	keys := map[string]bool{"command": true, "inputs": true}
	for _, command := range commands {
		spec := job.Spec{Command: command, Inputs: []string{"a, b.raw", "c.raw"}}
		for _, o := range job.Options(command) {
			value := append(o.Choices, "7")[0]
			if o.Placeholder == "" {
				value = "true"
			}
			check(t, spec.Set(o.Name, value))
			if keys[o.Key] = true; o.Key != strings.ReplaceAll(o.Name, "-", "_") || !strings.HasSuffix(o.Help, ".") {
				t.Errorf("%s has the option %+v", command, o)
			}
		}
		text, err := json.Marshal(spec)
		check(t, err)
		var members map[string]any
		var again job.Spec
		check(t, errors.Join(json.Unmarshal(text, &members), json.Unmarshal(text, &again)))
		if len(members) != 2+len(job.Options(command)) || !reflect.DeepEqual(again, spec) {
			t.Errorf("%+v became %s, and then %+v", spec, text, again)
		}
	}
	if fields := reflect.TypeFor[job.Spec]().NumField(); len(keys) != fields {
		t.Errorf("a Spec has %d fields, but %d keys", fields, len(keys))
	}
}

func TestTheHelpHasEverySeedSource(t *testing.T) {
	help := strings.ReplaceAll(job.Options("")[0].Help, "\n", "  ")
	if !strings.Contains(help, "  "+strings.Join(grammar.SourceForms, "  ")+"  ") {
		t.Errorf("the help of seeds is %q", help)
	}
}

func TestJSONTakesWhatAScriptWouldWrite(t *testing.T) {
	var got job.Spec
	check(t, json.Unmarshal([]byte(`{"inputs": "v.raw", "max_time": 2.5, "dims": [4, 5, 6], "field": ["u", "v"],
		"attr": "speed", "steps": 0, "every": 1e2, "rng": 18446744073709551615, "last": false, "tol": null,
		"direction": "Both", "o": []}`), &got))
	want := job.Spec{
		Inputs: []string{"v.raw"}, MaxTime: "2.5", Dims: "4,5,6", Field: "u,v", Attr: []string{"speed"},
		Steps: new(0), Every: 100, RNG: math.MaxUint64, Direction: "both",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestBadJSONIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"zzz": 1}`:                        `no option "zzz"`,
		`{"zzz": null}`:                     `no option "zzz"`,
		`{"max-time": 1}`:                   `did you mean "max_time"`,
		`{"Last": true}`:                    `did you mean "last"`,
		`{"input": "v"}`:                    `did you mean "inputs"`,
		`{"every": 0}`:                      "whole number from 1",
		`{"title": true}`:                   "no switch",
		`{"last": "maybe"}`:                 "true or false",
		`{"seeds": [[1, 2, 3]]}`:            "strings or numbers",
		`{"step": {}}`:                      "strings or numbers",
		`{"step": ""}`:                      "needs a value",
		`{"grid": 4}`:                       "an option of ftle and map, not of trace",
		`{"command": "draw", "last": true}`: `no command "draw"`,
		`[]`:                                "JSON object",
	} {
		spec := job.Spec{Title: "kept"}
		err := json.Unmarshal([]byte(text), &spec)
		if !errors.Is(err, job.ErrUsage) || !strings.Contains(err.Error(), want) || spec.Title != "kept" {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzSpec takes JSON as far as the missing volume.
func FuzzSpec(f *testing.F) {
	f.Add(`{"seeds": ["disk:0,0,0:1,0,0:2:5"], "step": "1cell", "crop": "0:1,0:1,0:1", "steps": 5, "shard": "1/3"}`)
	f.Add(`{"command": "ftle", "max_time": "6h", "grid": [3, 3], "memory": "1GB", "periodic": "x:dup"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var spec job.Spec
		if json.Unmarshal([]byte(text), &spec) != nil {
			return
		}
		spec.Inputs = nil
		if _, err := job.Run(t.Context(), spec, job.IO{}); !errors.Is(err, job.ErrUsage) {
			t.Errorf("got %v", err)
		}
	})
}
