package output

import (
	"slices"
	"testing"
)

func TestOnlyThePictureOfASectionNeedsNoSpeed(t *testing.T) {
	for _, c := range []struct {
		path, color     string
		section, traced bool
	}{
		{"a.png", "", false, true},
		{"a.png", "", true, false},
		{"a.png", "speed", true, true},
		{"a.html", "", true, true},
	} {
		set := Set{Paths: []string{c.path}}
		set.Options.Color = c.color
		if extras := set.Extras(false, c.section); slices.Contains(extras, "speed") != c.traced {
			t.Errorf("%+v: the extras are %q", c, extras)
		}
	}
}
