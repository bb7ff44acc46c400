package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/internal/system/version"
)

func manCommand() command {
	return command{
		name: "man", summary: "print the man page",
		examples: []example{{"read it", "flowtrace man | man -l -"}},
		run: func(_ context.Context, out *console, operands []string) error {
			if len(operands) > 0 {
				return usage.Errorf("man takes no operands")
			}
			return out.print(manPage(commands()))
		},
	}
}

func manPage(all []command) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH FLOWTRACE 1 \"\" \"flowtrace %s\" \"User Commands\"\n", roff(version.String()))
	fmt.Fprintf(&b, ".SH NAME\nflowtrace \\- %s\n.SH SYNOPSIS\n.nf\n", tagline)
	for _, c := range all {
		fmt.Fprintf(&b, "%s\n", strings.TrimSpace(`\fB`+c.invocation()+`\fR `+roff(c.operands)))
	}
	fmt.Fprintf(&b, ".fi\n.SH DESCRIPTION\n%s\n.PP\n%s\n.SH EXAMPLES\n", roff(all[0].about), roff(conventions))
	writeManExamples(&b, all[0].examples)
	b.WriteString(".SH OPTIONS\n")
	for _, t := range all[0].topics() {
		fmt.Fprintf(&b, ".SS %s\n", t.title)
		writeManOptions(&b, t.options)
	}
	b.WriteString(".SH COMMANDS\n")
	for _, c := range all[1:] {
		writeManCommand(&b, c, all[0])
	}
	fmt.Fprintf(&b, ".SH EXIT STATUS\n%s\n", statuses)
	return b.String()
}

// writeManCommand describes in full only the flags that the main command does not share.
func writeManCommand(b *strings.Builder, c, main command) {
	about := strings.TrimSpace(strings.ToUpper(c.summary[:1]) + c.summary[1:] + ". " + c.about)
	fmt.Fprintf(b, ".SS %s\n%s\n", c.invocation(), roff(about))
	writeManExamples(b, c.examples)
	var shared []string
	writeManOptions(b, slices.DeleteFunc(c.options(), func(o option) bool {
		if same, ok := main.option(o.name); ok && same.help == o.help {
			shared = append(shared, "-"+o.name)
			return true
		}
		return false
	}))
	if shared != nil {
		fmt.Fprintf(b, ".PP\nAs under OPTIONS: %s.\n", roff(strings.Join(shared, ", ")))
	}
}

func writeManExamples(b *strings.Builder, examples []example) {
	for _, e := range examples {
		fmt.Fprintf(b, ".TP\n%s:\n\\fB%s\\fR\n", roff(e.purpose), roff(e.line))
	}
}

func writeManOptions(b *strings.Builder, options []option) {
	for _, o := range options {
		fmt.Fprintf(b, ".TP\n\\fB\\-%s\\fR \\fI%s\\fR\n%s\n", roff(o.name), roff(o.value), roff(o.help))
	}
}

// roff escapes text for a man page.
func roff(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '-':
			b.WriteString(`\-`)
		case r == '\n':
			b.WriteString("\n.br\n\\&")
		case r == '\\' || r == '\'' || r == '.' && b.Len() == 0 || r > '~':
			fmt.Fprintf(&b, `\[u%04X]`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
