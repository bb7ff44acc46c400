package cli

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/job"
)

func TestTheLibraryGivesTheCommandsBytes(t *testing.T) {
	volume := filepath.Join(testenv.Root(t), "testdata", "tornado.raw")
	for line, spec := range map[string]job.Spec{
		"":                             {},
		"-attr time -direction both":   {Attr: []string{"time"}, Direction: "both"},
		"-method rk45 -seeds grid:4":   {Method: "rk45", Seeds: []string{"grid:4"}},
		"probe -rng 3":                 {Command: "probe", RNG: 3},
		"ftle -max-time 2 -grid 5,5,5": {Command: "ftle", MaxTime: "2", Grid: "5,5,5"},
	} {
		stats := filepath.Join(t.TempDir(), "stats.json")
		want, err := exec.Command("flowtrace", append(strings.Fields(line), "-stats", stats, volume)...).Output()
		check(t, err)
		var got bytes.Buffer
		spec.Inputs = []string{volume}
		report, err := job.Run(t.Context(), spec, job.IO{Stdout: &got})
		check(t, err)
		if !bytes.Equal(got.Bytes(), want) || len(want) < 1000 {
			t.Errorf("%q: the library wrote %d bytes, and the command %d others", line, got.Len(), len(want))
		}
		var saved job.Report
		check(t, json.Unmarshal([]byte(readFile(t, stats)), &saved))
		if saved.Text, saved.Seconds = report.Text, report.Seconds; !reflect.DeepEqual(&saved, report) {
			t.Errorf("%q: the library reports %+v, and the command %+v", line, report, saved)
		}
	}
}

func TestEveryFieldOfASpecIsAFlagInTheHelp(t *testing.T) {
	all := commands()
	man, completion := manPage(all), bashCompletion(all)
	for field := range reflect.TypeFor[job.Spec]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "command" || key == "inputs" {
			continue
		}
		name := strings.ReplaceAll(key, "_", "-")
		o, owner, ok := findOption(all, name)
		if !ok || o.help == "" || !strings.Contains(help(all, owner), "\n  -"+name+" ") {
			t.Errorf("Spec.%s is not in the help as -%s", field.Name, name)
		}
		if !strings.Contains(man, `\fB`+roff("-"+name)+`\fR`) || !strings.Contains(completion, " -"+name) {
			t.Errorf("-%s is not in both the man page and the completions", name)
		}
	}
}
