package netcdf

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// asText returns what every reader can decode: UTF-8, with no zero to end it early.
func asText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// claimNames returns a name that is allowed and free for each of these. Those that need no change choose first.
func claimNames(taken column.Names, names []string) []string {
	claimed := make([]string, len(names))
	for _, unchanged := range []bool{true, false} {
		for i, name := range names {
			if allowed := allowedName(name, i); (allowed == name) == unchanged {
				claimed[i] = taken.Claim(allowed)
			}
		}
	}
	return claimed
}

// allowedName follows the format's grammar. A name that is cut short ends in its number.
func allowedName(name string, number int) string {
	const longest = 128 // of libnetcdf's 256 bytes, which leaves room for prefixes
	if name = norm.NFC.String(strings.ToValidUTF8(name, "_")); len(name) > longest {
		name = fmt.Sprint(strings.ToValidUTF8(name[:longest], ""), "_", number)
	}
	name = strings.Map(func(r rune) rune {
		if r == '/' || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, name)
	if rest, spaced := strings.CutSuffix(name, " "); spaced {
		name = rest + "_"
	}
	isStart := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) }
	if strings.IndexFunc(name, isStart) != 0 { // a leading _ is the library's
		name = "attr_" + name
	}
	return name
}
