package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// An option is one flag.
type option struct {
	name    string
	value   string // stands for the value in the help; empty for a switch
	help    string
	choices []string // offered by completion
	repeats bool     // every value counts, not only the last
	// set takes "true" for a switch. Its error names the flag.
	set func(text string) error
}

func (o option) takesValue() bool { return o.value != "" }

func (o option) takesPath() bool {
	return slices.Contains([]string{"FILE", "MESH", "DIR", "FILE|SOURCE"}, o.value)
}

func (o option) suggesting(choices ...string) option {
	o.choices = choices
	return o
}

// texts collects a flag's values as they were typed. The parser's own lists would split them at commas.
type texts []string

func (t *texts) Set(text string) error { *t = append(*t, text); return nil }
func (t *texts) String() string        { return strings.Join(*t, " ") }

func (o option) flag() cli.Flag {
	if o.takesValue() {
		return &cli.GenericFlag{Name: o.name, Value: &texts{}}
	}
	return &cli.BoolFlag{Name: o.name}
}

// apply sets the option, if it was given.
func (o option) apply(parsed *cli.Context) error {
	if !o.takesValue() {
		if parsed.Bool(o.name) {
			return o.set("true")
		}
		return nil
	}
	given := *parsed.Generic(o.name).(*texts)
	if !o.repeats {
		given = given[max(len(given)-1, 0):]
	}
	for _, text := range given {
		if text == "" {
			return usage.NoValue(o.name, o.value)
		}
		if err := o.set(text); err != nil {
			return err
		}
	}
	return nil
}

// toggle returns a flag that takes no value.
func toggle(name string, dst *bool, help string) option {
	return option{name: name, help: help, set: func(string) error { *dst = true; return nil }}
}

// single returns a flag whose last value is parsed into dst.
func single[T any](name, value string, dst *T, read func(string) (T, error), help string) option {
	return option{name: name, value: value, help: help, set: func(text string) (err error) {
		if *dst, err = read(text); err != nil {
			return usage.BadValue(name, text, err)
		}
		return nil
	}}
}

// choice returns a flag that takes one of the words in "a|b|c", and stores the value at the same place.
func choice[T any](name, words string, dst *T, values []T, help string) option {
	choices := strings.Split(words, "|")
	return single(name, words, dst, func(text string) (T, error) {
		i, err := parse.Choice(text, choices)
		return values[i], err
	}, help).suggesting(choices...)
}
