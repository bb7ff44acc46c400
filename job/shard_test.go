package job_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/writer"
)

func digestOf(t *testing.T, line string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "part.npz")
	csvOf(t, line+" -shard 0/500 -o "+path)
	shard, err := writer.ReadShard(path)
	check(t, err)
	return shard.Digest
}

func TestTheDigestIsOfTheResolvedJob(t *testing.T) {
	seed, npy := filepath.Join(t.TempDir(), "seed.txt"), writeABC(t, "v.npy")
	check(t, os.WriteFile(seed, []byte("1 2 3\n"), 0o600))
	const series = tornado + " " + tornado

	// The lines of a group are one job, and no two groups are.
	groups := [][]string{
		{
			"", "-step 0.25cell", "-step 25e-2cells", "-steps 1e3", "-normalize nodes", "-method rk4", "-every 1",
			"-direction forward", "-seeds random:1e3", "-rng 0", "-min-speed 0", "-time 0", "-color speed",
			"-dtype f32 -endian little -layout interleaved -dims 28", "-origin 0,0,0 -spacing 1 -coords cartesian",
			"-crop 0:27,0:27,0:27", "-threads 1 -backend cpu -check off -memory 1GB",
		},
		{"-step 0.5cell"}, {"-steps 999"}, {"-steps 0"}, {"-normalize samples"}, {"-every 2"}, {"-rng 1"},
		{"-direction both"}, {"-last true"}, {"-attr speed", "-attr speed,speed"}, {"-color length"},
		{"-layout planar"}, {"-mask speed:0.01"}, {"-spacing 2"}, {"-periodic x"},
		{"-section y=0", "-section y=-0.0", "-section y=0 -attr crossing"}, {"-section y=1"}, {"-section x=0"},
		{"-section y=0 -crossings 2", "-section y=0 -crossings 2 -steps 1e6"}, {"-section plane:0,0,0:1,1,0"},
		{"-crop 0:9,0:9,0:9"}, {"-crop 1:10,0:9,0:9 -origin -1,0,0"},
		{"-method rk45", "-method rk45 -tol 1e-5"}, {"-method rk45 -tol 1e-4"},
		{"-max-time 2", "-max-time 2.0 -normalize off -steps 1e6"}, {"-max-time 2 -steps 1000"},
		{"-seeds point:1,2,3", "-seeds point:1.0,2e0,+3", "-seeds " + seed}, {"-seeds point:1,2,4"},
		{"-seeds grid:3", "-seeds grid:3,3,3"}, {"-seeds grid:9,3,1"}, {"-seeds random:27"},
		{"-seeds line:0,0,0:1,1,1:9"}, {"-seeds line:0,0,1e-30:1,1,1:9"},
		{"-seeds sphere:9,9,9:1:9"}, {"-seeds sphere:9,9,9:2:9"},
		{series, series + " -dt 1 -time 0"}, {series + " -dt 1s"}, {series + " -dt 2"}, {series + " -time 1"},
		{npy, npy + " -axes xyz -normalize samples"}, {npy + " -axes zyx"},
		{"ftle -max-time 1", "ftle -max-time 1 -grid 28 -normalize off -step 0.25cell"}, {"ftle -max-time 1 -grid 9"},
	}
	seen := map[string]string{}
	for _, group := range groups {
		digest := digestOf(t, group[0])
		if other, ok := seen[digest]; ok {
			t.Errorf("%q and %q have one digest", group[0], other)
		}
		seen[digest] = group[0]
		for _, line := range group[1:] {
			if digestOf(t, line) != digest {
				t.Errorf("%q and %q have different digests", group[0], line)
			}
		}
	}
}

func TestShardsSpelledOtherwiseMergeAndResume(t *testing.T) {
	folder := t.TempDir()
	const spelled = "-seeds random:2e1 -step 0.25cell -steps 1000 -normalize nodes -method rk4 -every 1"
	to := " -resume true -o " + folder + "/{shard}.npz"
	csvOf(t, "-seeds random:20 -shard 0/2"+to)
	for i, want := range []bool{true, false} {
		if _, report := csvOf(t, fmt.Sprint(spelled, " -shard ", i, "/2", to)); report.Resumed != want {
			t.Errorf("shard %d: %s", i, report.Text)
		}
	}
	got, _ := csvOf(t, "merge "+folder+"/0.npz "+folder+"/1.npz")
	if want, _ := csvOf(t, "-seeds random:20"); got != want {
		t.Error("the merged lines differ from the single run's")
	}
}

// The files in testdata were written by earlier versions, as the README there says.
const releasedJob = "-seeds disk:16,16,4:0,0,1:4:5 -seeds point:-1,0,0 -steps 6 -attr length"

func TestReleasedShardsMerge(t *testing.T) {
	for _, name := range []string{"testdata/lines", "testdata/ftle", "testdata/section", "testdata/drift"} {
		got, report := csvOf(t, "merge "+name+"1.npz "+name+"0.npz")
		if got != readFile(t, name+".csv") {
			t.Errorf("%s: got\n%s", name, got)
		}
		var want job.Report
		check(t, json.Unmarshal([]byte(readFile(t, name+".json")), &want))
		want.Version, want.Text, want.Seconds = report.Version, report.Text, report.Seconds
		if !reflect.DeepEqual(report, &want) {
			t.Errorf("%s: got %+v, want %+v", name, report, want)
		}
	}
}

func TestReleasedShardsAreTracedAgainAndNotMixed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.npz")
	check(t, os.WriteFile(path, []byte(readFile(t, "testdata/lines1.npz")), 0o600))
	_, report := csvOf(t, releasedJob+" -shard 1/2 -resume true -o "+path)
	if report.Resumed || !strings.Contains(fmt.Sprint(report.Warnings), "are from an earlier version and") {
		t.Errorf("resumed: %v; warnings: %q", report.Resumed, report.Warnings)
	}
	want := "testdata/lines0.npz and " + path + " are from an earlier version and"
	_, err := job.Run(t.Context(), specOf(t, "merge testdata/lines0.npz "+path), job.IO{})
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestMergeGivesTheWarningsOfASingleRun(t *testing.T) {
	folder := t.TempDir()
	for _, line := range []string{
		"-seeds random:20 -pathlines true -max-time 3 -dt 0.01 -axes xyz " + tornado + " " + tornado,
		"-seeds random:5 -step 3cell", "-seeds line:-1,0,0:-2,0,0:5", "-seeds line:-1,0,0:9,9,9:2",
	} {
		for i := range 3 {
			csvOf(t, fmt.Sprint(line, " -shard ", i, "/3 -o ", folder, "/{shard}.npz"))
		}
		_, want := csvOf(t, line)
		_, got := csvOf(t, fmt.Sprintf("merge %s/2.npz %[1]s/0.npz %[1]s/1.npz", folder))
		quiet := strings.HasSuffix(line, ":2") // though one shard has only a seed that lies outside
		if !reflect.DeepEqual(got.Warnings, want.Warnings) || (len(want.Warnings) == 0) != quiet {
			t.Errorf("%s: merge warns of %q, and a single run of %q", line, got.Warnings, want.Warnings)
		}
	}
}

func TestMergeAndResumeSayWhichOptionDiffers(t *testing.T) {
	folder := t.TempDir()
	to := " -o " + folder + "/{shard}.npz"
	csvOf(t, "-shard 0/2"+to)
	for option, want := range map[string]string{
		"-steps 9": "-steps (1000 against 9)", "-rng 4": "-rng (0 against 4)", "-step 0.5cell": "-step",
		"-direction both": "-direction", "-normalize off": "-normalize (nodes against off)",
		"-seeds grid:10": "-seeds", "-min-speed 0.5": "-min-speed (0 against 0.5)", "-periodic x": "-periodic",
		"-mask speed:1": `-mask ("" against "speed:1")`, "-method rk45": "-method and -tol (0 against 1e-05)",
		"-section y=9": "-section (none against y=9)",
		"-spacing 2":   "the grid (-crop, -origin, -spacing, -coords)", "-last true": "-last (false against true)",
	} {
		csvOf(t, option+" -shard 1/2"+to)
		_, err := job.Run(t.Context(), specOf(t, "merge "+folder+"/0.npz "+folder+"/1.npz"), job.IO{})
		if err == nil || !strings.HasSuffix(err.Error(), "1.npz differ in "+want) {
			t.Errorf("%s: got %v, want %q", option, err, want)
		}
		name, _, _ := strings.Cut(want, " ")
		if _, report := csvOf(t, "-shard 1/2 -resume true"+to); !strings.Contains(fmt.Sprint(report.Warnings), name) {
			t.Errorf("%s: resuming warns of %q", option, report.Warnings)
		}
	}
	if _, report := csvOf(t, "merge "+folder+"/0.npz "+folder+"/1.npz"); len(report.Warnings) > 0 {
		t.Errorf("merge repeats what was said of resuming: %q", report.Warnings)
	}
}

func TestResumeKeepsAFinishedShardOfAnotherSplit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.npz")
	csvOf(t, "-shard 0/4 -o "+path)
	finished := readFile(t, path)
	for _, share := range []string{"0/1", "1/3", "0/8 -steps 3"} {
		_, err := job.Run(t.Context(), specOf(t, "-resume true -shard "+share+" -o "+path), job.IO{})
		if err == nil || !strings.Contains(err.Error(), "finished shard 0 of 4") || readFile(t, path) != finished {
			t.Errorf("as shard %s: got %v, and the file has changed: %v", share, err, readFile(t, path) != finished)
		}
	}
}

func TestMergeGivesTheTravelTimesOfASingleRun(t *testing.T) {
	folder := t.TempDir()
	const seeds = "-seeds random:2 -seeds face:z-:60 -stop-at sphere:14,14,9:5 -direction both"
	for _, line := range []string{seeds, seeds + " -last true -normalize off", "-seeds face:z-:2 -direction both"} {
		for i := range 3 {
			csvOf(t, fmt.Sprint(line, " -shard ", i, "/3 -o ", folder, "/{shard}.npz"))
		}
		_, want := csvOf(t, line)
		_, got := csvOf(t, fmt.Sprintf("merge %s/2.npz %[1]s/0.npz %[1]s/1.npz", folder))
		if !reflect.DeepEqual(got.Sources, want.Sources) || len(want.Sources[len(want.Sources)-1].Outlets) == 0 {
			t.Errorf("%s: merge says\n%s\nand a single run\n%s", line, got.Text, want.Text)
		}
	}
}
