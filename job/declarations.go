package job

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/parse"
)

// An option is declared by one field of Spec, and nowhere else. A heading "# Topic: commands" among the fields starts
// a topic of the help, and says which commands take its options. The field's type says what a value is, and its tags:
//
//	json   the key, which with - for _ is the flag
//	value  what stands for the value in the help; words in lower case, set off by |, are the only choices
//	in     the commands that take it, if not those of the heading
//	ftle   the value in that command, and likewise in any other, if it differs
//	once   the commands in which a list has only one item
//	open   "ok" if a Field takes it as a default for its jobs, though it is not under the heading "The field"
//	zero   "ok" if a number may be zero; it is never negative
//	max    the greatest whole number, if not the greatest int32
//
// The field's comment is the help. A paragraph "For ftle: …" replaces it in that command, and a paragraph
// "Usual values: …" lists what completion offers, unless there are "Usual values for map: …".

//go:embed spec.go
var specSource string

// A declaration is what spec.go says of one option.
type declaration struct {
	reflect.StructField
	key, name  string
	topic      string
	commands   []string
	paragraphs []string
}

var declarations = sync.OnceValue(func() (all []declaration) {
	_, body, _ := strings.Cut(specSource, "type Spec struct {")
	var topic, commands, comment string
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "// # "); ok {
			topic, commands, _ = strings.Cut(heading, ": ")
			continue
		}
		if text, ok := strings.CutPrefix(line, "//"); ok {
			comment += cmp.Or(text, "\n")
			continue
		}
		name, _, _ := strings.Cut(line, " ")
		if field, ok := reflect.TypeFor[Spec]().FieldByName(name); ok && topic != "" {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			all = append(all, declaration{
				StructField: field, key: key, name: strings.ReplaceAll(key, "_", "-"), topic: topic,
				commands:   strings.Fields(cmp.Or(field.Tag.Get("in"), commands)),
				paragraphs: strings.Split(strings.TrimSpace(comment), "\n "),
			})
		}
		comment = ""
	}
	return all
})

// form returns what stands for the value in a command, and the choices if there are no others.
func (d declaration) form(command string) (value string, choices []string) {
	value = cmp.Or(d.Tag.Get(command), d.Tag.Get("value"))
	if value != "" && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789|") == "" {
		choices = strings.Split(value, "|")
	}
	return value, choices
}

// shapesField reports whether the option says how a volume is read, and opens whether a Field takes it at all.
func (d declaration) shapesField() bool { return d.topic == "The field" }
func (d declaration) opens() bool       { return d.shapesField() || d.Tag.Get("open") == "ok" }

func (d declaration) isList() bool { return d.Type.Kind() == reflect.Slice }

func (d declaration) repeats(command string) bool {
	return d.isList() && !slices.Contains(strings.Fields(d.Tag.Get("once")), command)
}

func (d declaration) describe(command string) Option {
	o := Option{Name: d.name, Key: d.key, Topic: d.topic, Repeats: d.repeats(command), Opens: d.opens()}
	o.Placeholder, o.Choices = d.form(command)
	var general, own []string
	for _, paragraph := range d.paragraphs {
		label, text, _ := strings.Cut(paragraph, ": ")
		switch only, isFor := strings.CutPrefix(label, "For "); {
		case label == "Usual values":
			o.Choices = strings.Fields(text)
		case label == "Usual values for "+command:
			own = strings.Fields(text)
		case strings.HasPrefix(label, "Usual values for "):
		case !isFor || !slices.Contains(d.commands, only):
			general = append(general, paragraph)
		case only == command:
			o.Help = text
		}
	}
	if own != nil {
		o.Choices = own
	}
	o.Help = cmp.Or(o.Help, strings.Join(general, "\n"))
	return o
}

// store reads text into a field, as far as the field's type and tags can. Grammars are applied when the job is run.
func (d declaration) store(field any, text string, choices []string) (err error) {
	least, number := 1, parse.Positive
	if d.Tag.Get("zero") == "ok" {
		least, number = 0, parse.NonNegative
	}
	most, _ := strconv.Atoi(d.Tag.Get("max"))
	whole := parse.Whole(least, cmp.Or(most, math.MaxInt32))
	switch field := field.(type) {
	case *string:
		if *field = text; choices != nil {
			*field = strings.ToLower(text)
			_, err = parse.Choice(text, choices)
		}
	case *[]string:
		*field = append(slices.Clip(*field), text) // a copy of the Spec may share the array
	case *bool:
		if *field, err = strconv.ParseBool(text); err != nil {
			err = errors.New("give true or false")
		}
	case *int:
		*field, err = whole(text)
	case **int:
		*field = new(int)
		**field, err = whole(text)
	case *uint64:
		if *field, err = strconv.ParseUint(text, 10, 64); err != nil {
			err = fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
		}
	case *float64:
		*field, err = number(text)
	default:
		err = fmt.Errorf("an option cannot be a %v", d.Type)
	}
	return err
}
