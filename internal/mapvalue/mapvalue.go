package mapvalue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// The values. The name of a scalar follows Integral.
const (
	Q        = "q"
	QPerp    = "qperp"
	Twist    = "twist"
	Length   = "length"
	Time     = "time"
	Link     = "link"
	Ends     = "ends"
	Integral = "integral:"
)

// EndColumns are what Ends stands for.
var EndColumns = []string{"x_backward", "y_backward", "z_backward", "x_forward", "y_forward", "z_forward"}

// Resolve returns each of the values once, or the default ones if there are none.
func Resolve(values []string) (resolved []string, _ error) {
	if len(values) == 0 {
		return []string{Q, Length, Link}, nil
	}
	plain := []string{Q, QPerp, Twist, Length, Time, Link, Ends}
	for _, value := range values {
		if scalar, ok := strings.CutPrefix(value, Integral); (!ok || scalar == "") && !slices.Contains(plain, value) {
			return nil, fmt.Errorf("a map has no value %q; choose %s",
				value, spell.List(append(plain, Integral+"NAME"), "or"))
		}
		if !slices.Contains(resolved, value) {
			resolved = append(resolved, value)
		}
	}
	return resolved, nil
}

// Columns returns the names that values have in a flow.Map.
func Columns(values []string) (columns []string) {
	for _, value := range values {
		if value == Ends {
			columns = append(columns, EndColumns...)
		} else {
			columns = append(columns, value)
		}
	}
	return columns
}

// Names returns those of a map's columns.
func Names(m *flow.Map) (names []string) {
	for _, value := range m.Values {
		names = append(names, value.Name)
	}
	return names
}

// LinkNames returns the spelling for each of a map's codes.
func LinkNames(m *flow.Map) []string {
	names := make([]string, len(m.Links))
	for i, link := range m.Links {
		names[i] = link.String()
	}
	return names
}

// Pick returns the place of the column that an output of one value holds: that of this name, or else the first.
func Pick(columns []string, name string) (int, error) {
	if i := slices.Index(columns, name); i >= 0 || name == "" {
		return max(i, 0), nil
	}
	return 0, fmt.Errorf("the map has no column %q; it has %s", name, spell.List(columns, "and"))
}

// Scalars returns those of the source that values need.
func Scalars(values []string) (scalars []string) {
	for _, value := range values {
		if scalar, ok := strings.CutPrefix(value, Integral); ok {
			scalars = append(scalars, scalar)
		}
	}
	return scalars
}
