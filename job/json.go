package job

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// UnmarshalJSON replaces the Spec. An unknown key is an error, as is what [Spec.Set] refuses, and null is the default.
// It takes more than is written: a number for a string, one item for a list, and an array such as [64, 64, 1] for a
// value with commas.
func (s *Spec) UnmarshalJSON(data []byte) error {
	if s == nil {
		return errNoSpec
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return usage.Errorf("a job must be a JSON object: %w", err)
	}
	var spec Spec
	command, err := jsonTexts("command", members["command"])
	if err != nil {
		return err
	}
	spec.Command = strings.Join(command, ",")
	if spec.Inputs, err = jsonTexts("inputs", members["inputs"]); err != nil {
		return err
	}
	delete(members, "command")
	delete(members, "inputs")
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := spec.setJSON(key, members[key]); err != nil {
			return err
		}
	}
	*s = spec
	return nil
}

func (s *Spec) setJSON(key string, value json.RawMessage) error {
	d, err := find(key, func(d declaration) string { return d.key })
	if err != nil {
		return err
	}
	if string(value) == "true" || string(value) == "false" {
		if d.Type.Kind() != reflect.Bool {
			return usage.Errorf("%q is no switch, so it cannot be %s; it takes %s", key, value, d.Tag.Get("value"))
		}
		return s.set(d, string(value))
	}
	texts, err := jsonTexts(key, value)
	if err != nil {
		return err
	}
	if !d.isList() && texts != nil {
		texts = []string{strings.Join(texts, ",")}
	}
	for _, text := range texts {
		if err := s.set(d, text); err != nil {
			return err
		}
	}
	return nil
}

// jsonTexts spells a string, a number, or each item of an array of those. A number keeps all its digits.
func jsonTexts(key string, value json.RawMessage) (texts []string, _ error) {
	var items []json.RawMessage
	if len(value) > 0 && json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	for _, item := range items {
		var text string
		var number json.Number
		switch {
		case json.Unmarshal(item, &text) == nil:
		case json.Unmarshal(item, &number) == nil:
			text = number.String()
		default:
			return nil, usage.Errorf("%q takes strings or numbers, not %.40s", key, item)
		}
		texts = append(texts, text)
	}
	return texts, nil
}
