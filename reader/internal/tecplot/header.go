package tecplot

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

var (
	token = regexp.MustCompile(`"[^"]*"|'[^']*'|\([^)]*\)|\[[^\]]*\]|=|[^\s,="'(\[]+(\([^)]*\)|\[[^\]]*\])?`)
	// records are the words that begin one.
	records = []string{
		"TITLE", "FILETYPE", "VARIABLES", "ZONE", "DATASETAUXDATA", "VARAUXDATA", "TEXT", "GEOMETRY", "CUSTOMLABELS",
	}
	// setting is such as [3-5,7]=CELLCENTERED or [1,2]=1, or only the variables.
	setting = regexp.MustCompile(`\[([^\]]*)\]\s*(?:=\s*(\w+))?`)
)

// A header is the text before some numbers.
type header struct {
	variables []string
	// zones has the settings of each ZONE by their names, in upper case. One that only shares has no numbers.
	zones []map[string]string
	// last is the record to which the numbers belong.
	last string
}

func parseHeader(text string) (h header) {
	tokens := token.FindAllString(text, -1)
	for i := 0; i < len(tokens); i++ {
		word, assigned := strings.ToUpper(tokens[i]), i+2 < len(tokens) && tokens[i+1] == "="
		switch {
		case slices.Contains(records, word) && (word != "ZONE" || !assigned):
			if h.last = word; word == "ZONE" {
				h.zones = append(h.zones, map[string]string{})
			}
		case word == "=":
		case h.last == "VARIABLES":
			h.variables = append(h.variables, unquoted(tokens[i]))
		case word == "AUXDATA":
			i += 3
		case assigned:
			if i += 2; h.last == "ZONE" {
				h.zones[len(h.zones)-1][word] = strings.ToUpper(unquoted(tokens[i]))
			}
		}
	}
	return h
}

func unquoted(word string) string { return strings.TrimSpace(strings.Trim(word, `"'`)) }

// A zone is what its settings say.
type zone struct {
	// dims is zero if only the count of numbers tells it.
	dims [3]int
	// packing is "POINT", "BLOCK" or "".
	packing string
	time    float64
	timed   bool
	atCells []bool
	// source has, for each variable, own, passive, or the number from 1 of the zone that has its values.
	source []int
}

const own, passive = 0, -1

// parseZone takes the settings of the zone that has this number, from 1.
func parseZone(settings map[string]string, number, variables int) (z zone, err error) {
	z.packing = cmp.Or(settings["DATAPACKING"], settings["F"])
	if kind := settings["ZONETYPE"]; kind != "" && kind != "ORDERED" || strings.HasPrefix(z.packing, "FE") {
		return z, dataset.Unsupported("a zone of finite elements is not supported; interpolate it to an ordered zone")
	} else if z.packing != "" && z.packing != "POINT" && z.packing != "BLOCK" {
		return z, fmt.Errorf("the packing %q is neither POINT nor BLOCK", z.packing)
	}
	for a, key := range []string{"I", "J", "K"} {
		if settings["I"]+settings["J"]+settings["K"] == "" {
			break
		}
		if z.dims[a], err = strconv.Atoi(cmp.Or(settings[key], "1")); err != nil || z.dims[a] < 1 {
			return z, fmt.Errorf("%s=%s is no count of nodes", key, settings[key])
		}
	}
	if text, ok := settings["SOLUTIONTIME"]; ok {
		if z.time, z.timed = parseNumber([]byte(text)); !z.timed || z.time-z.time != 0 {
			return z, fmt.Errorf("SOLUTIONTIME=%s is no finite number", text)
		}
	}
	z.atCells, z.source = make([]bool, variables), make([]int, variables)
	locations := settings["VARLOCATION"]
	if !strings.Contains(locations, "[") { // the older form has a word for each variable
		words := token.FindAllString(strings.Trim(locations, "()"), -1)
		for i, word := range words {
			locations += fmt.Sprintf("[%d]=%s ", i+1, word)
		}
	}
	shared := settings["VARSHARELIST"] + strings.NewReplacer("(", "[", ")", "]").Replace(settings["D"])
	return z, errors.Join(
		eachVariable(locations, variables, func(i int, where string) { z.atCells[i] = where == "CELLCENTERED" }),
		eachVariable(settings["PASSIVEVARLIST"], variables, func(i int, _ string) { z.source[i] = passive }),
		eachVariable(shared, variables, func(i int, from string) {
			if z.source[i], _ = strconv.Atoi(from); z.source[i] < 1 {
				z.source[i] = max(number-1, 1)
			}
		}))
}

// eachVariable calls set with the index of each variable in a list of settings, and with its value.
func eachVariable(list string, variables int, set func(index int, value string)) error {
	for _, found := range setting.FindAllStringSubmatch(list, -1) {
		for span := range strings.FieldsFuncSeq(found[1], func(c rune) bool { return c == ',' }) {
			from, to, _ := strings.Cut(span, "-")
			first, _ := strconv.Atoi(strings.TrimSpace(from))
			last, _ := strconv.Atoi(strings.TrimSpace(cmp.Or(to, from)))
			if first < 1 || last < first || last > variables {
				return fmt.Errorf("%q is not among the %d variables", span, variables)
			}
			for i := first; i <= last; i++ {
				set(i-1, found[2])
			}
		}
	}
	return nil
}
