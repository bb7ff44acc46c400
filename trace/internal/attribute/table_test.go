package attribute_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

// Package job cannot import the table, so these tests keep what it says of attributes in step.

func TestCompletionOffersTheTable(t *testing.T) {
	others := map[string][]string{"attr": {"face"}, "color": {"id", "stop", "face", "source"}}
	for _, option := range job.Options("trace") {
		more, ok := others[option.Name]
		if !ok {
			continue
		}
		delete(others, option.Name)
		want := slices.AppendSeq(more, maps.Keys(attribute.Components()))
		if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(option.Choices)), want) {
			t.Errorf("job/spec.go gives -%s the usual values %q, want %q", option.Name, option.Choices, want)
		}
	}
	if len(others) > 0 {
		t.Errorf("there are no such options as %q", others)
	}
}

func TestHelpAndDocsNameEveryAttribute(t *testing.T) {
	for path, passage := range map[string]string{
		"job/spec.go":      `(?s)More values for each point:.*?a scalar`,
		"trace/options.go": `(?s)Attributes names more values.*?a scalar`,
		"docs/command.md":  `More values for each point:.*?a scalar`,
	} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
		if err != nil {
			t.Fatal(err)
		}
		words := regexp.MustCompile(`\w+`).FindAllString(string(regexp.MustCompile(passage).Find(text)), -1)
		for name := range attribute.Components() {
			if !slices.Contains(words, name) {
				t.Errorf("the list of attributes in %s lacks %q", path, name)
			}
		}
	}
}

func TestEveryAttributeColoursAPicture(t *testing.T) {
	for color, components := range attribute.Components() {
		if components > 1 {
			color += ".z"
		}
		spec := job.Spec{
			Inputs: []string{filepath.Join(testenv.Root(t), "testdata", "tornado.raw")}, Seeds: []string{"random:3"},
			Outputs: []string{filepath.Join(t.TempDir(), "lines.png")}, Size: "200x200", Color: color,
		}
		if _, err := job.Run(t.Context(), spec, job.IO{}); err != nil {
			t.Errorf("-color %s: %v; job/internal/output/extras.go says which attribute a colour needs", color, err)
		}
	}
}
