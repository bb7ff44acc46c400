package job_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/job"
)

func TestEvenSeedsShardAndMerge(t *testing.T) {
	const line = "-seeds even:6 -attr speed"
	folder := t.TempDir()
	for i := range 2 {
		csvOf(t, fmt.Sprint(line, " -shard ", i, "/2 -o ", folder, "/{shard}.npz"))
	}
	want, report := csvOf(t, line+" -direction both")
	if got, _ := csvOf(t, fmt.Sprintf("merge %s/1.npz %[1]s/0.npz", folder)); got != want {
		t.Errorf("merge gives\n%.500sand a single run\n%.500s", got, want)
	}
	if report.Stops["crowded"] == 0 || !strings.Contains(want, ",crowded,") || len(report.Warnings) > 0 {
		t.Errorf("the summary is\n%s", report.Text)
	}
}

func TestABareDistanceOnASphereCountsDegrees(t *testing.T) {
	const rest = " -last true -crop 0:27,0:27,9:9" + lonLat
	_, degrees := csvOf(t, "-seeds even:2"+rest)
	_, length := csvOf(t, "-seeds even:222.39km"+rest)
	if degrees.Seeds != length.Seeds || degrees.Seeds < 10 {
		t.Errorf("two degrees give %d lines, and their length %d", degrees.Seeds, length.Seeds)
	}
}

func TestEvenLinesBetweenFacesFollowTheUnitVector(t *testing.T) {
	for more, want := range map[string]string{"": "samples", "-max-time 50": "off", "-normalize off -steps 9": "off"} {
		_, report := csvOf(t, "-seeds even:9 -last true -interpolate faces "+more)
		if !strings.Contains(report.Text, "normalize "+want) {
			t.Errorf("%s: the summary is\n%s", more, report.Text)
		}
	}
}

func TestBadEvenSeedsAreUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"-seeds even:0 absent":                     `the distance "0"`,
		"-seeds even:1:2 absent":                   "the form is even:D",
		"-seeds even:1 -direction forward absent":  "cannot go with -direction forward",
		"-seeds even:1 -seeds point:1,1,1 absent":  "cannot go with other -seeds",
		"map -seeds even:1 absent":                 "map cannot take it",
		"probe -seeds even:1 absent":               "probe cannot take it",
		"-seeds even:2 -interval 1":                "cannot go with -section or -interval",
		"-seeds even:1km":                          "the volume has no unit of length",
		"-seeds even:1e-3":                         "the distance is too small",
		"-seeds even:2 -max-time 1 -diffusivity 1": "lines cross",
	} {
		_, err := job.Run(t.Context(), specOf(t, line), job.IO{})
		if !errors.Is(err, job.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestEvenLinesAreWrappedUnasked(t *testing.T) {
	line := "-seeds even:3 -periodic x " + writeIsland(t, 1)
	got, _ := csvOf(t, line)
	if want, _ := csvOf(t, line+" -wrap true"); got != want {
		t.Error("the lines differ from those with -wrap")
	}
}

func TestADistanceWiderThanTheDomainIsWarnedOf(t *testing.T) {
	_, report := csvOf(t, "-seeds even:18 -last true "+writeIsland(t, 1))
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "0.83 times as wide") {
		t.Errorf("the warnings are %q", report.Warnings)
	}
}
