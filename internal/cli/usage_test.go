package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// No file that these lines name exists, so each must be refused before any is read.
func TestBadUsageIsFoundFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"-last":                                  "no volume",
		"v -step NaN":                            "-step NaN: give a size above zero",
		"v -step 0":                              "-step 0",
		"v -step -1":                             "-step -1",
		"v -step Inf":                            "-step Inf",
		"v -step 1e999":                          "-step 1e999",
		"v -step 0cell":                          "not above zero",
		"v -step 3kg":                            "-step 3kg",
		"v -step 1km -max-time 1":                "a step is no length",
		"v -max-length 1h":                       "a length such as 1km",
		"v -seeds sphere:0,0,0:1h:5":             "a length such as 1km",
		"v -step 1h -normalize samples":          "a step is a time only with",
		"v -step":                                "-step needs a value",
		"v -o=":                                  "-o needs a value",
		"v -last=maybe":                          "-last",
		"v -steps -1":                            "whole number from 0 to 2,147,483,647",
		"v -steps 3e9":                           "whole number",
		"v -steps 1.5":                           "whole number",
		"v -every 0":                             "whole number from 1",
		"v -method rk45 -tol 0":                  "-tol 0",
		"v -tol 1e-3":                            "need -method rk45",
		"v -max-time 0":                          "-max-time 0",
		"v -max-time -6h":                        "-max-time -6h",
		"v -max-length -1":                       "-max-length -1",
		"v -min-speed -1":                        "below zero",
		"v -time NaN":                            "-time NaN",
		"v -time soon":                           "-time soon",
		"v -dt 0":                                "-dt",
		"v -time-unit parsec":                    "-time-unit",
		"v -mask speed:x":                        "-mask",
		"v -max-time 1 -normalize nodes":         "cannot go with -normalize nodes",
		"v -pathlines -normalize samples":        "cannot go with -normalize samples",
		"v -direction up":                        "choose forward, backward or both",
		"v -periodic x,w":                        `"w" is not x, y or z`,
		"v -periodic x,x:dup":                    "twice",
		"v -attr speed,,time":                    "a name is missing",
		"v -dims 0,1,1":                          "-dims 0,1,1",
		"v -dims 1,2,3,4":                        "three counts",
		"v -dims 2000000":                        "the limit is",
		"v -origin 1,2":                          "three numbers",
		"v -spacing 1,0,1":                       "cannot be zero",
		"v -crop 3:2,0:1,0:1":                    "in that order",
		"v -grid 3":                              "of 'flowtrace ftle' and 'flowtrace map', not of 'flowtrace'",
		"v -crop 0:1":                            "the form is",
		"v -memory 512":                          "as in 512MB",
		"v -memory lots":                         "512MB",
		"v -memory -1GB":                         "512MB",
		"v -threads -1":                          "-threads -1",
		"v -rng -1":                              "-rng -1",
		"v -seed s.txt":                          "did you mean -seeds?",
		"v --normalise off":                      "did you mean -normalize?",
		"prob v":                                 "did you mean 'flowtrace probe'?",
		"v -zzz":                                 "'flowtrace -help' lists them",
		"v -grid 1,1,1":                          "a flag of 'flowtrace ftle'",
		"v -seeds random":                        "a part is missing; the form is random:N",
		"v -seeds random:0":                      "whole number from 1",
		"v -seeds random:1e13":                   "1,099,511,627,776",
		"v -seeds grid:1e5,1e5,1e5":              "too many seeds",
		"v -seeds random:5:0,0,0":                "a part is missing",
		"v -seeds point:1,2,3:4":                 "the form is point:P",
		"v -seeds point:1,2,NaN":                 "finite",
		"v -seeds sphere:0,0,0:-1:5":             "not above zero",
		"v -seeds disk:0,0,0:0,0,0:1:5":          "the normal is zero",
		"v -seeds surface:wall.stl":              "surface:MESH:N",
		"v -seeds cube:5":                        `no source "cube"`,
		"v -seeds - -seeds -":                    "only once",
		"v -o lines.xyz":                         "end the name in one of .csv",
		"v -o a.png -view sideways":              "sideways",
		"v -o a.png -size 10x10":                 "pixels",
		"v -o a.png -size big":                   "1600x1200",
		"v -o p{shard}.npz":                      "needs -shard",
		"v -shard 3/3":                           "less than n",
		"v -shard 1":                             "give i/n",
		"v -resume -o a.npz":                     "-resume needs -shard",
		"v -resume -shard 0/2 -o a.csv":          "-resume needs",
		"info":                                   "no volume",
		"info v -last":                           "not of 'flowtrace info'",
		"probe v -o a.npz":                       "probe writes .csv",
		"gen -o a.raw":                           "abc: ",
		"gen storm -o a.raw":                     "tornado: ",
		"gen abc":                                "-o abc.npz",
		"gen abc -o a.png":                       "end the name in",
		"map v -values q,Q":                      `no value "Q"`,
		"map v -grid 2:0,0,0":                    "the form is",
		"map v -grid 2 -seeds random:3":          "not both",
		"map v -color twist":                     `no column "twist"`,
		"map v -o a.vtp":                         "end the name in",
		"map v -shard 0/2":                       "ends in .npz",
		"map v -crossings 2":                     "a flag of",
		"ftle v":                                 "needs -max-time",
		"ftle v -max-time 1 -o a.vtp":            "end the name in",
		"ftle v -max-time 1 -direction both":     "forward or backward",
		"ftle v -max-time 1 -normalize nodes":    "choose off",
		"ftle v -max-time 1 -shard 0/2":          "ends in .npz",
		"merge -o a.csv":                         "no shards",
		"merge -o a.xyz p.npz":                   "end the name in",
		"v -method rk45 -min-step 2 -max-step 1": "-min-step is above",
	} {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		check(t, err)
		out := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: log}
		status := conclude(t.Context(), out, dispatch(t.Context(), out, strings.Fields(line)))
		check(t, log.Close())
		if message := readFile(t, log.Name()); status != statusUsage || !strings.Contains(message, want) {
			t.Errorf("%s: got status %d and %q, want 2 and %q", line, status, message, want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

// Arguments are sorted before the command is known.
func TestANameTakesAValueEverywhereOrNowhere(t *testing.T) {
	all := commands()
	for _, c := range all {
		for _, o := range c.options() {
			if first, owner, _ := findOption(all, o.name); first.takesValue() != o.takesValue() {
				t.Errorf("-%s differs between %s and %s", o.name, owner.name, c.name)
			}
		}
	}
}

func TestExamplesUseRealFlags(t *testing.T) {
	all := commands()
	for _, c := range all {
		for _, e := range c.examples {
			_, args, _ := strings.Cut(e.line, "flowtrace ")
			args, _, _ = strings.Cut(args, " | ")
			if err := splitArguments(all, strings.Fields(args)).check(all); err != nil {
				t.Errorf("%s: %v", e.line, err)
			}
		}
	}
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	manual := readFile(t, filepath.Join(testenv.Root(t), "docs", "command.md"))
	for _, c := range commands() {
		for _, o := range c.options() {
			named := strings.Contains(manual, "`-"+o.name+" ") || strings.Contains(manual, "`-"+o.name+"`")
			if c.name != "bench" && !named {
				t.Errorf("docs/command.md lacks -%s of %s", o.name, c.invocation())
			}
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}
