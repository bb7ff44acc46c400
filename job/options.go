package job

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// An Option describes a field of [Spec], for a front end to offer.
type Option struct {
	// Name is that of the flag, such as "max-time". Key is that in JSON, such as "max_time".
	Name string `json:"name"`
	Key  string `json:"key"`
	// Placeholder stands for the value in the help, as "FILE" does. It is empty for a switch.
	Placeholder string `json:"placeholder,omitzero"`
	// Help says what the option does, and Topic is its heading in the help.
	Help  string `json:"help"`
	Topic string `json:"topic"`
	// Choices are values to suggest. There may be others.
	Choices []string `json:"choices,omitzero"`
	// Repeats says that the option takes a list of values.
	Repeats bool `json:"repeats,omitzero"`
	// Opens says that [Open] takes the option.
	Opens bool `json:"opens,omitzero"`
}

// Options lists the options of a value of Spec.Command, in the order of the help. An unknown command has none.
func Options(command string) []Option {
	command = cmp.Or(command, defaultCommand)
	options := make([]Option, 0, len(declarations()))
	for _, d := range declarations() {
		if slices.Contains(d.commands, command) {
			options = append(options, d.describe(command))
		}
	}
	return options
}

// Set gives the option of this Name or Key a value, spelled as on the command line, or adds it to a list.
// A switch takes "true" or "false". Set the Command first. A value that is taken may yet be refused by [Run].
func (s *Spec) Set(name, text string) error {
	if s == nil {
		return errNoSpec
	}
	d, err := find(strings.ReplaceAll(name, "_", "-"), func(d declaration) string { return d.name })
	if err != nil {
		return err
	}
	return s.set(d, text)
}

var errNoSpec = usage.Errorf("the Spec is nil")

// find returns the option that is called so, in one of its two spellings.
func find(called string, spelling func(declaration) string) (declaration, error) {
	var known []string
	for _, d := range declarations() {
		if known = append(known, spelling(d)); spelling(d) == called {
			return d, nil
		}
	}
	if near := spell.Nearest(called, append(known, "command", "inputs")); near != "" && near != called {
		return declaration{}, usage.Errorf("there is no option %q; did you mean %q?", called, near)
	}
	return declaration{}, usage.Errorf("there is no option %q", called)
}

// set leaves the Spec as it was if the value is refused.
func (s *Spec) set(d declaration, text string) error {
	command, err := s.command()
	if err != nil {
		return err
	}
	if !slices.Contains(d.commands, command) {
		return usage.Errorf("-%s is an option of %s, not of %s", d.name, spell.List(d.commands, "and"), command)
	}
	form, choices := d.form(command)
	if text == "" {
		return usage.NoValue(d.name, cmp.Or(form, "true|false"))
	}
	changed := *s
	field := changed.field(d)
	if d.isList() && !d.repeats(command) && field.Len() > 0 {
		return usage.Errorf("%s takes only one -%s", command, d.name)
	}
	if err := d.store(field.Addr().Interface(), text, choices); err != nil {
		return usage.BadValue(d.name, text, err)
	}
	*s = changed
	return nil
}

func (s *Spec) field(d declaration) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(d.Index)
}

// command returns the name of a command that exists.
func (s *Spec) command() (string, error) {
	name := cmp.Or(s.Command, defaultCommand)
	if commands[name] == nil {
		known := slices.Sorted(maps.Keys(commands))
		return "", usage.Errorf("there is no command %q; choose %s", name, spell.List(known, "or"))
	}
	return name, nil
}

// checked returns a copy whose every value has been through set, so that a literal meets the same rules as a flag.
func (s *Spec) checked() (checked Spec, err error) {
	if checked.Command, err = s.command(); err != nil {
		return Spec{}, err
	}
	checked.Inputs = slices.Clone(s.Inputs)
	for _, d := range declarations() {
		field := s.field(d)
		if field.IsZero() {
			continue
		}
		texts, isList := field.Interface().([]string)
		if !isList {
			texts = []string{fmt.Sprint(reflect.Indirect(field))}
		}
		for _, text := range texts {
			if err := checked.set(d, text); err != nil {
				return Spec{}, err
			}
		}
	}
	return checked, nil
}
