package cli

import (
	"slices"

	"github.com/flowtrace/flowtrace/job"
)

// topicsOf returns the flags of a job's command, which set the fields of spec.
func topicsOf(spec *job.Spec) (topics []topic) {
	for _, o := range job.Options(spec.Command) {
		if len(topics) == 0 || topics[len(topics)-1].title != o.Topic {
			topics = append(topics, topic{title: o.Topic})
		}
		t := &topics[len(topics)-1]
		t.options = append(t.options, option{
			name: o.Name, value: o.Placeholder, help: o.Help, choices: o.Choices, repeats: o.Repeats,
			set: func(text string) error { return spec.Set(o.Name, text) },
		})
	}
	return topics
}

// flagsOf returns one topic of the flags of tracing, for a command that is no job.
func flagsOf(spec *job.Spec, title string) topic {
	topics := topicsOf(spec)
	return topics[slices.IndexFunc(topics, func(t topic) bool { return t.title == title })]
}

const fieldTitle = "The field"

// A regrouping moves flags to the end of the topic with this title, for the sake of one command's help.
type regrouping struct {
	title string
	names []string
}

func (r regrouping) apply(topics []topic) []topic {
	var moved []option
	for _, name := range r.names {
		for i, t := range topics {
			moved, topics[i] = append(moved, t.only(name).options...), t.without(name)
		}
	}
	target := &topics[slices.IndexFunc(topics, func(t topic) bool { return t.title == r.title })]
	target.options = append(target.options, moved...)
	return slices.DeleteFunc(topics, func(t topic) bool { return len(t.options) == 0 })
}
