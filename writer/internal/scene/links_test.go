package scene

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
)

// linksOf takes the names of two ends, with a space between them.
func linksOf(pairs ...string) (links []flow.Link) {
	for _, pair := range pairs {
		backward, forward, _ := strings.Cut(pair, " ")
		links = append(links, flow.Link{Backward: backward, Forward: forward})
	}
	return links
}

func TestLinksGetTheFieldsWordsOnlyWhereTheyArePlain(t *testing.T) {
	at := func(z float64) flow.Grid {
		lattice := unitCube
		lattice.Axes[2] = flow.Axis{N: 1, Origin: z}
		return lattice
	}
	shell := FootingOf(testlines.Shell(), testlines.Shell(), nil)
	floor, middle := FootingOf(at(0), unitCube, nil), FootingOf(at(0.5), unitCube, nil)
	body := FootingOf(at(0.5), unitCube, []string{"in/sun.stl"})
	for _, c := range []struct {
		footing     Footing
		link, words string
	}{
		{shell, "x- x-", "closed"}, {shell, "x- x+", "open, outward"}, {shell, "x+ x-", "open, inward"},
		{shell, "x+ x+", "disconnected"}, {shell, "x- y+", ""}, {shell, "x- steps", ""},
		{floor, "z- z-", "closed"}, {floor, "z- x+", "open"}, {floor, "z+ z-", "open"}, {floor, "z- steps", ""},
		{FootingOf(at(1), unitCube, nil), "z+ z+", "closed"}, {middle, "z- z-", ""}, {middle, "wall.stl wall.stl", ""},
		{body, "in/sun.stl in/sun.stl", "closed"}, {body, "x- in/sun.stl", "open"}, {body, "z- z-", ""},
		{body, "masked masked", "no value"}, {body, "in sun.stl/in/sun.stl", ""},
	} {
		want := linksOf(c.link)[0].String()
		if c.words != "" {
			want = c.words + "  (" + want + ")"
		}
		keys := NewLinkScale([]float32{0}, linksOf(c.link), c.footing).Keys
		if len(keys) != 1 || keys[0].Label != want {
			t.Errorf("from %s, the keys are %v, not %q", c.footing.name, keys, want)
		}
	}
}

func TestLinksKeepTheirColours(t *testing.T) {
	footing := FootingOf(unitCube, unitCube, nil)
	names := []string{"z- z-", "z- steps", "x+ y-", "z- z+", "z+ z-"}
	all := NewLinkScale([]float32{0, 1, 1, 2, 3, 4}, linksOf(names...), footing)
	for link, name := range names {
		if alone := NewLinkScale([]float32{0}, linksOf(name), footing); alone.Tone(0) != all.Tone(float32(link)) {
			t.Errorf("%s changes its colour", name)
		}
	}
}

func TestTheRarestLinksAreOther(t *testing.T) {
	names, values := []string{}, []float32{float32(math.NaN())}
	for link := range mostLinks + 3 {
		names = append(names, fmt.Sprintf("z- %d.stl", link))
		values = append(values, slices.Repeat([]float32{float32(link)}, link+1)...)
	}
	scale := NewLinkScale(values, linksOf(names...), Footing{})
	want := []Key{{scale.Tone(2), "other (3 more)"}, {scale.Tone(values[0]), "no value"}}
	if !slices.Equal(scale.Keys[mostLinks:], want) || scale.Tone(3) == scale.Tone(2) {
		t.Errorf("the keys are %v", scale.Keys)
	}
	colors := map[any]bool{}
	for _, key := range scale.Keys {
		colors[scale.Palette[key.Tone]] = true
	}
	if len(colors) != len(scale.Keys) {
		t.Errorf("%d keys have %d colours", len(scale.Keys), len(colors))
	}
}
