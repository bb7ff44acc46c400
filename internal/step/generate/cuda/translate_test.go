package cuda

import (
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

func translateBody(t *testing.T, body string) (string, error) {
	t.Helper()
	source, err := dataflow.ParseSource("package p\nfunc f(a, b int32, x float32, small uint8, list []int32) {\n" +
		body + "\n}\nfunc hostOnly() { defer hostOnly() }")
	if err != nil {
		t.Fatal(err)
	}
	return translate(source, map[string]bool{"f": true})
}

func TestGoKeepsItsMeaning(t *testing.T) {
	for body, want := range map[string]string{
		"a = a>>1*b + a&1":            "(((a >> 1l) * b) + (a & 1))",
		"for i := range a { i++ }":    "int32_t i = turn1;",
		"a &^= b":                     "a &= ~ b",
		"x = 1.0 / 3":                 "0x1.555556p-02f",
		"small = (small + small) / 2": "uint8_t(small + small)",
		"{ a := a + 1; b = a }":       "int32_t a_ = (a + 1);",
		"long := a; b = long":         "b = long_;",
		"a, b = b, a":                 "auto &left1 = b; auto right1 = a;",
	} {
		if got, err := translateBody(t, body); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %v and\n%s\nwant %s", body, err, got, want)
		}
	}
}

func TestWhatCWouldGetWrongIsRefused(t *testing.T) {
	for _, body := range []string{
		"for { switch { case a > 0: break } }", "x = min(x, 1)", "list = list[1:]",
		"for i := range list { a = list[i] }",
		"switch { default: a++; case a > 0: a-- }", "defer f(a, b, x, small, list)", "list = []int32{1}",
	} {
		if _, err := translateBody(t, body); err == nil || !strings.Contains(err.Error(), "p.go:3:") {
			t.Errorf("%s: got %v, want an error with its place", body, err)
		}
	}
}
