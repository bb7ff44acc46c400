//go:build cgo && unix

package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/inforecord"
	"github.com/flowtrace/flowtrace/internal/keywords"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/internal/system/version"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// A request is what flowtrace_start is given. Its keys are promised.
type request struct {
	Do      string   `json:"do"`
	Spec    job.Spec `json:"spec"`
	Dataset *dataset `json:"dataset"`
	Field   int64    `json:"field"`
	// Seeds, or else Stdin, stands for the seeds "-".
	Seeds   *buffer `json:"seeds"`
	Stdin   *buffer `json:"stdin"`
	Batches bool    `json:"batches"`
	Result  *result `json:"result"`
	// Density has a trace sum one, and give it with its last event.
	Density bool `json:"density"`
	// HasGrid says that the caller kept the Grid of earlier lines in this field.
	HasGrid bool `json:"has_grid"`
	// Faces has lines come with their result's Faces.
	Faces bool `json:"faces"`
	// OnDevice has the results of a run put on a GPU. Array is one to download from there.
	OnDevice bool    `json:"on_device"`
	Array    *buffer `json:"array"`
}

// requests has the keys that each takes, beside "do".
var requests = map[string]struct {
	serve func(*call, *request) (event, error)
	keys  string
}{
	"version":  {(*call).version, ""},
	"info":     {(*call).info, "spec"},
	"open":     {(*call).open, "spec dataset"},
	"run":      {(*call).run, "spec field seeds stdin batches density has_grid faces on_device"},
	"save":     {(*call).save, "spec result"},
	"backdrop": {(*call).backdrop, "spec field"},
	"steps":    {(*call).steps, "result"},
	"download": {(*call).download, "array"},
}

func parseRequest(text string) (*request, error) {
	var r request
	var members map[string]json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := cmp.Or(decoder.Decode(&r), json.Unmarshal([]byte(text), &members)); err != nil {
		return nil, usage.Mark(err)
	}
	kind, known := requests[r.Do]
	if !known {
		return nil, usage.Errorf("there is no request %q; choose %s",
			r.Do, spell.List(slices.Sorted(maps.Keys(requests)), "or"))
	}
	for key := range members {
		if key != "do" && !slices.Contains(strings.Fields(kind.keys), key) {
			return nil, usage.Errorf("the request %q takes no %q", r.Do, key)
		}
	}
	return &r, nil
}

func (*call) version(*request) (event, error) { return event{Version: version.String()}, nil }

func (c *call) info(r *request) (event, error) {
	options, err := r.Spec.ReaderOptions()
	if err != nil {
		return event{}, err
	}
	info, err := reader.Inspect(c.ctx, options, r.Spec.Inputs...)
	return event{Info: record(info)}, err
}

func (c *call) open(r *request) (_ event, err error) {
	var field *job.Field
	var loan card.Loan
	if r.Dataset == nil {
		field, err = job.Open(c.ctx, r.Spec)
	} else if data, invalid := r.Dataset.forReader(c.ctx, &loan); invalid == nil {
		field, err = job.OpenDataset(loan.In(c.ctx), r.Spec, data)
	} else {
		err = invalid
	}
	if err != nil {
		return event{}, err
	}
	for _, warning := range field.Info().Warnings {
		c.warn(c.ctx, warning)
	}
	device := cmp.Or(r.Spec.Device, new(loan.Device()))
	return event{Field: newHandle(newOpenField(field, *device)), Info: record(field.Info())}, nil
}

func record(info reader.Info) *inforecord.Record {
	record := inforecord.New(info)
	record.Notes, record.Warnings = keywords.RewriteAll(record.Notes), keywords.RewriteAll(record.Warnings)
	record.Refusal = keywords.Rewrite(record.Refusal)
	return &record
}

func (c *call) save(r *request) (event, error) {
	if r.Result != nil && (r.Result.Kind == "ftle" || r.Result.Kind == "density") {
		grid, values, err := r.Result.scalar()
		if err != nil {
			return event{}, err
		}
		behind := r.Result.Backdrop
		if r.Result.Kind == "density" {
			return event{}, job.SaveDensity(c.ctx, r.Spec, &trace.Density{Grid: grid, Values: values, Backdrop: behind})
		}
		return event{}, job.SaveFTLE(c.ctx, r.Spec, &trace.FTLE{Grid: grid, Values: values, Backdrop: behind})
	}
	if r.Result != nil && r.Result.Kind == "map" {
		m, err := r.Result.asMap()
		if err != nil {
			return event{}, err
		}
		return event{}, job.SaveMap(c.ctx, r.Spec, m)
	}
	lines, err := r.Result.lines()
	if err != nil {
		return event{}, err
	}
	return event{}, job.SaveLines(c.ctx, r.Spec, lines)
}

// steps gives the two columns of a CSV that follow from the arrays of lines.
func (c *call) steps(r *request) (event, error) {
	lines, err := r.Result.lines()
	if err != nil {
		return event{}, err
	}
	points := lines.Points.Len() / 3
	done := event{Result: &result{Kind: "steps"}}
	steps, err := addArray[int32](done.Result, "step", "<i4", points)
	if err != nil {
		return done, err
	}
	times, err := addArray[float64](done.Result, "t", "<f8", points)
	for line := 0; line < lines.Len() && err == nil; line++ {
		for i := range lines.Count(line) {
			at := int(lines.Offsets[line]) + i
			steps[at], times[at] = int32(lines.StepAt(line, i)), lines.TAt(line, i)
		}
	}
	return done, err
}
