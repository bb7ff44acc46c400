package job_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/job"
)

const (
	spherical   = " -coords spherical -origin 1,0.5,0 -spacing 0.1,0.05,0.05"
	cylindrical = " -coords cylindrical -origin 1,0,0 -spacing 0.1,0.05,0.1"
	lonLat      = " -coords lonlat"
)

func TestASectionIsNamedByItsValue(t *testing.T) {
	inKilometres := filepath.Join(t.TempDir(), "v.csv")
	const table = "x [km],y [km],u [m/s],v [m/s]\n0,0,1,0\n2,0,1,0\n0,2,1,0\n2,2,1,0\n"
	check(t, os.WriteFile(inKilometres, []byte(table), 0o600))
	for line, want := range map[string]string{
		"y=14": "y=14", "x=+1.50e1": "x=15", "z=-0": "z=0", "plane:1,2,3.0:-0,1,1": "plane:1,2,3:0,1,1",
		"z=1" + spherical: "phi=1", "r=2" + spherical: "r=2", "theta=1rad" + spherical: "theta=1",
		"z=1" + cylindrical: "Z=1", "Z=1" + cylindrical: "Z=1", "R=2" + cylindrical: "R=2",
		"phi=45deg" + cylindrical: "phi=0.7853981633974483", "lon=3" + lonLat: "lon=3", "y=3°" + lonLat: "lat=3",
		"x=700m " + inKilometres: "x=0.7", "x=0.7km " + inKilometres: "x=0.7",
	} {
		if _, report := csvOf(t, "-seeds random:1 -steps 1 -section "+line); report.Section != want {
			t.Errorf("%s is the section %s, want %s", line, report.Section, want)
		}
	}
}

func TestBadSectionsAreUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"-crossings 2 absent":                 "-crossings needs -section",
		"-section y=1 -every 2 absent":        "cannot go with -every",
		"-section y absent":                   "-section y: give the value of a coordinate",
		"-section w=1 absent":                 `no coordinate "w"`,
		"-section y=nan absent":               "not a finite number",
		"-section y=1blob absent":             "not a finite number",
		"-section plane:1,2,3 absent":         "a part is missing; the form is plane:P:NORMAL",
		"-section plane:1,2,3:0,0,0 absent":   "the normal is zero",
		"-section plane:1,2,3:0,0,1:4 absent": "the form is plane:P:NORMAL",
		"-section phi=0":                      "-section phi=0: the coordinates of this grid are x, y and z",
		"-section Z=0" + spherical:            "are r, theta and phi",
		"-section theta=0" + cylindrical:      "are R, phi and Z",
		"-section y=1km":                      "the volume's y has no unit",
		"-section phi=1km" + cylindrical:      "phi is in radians, to which km cannot be converted",
		"-section z=0 -crop 0:27,0:27,0:0":    "flat",

		"-section phi=0 -crop 0:27,0:0,0:27" + cylindrical: "-periodic along a flat φ",
	} {
		_, err := job.Run(t.Context(), specOf(t, line), job.IO{})
		if !errors.Is(err, job.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestSectionsShardAndCountTheirCrossings(t *testing.T) {
	folder := t.TempDir()
	for _, more := range []string{"", "-direction backward", "-direction both", "-direction both -last true"} {
		line := "-seeds random:7 -section x=14 -crossings 3 -steps 400 -attr length " + more
		for i := range 2 {
			csvOf(t, fmt.Sprint(line, " -color crossing -shard ", i, "/2 -o ", folder, "/{shard}.npz"))
		}
		want, single := csvOf(t, line)
		got, merged := csvOf(t, fmt.Sprintf("merge %s/1.npz %[1]s/0.npz", folder))
		if got != want {
			t.Errorf("%s: merge gives\n%sand a single run\n%s", more, got, want)
		}
		crossings := int64(strings.Count(want, ",1\n") + strings.Count(want, ",-1\n"))
		for _, report := range []*job.Report{single, merged} {
			counted := report.Crossings != nil && *report.Crossings == crossings &&
				strings.Contains(report.Text, fmt.Sprintf("x=14, %d crossings\n", crossings))
			if counted == strings.Contains(more, "-last") || report.Section != "x=14" ||
				report.Stops["crossings"] == 0 {
				t.Errorf("%s: there are %d crossings, and the summary is\n%s", more, crossings, report.Text)
			}
		}
	}
}

func TestCrossingMayBeAskedForAndDrawn(t *testing.T) {
	const line = "-seeds random:3 -section x=14 -steps 200"
	want, _ := csvOf(t, line)
	picture := filepath.Join(t.TempDir(), "a.png")
	if got, _ := csvOf(t, line+" -attr crossing -color crossing -size 99x99 -o - -o "+picture); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestASectionThatNoLineCrossesGetsAWarning(t *testing.T) {
	_, report := csvOf(t, "-seeds point:14,14,14 -steps 2 -section z=20")
	if got := fmt.Sprint(report.Warnings); !strings.Contains(got, "no line crosses the section z=20") {
		t.Errorf("the warnings are %s", got)
	}
}

func TestASectionOutsideGetsOneWarning(t *testing.T) {
	shard := filepath.Join(t.TempDir(), "0.npz")
	const traced = "-seeds point:14,14,14 -steps 2 -section z=99 -shard 0/1 -o "
	for _, line := range []string{traced + shard, "merge " + shard} {
		_, report := csvOf(t, line)
		if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "the section lies outside") {
			t.Errorf("%s: the warnings are %q", line, report.Warnings)
		}
	}
}
