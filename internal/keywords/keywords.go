// Package keywords rewrites the command's messages for callers that have keywords in place of flags.
package keywords

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/job"
)

var (
	// mention is a flag, and the word after it, which may be its value.
	mention = regexp.MustCompile(`(^|[\s(])-([a-z]+(?:-[a-z]+)*)(?: ([^\s;()]*[^\s;().,:]))?`)
	// notProse is what only a value would hold, or the name of an axis.
	notProse = regexp.MustCompile(`[^a-z']|^[xyz]$`)

	optionsByName = sync.OnceValue(func() map[string]job.Option {
		options := map[string]job.Option{}
		for _, command := range []string{"merge", "map", "ftle", "probe", "trace"} {
			for _, option := range job.Options(command) {
				options[option.Name] = option
			}
		}
		return options
	})
)

// Rewrite spells "-max-time 4d" as `max_time="4d"`, and a flag that has no value after it as `max_time=`.
func Rewrite(message string) string {
	var out strings.Builder
	message = strings.TrimSuffix(message, "; -help shows examples")
	for {
		at := mention.FindStringSubmatchIndex(message)
		if at == nil {
			return out.String() + message
		}
		option, known := optionsByName()[message[at[4]:at[5]]]
		end := at[5]
		switch {
		case !known:
			out.WriteString(message[:end])
		case option.Placeholder == "":
			out.WriteString(message[:at[3]] + option.Key + "=True")
		case at[6] >= 0 && isValue(option, message[at[6]:at[7]], message[at[7]:]):
			out.WriteString(message[:at[3]] + option.Key + "=" + literal(message[at[6]:at[7]]))
			end = at[7]
		default:
			out.WriteString(message[:at[3]] + option.Key + "=")
		}
		message = message[end:]
	}
}

// isValue tells a value from the next word of a sentence. A value that was refused has a colon after it.
func isValue(option job.Option, word, rest string) bool {
	if _, isFlag := optionsByName()[strings.TrimPrefix(word, "-")]; isFlag && word[0] == '-' {
		return false
	}
	ends := rest == "" || rest[0] == ':' || strings.HasPrefix(rest, " or -")
	return ends || notProse.MatchString(word) || slices.Contains(option.Choices, word)
}

func literal(value string) string {
	if strings.Trim(value, "-0123456789.") == "" || strings.ContainsAny(value, `"'`) {
		return value
	}
	return `"` + value + `"`
}

// RewriteAll returns a copy with each message rewritten.
func RewriteAll(messages []string) []string {
	messages = slices.Clone(messages)
	for i, message := range messages {
		messages[i] = Rewrite(message)
	}
	return messages
}
