package reader

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const hour, day = 3600, 86400

// timed is ones with times, whose clock is described as "unit" or "unit|calendar".
func timed(clock string, times []float64, descriptions ...string) []dataset.Array {
	unit, calendar, _ := strings.Cut(clock, "|")
	arrays := ones([3]dataset.Label{}, descriptions...)
	for i := range arrays {
		arrays[i].Times = dataset.Times{Values: times, Unit: unit, Calendar: calendar}
	}
	return arrays
}

// at returns a wind at these times.
func at(clock string, times ...float64) []dataset.Array { return timed(clock, times, "u|m/s", "v|m/s") }

func TestTimesOfSeveralFiles(t *testing.T) {
	type contents = [][]dataset.Array
	type times = []float64
	const hours, days = "hours since 2000-01-01", "days since 2000-01-02 00:00:00"
	const months, meanMonth = "months since 2000-01-01", 31556925.9747 / 12
	bare := func(clock string, values ...float64) []dataset.Array { return timed(clock, values, "u", "v") }
	for name, c := range map[string]struct {
		files   contents
		opts    Options
		times   times
		verdict string
	}{
		"two epochs":    {contents{at(hours, 0, 6), at(days, 0.5)}, Options{}, times{0, 6 * hour, 1.5 * day}, ""},
		"unit supplied": {contents{bare("", 1, 2)}, Options{TimeUnit: "min"}, times{60, 120}, ""},
		"no times":      {contents{bare(""), bare("")}, Options{DT: "3", TimeUnit: "h"}, times{0, 3 * hour}, ""},
		"all the same":  {contents{bare("", 0), bare("", 0)}, Options{DT: "0.5"}, times{0, 0.5}, "warning: -dt"},
		"needless dt":   {contents{bare("", 1, 2)}, Options{DT: "5"}, times{1, 2}, "warning: -dt is ignored"},
		"dt as a step":  {contents{bare("")}, Options{DT: "5"}, nil, "warning: -step"},
		"apart": {contents{timed("s", times{1, 2}, "u"), timed("s", times{1, 2}, "v")}, Options{}, times{1, 2},
			""},
		"out of order": {contents{at("", 2), at("", 1)}, Options{}, nil, "error: does not come after"},
		"with and not": {contents{at(hours, 1), at("", 2)}, Options{}, nil, "error: one scale"},
		"at other times": {contents{timed("s", times{1, 2}, "u"), timed("s", times{1, 3}, "v")},
			Options{}, nil, "error: same times"},
		"fewer steps": {contents{bare("", 1), timed("", times{2}, "u")}, Options{}, nil, "error: time steps"},
		"vectors missing": {contents{timed("", nil, "u", "v", "p"), timed("", nil, "p")},
			Options{}, nil, "error: b: this time step lacks"},

		"own calendars": {contents{at("days since 1-1-1", 0), at("days since 1-1-1|proleptic_gregorian", 0)},
			Options{}, times{0, 2 * day}, ""},
		"unlike calendars": {contents{at(days+"|noleap", 0), at(days+"|360_day", 1)}, Options{}, nil,
			"error: calendars"},
		"one garbled epoch": {contents{at("h since spin-up", 0), at("h since spin-up", 1)}, Options{}, times{0, hour},
			""},
		"two garbled epochs": {contents{at("h since spring", 0), at("h since fall", 1)}, Options{}, nil, "error: fall"},
		"no calendar":        {contents{at(hours+"|none", 0), at(days+"|none", 1)}, Options{}, nil, "error: none"},
		"unknown units":      {contents{bare("orbits", 0), bare("turns", 1)}, Options{}, nil, "error: -time-unit"},
		"unknown unit":       {contents{at("orbits", 0, 1)}, Options{}, times{0, 1}, "warning: -time-unit"},
		"unit restated":      {contents{at("h", 0, 1)}, Options{TimeUnit: hours}, times{0, hour}, ""},
		"unit denied":        {contents{at("h", 0, 1)}, Options{TimeUnit: "d"}, times{0, hour}, "warning: -time-unit"},
		"epoch denied": {contents{at(days, 0, 1)}, Options{TimeUnit: "d since 1999-01-01"}, times{0, day},
			"warning: -time-unit"},
		"per hour or second": {contents{bare(hours, 0, 1)}, Options{}, times{0, hour}, "warning: per second"},
		"per frame": {contents{timed("s", times{0, 1}, "u|px/frame", "v|px/frame")}, Options{}, times{0, 1},
			"warning: per second"},

		"even months": {contents{at(months+"|360_day", 0, 1)}, Options{}, times{0, 30 * day}, ""},
		"even years":  {contents{at("years|noleap", 0, 1)}, Options{}, times{0, 365 * day}, ""},
		"mean months": {contents{at(months, 0, 1)}, Options{}, times{0, meanMonth}, "warning: -time-unit months"},
		"accepted":    {contents{at(months, 0, 1)}, Options{TimeUnit: "months"}, times{0, meanMonth}, ""},
		"set months":  {contents{at(months, 0, 1)}, Options{TimeUnit: "30d"}, times{0, 30 * day}, ""},
		"set calendar": {contents{at(""), at("")}, Options{DT: "1month", TimeUnit: "d 360_day"}, times{0, 30 * day},
			""},
		"stored years": {contents{timed("years|noleap", times{0, 2}, "u|m/yr", "v|m a-1")}, Options{}, times{0, 2},
			""},
		"stored months": {contents{bare(months, 0, 1)}, Options{}, times{0, 1}, ""},

		"midnight": {contents{at(hours, 0, 24), at(days, 0, 1), at(days, 1)}, Options{}, times{0, day, 2 * day}, ""},
		"restart":  {contents{at("s", 0), at("s", 0, 5)}, Options{}, times{0, 5}, ""},
		"rounded":  {contents{at("s", 0, 0.1), at("s", 0.0999999, 0.2)}, Options{}, times{0, 0.1, 0.2}, ""},
		"overlap":  {contents{at("s", 0, 1, 2), at("s", 1, 2, 3)}, Options{}, nil, "error: does not come after"},
		"repeated": {contents{at("s", 0), at("s", 1), at("s", 1)}, Options{}, nil, "error: does not come after"},
	} {
		t.Run(name, func(t *testing.T) {
			v, err := assembled(c.opts, c.files...)
			if checkVerdict(t, verdict(v, err), c.verdict); err == nil && !slices.Equal(v.Header().Times, c.times) {
				t.Errorf("got the times %v, want %v", v.Header().Times, c.times)
			}
		})
	}
}

func TestFilesJoinForEveryVariable(t *testing.T) {
	v, err := assembled(Options{}, timed("s", []float64{0, 1, 2}, "u", "p"), timed("s", []float64{2, 3}, "u", "p"),
		timed("s", []float64{0, 1, 2, 3}, "v"))
	checkVerdict(t, verdict(v, err), "")
	var got []int
	for _, s := range v.source.(*source).scalars["p"] {
		got = append(got, s.snapshot)
	}
	if !slices.Equal(got, []int{0, 1, 2, 1}) {
		t.Errorf("the scalar has the snapshots %v", got)
	}
}

func TestParsingTimes(t *testing.T) {
	dated, _ := assembled(Options{}, timed("hours since 2000-01-01", []float64{0, 6}, "u|km/h", "v|km/h"))
	steady, _ := assembled(Options{}, timed("", nil, "u|m/day", "v|m/day"))
	bare, _ := assembled(Options{}, timed("", nil, "u", "v"))
	model, _ := assembled(Options{}, at("days since 2000-01-01|360_day", 0, 30))
	stated, _ := assembled(Options{TimeUnit: "months since 2000-02-30 360_day"}, at("", 0, 1))
	aeons, _ := assembled(Options{}, timed("Myr", []float64{0, 5}, "bx|G", "by|G"))
	garbled, _ := assembled(Options{}, at("hours since the start", 0, 6))
	monthly, _ := assembled(Options{}, timed("months since 2000-01-01", []float64{0, 5}, "u", "v"))
	ice, _ := assembled(Options{}, timed("years since 2000-01-01|noleap", []float64{0, 5}, "u|m/yr", "v|m/yr"))
	const fails = -1
	for _, c := range []struct {
		parse func(string) (float64, error)
		text  string
		want  float64
	}{
		{dated.ParseTime, "90", 90}, {dated.ParseTime, "1.5h", 5400},
		{dated.ParseTime, "2000-01-02T01:00+01:00", 86400},
		{dated.ParseTime, "2000-02-30", fails}, {dated.ParseTime, "NaN", fails}, {dated.ParseDuration, "4d", 345600},
		{dated.ParseDuration, "2000-01-02", fails},
		{dated.ParseDuration, "5m", fails}, {steady.ParseDuration, "6h", 0.25},
		{steady.ParseTime, "6h", fails}, {bare.ParseDuration, "1e-3", 0.001},
		{bare.ParseDuration, "6h", fails}, {bare.ParseTime, "2000-01-01", fails},
		{model.ParseTime, "2000-02-30", 59 * day}, {model.ParseTime, "2000-01-31", fails},
		{model.ParseDuration, "2months", 60 * day}, {model.ParseTime, "1yr", 360 * day},
		{stated.ParseTime, "2000-04", 31 * day}, {dated.ParseTime, "20000102T0600", 1.25 * day},
		{aeons.ParseTime, "3", 3}, {aeons.ParseDuration, "500kyr", 0.5},
		{monthly.ParseTime, "2000-03-01", fails}, {monthly.ParseTime, "2", 2},
		{ice.ParseTime, "2003-01-01", 3}, {ice.ParseDuration, "730d", 2},
		{garbled.ParseTime, "2000-01-01", fails}, {garbled.ParseTime, "1h", 3600},
	} {
		if got, err := c.parse(c.text); (err != nil) != (c.want == fails) || err == nil && got != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.text, got, err, c.want)
		}
	}
	if field, err := flow.Load(t.Context(), dated, 1); err != nil || field.Nodes()[0][0] != 1.0/3600 {
		t.Errorf("km/h do not become km/s where times are seconds: %v", err)
	}
}
