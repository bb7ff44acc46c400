package cli

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

const (
	helpWidth  = 100
	flagColumn = 26

	tagline     = "trace streamlines and pathlines through vector fields, on the CPU or a GPU"
	conventions = "Flags take one dash or two, before or after the operands; -- ends them. " +
		"Results go to -o or standard output, and the summary to standard error. " +
		"-version shows the version, the vector path and the GPU."
	statuses = "0 done, 1 bad input or failure, 2 bad usage, 3 the check disagreed, 130 interrupted."
)

func helpCommand() command {
	return command{
		name: "help", operands: "[COMMAND]", summary: "show a command's examples and flags",
		choices: []string{"info", "probe", "gen", "bench", "ftle", "map", "merge", "completion", "man"},
		run: func(_ context.Context, out *console, operands []string) error {
			all := commands()
			c, ok := findCommand(all, strings.Join(operands, " "))
			if !ok && len(operands) > 0 {
				return usage.Errorf("there is no command %q; 'flowtrace -help' lists them",
					strings.Join(operands, " "))
			}
			return out.print(help(all, c))
		},
	}
}

// briefHelp is for someone who typed the program's name and nothing else.
func briefHelp(all []command) string {
	var b strings.Builder
	writeExamples(&b, all[0].examples[:3])
	b.WriteString("'flowtrace -help' lists all commands and flags.\n")
	return b.String()
}

func help(all []command, c command) string {
	var b strings.Builder
	if c.isDefault() {
		fmt.Fprintf(&b, "flowtrace: %s\n\n", tagline)
	} else {
		fmt.Fprintf(&b, "%s: %s\n\n", c.invocation(), c.summary)
	}
	writeExamples(&b, c.examples)
	b.WriteString("Usage:\n")
	if !c.isDefault() {
		all = []command{c}
	}
	var rows [][]string
	for _, each := range all {
		rows = append(rows, []string{each.invocation() + " " + each.operands, each.summary})
	}
	fmt.Fprintf(&b, "  %s\n", strings.Join(spell.Aligned(rows), "\n  "))
	if c.about != "" {
		fmt.Fprintf(&b, "\n%s\n", wrap(c.about, 0))
	}
	for _, t := range c.topics() {
		fmt.Fprintf(&b, "\n%s:\n", t.title)
		for _, o := range t.options {
			writeOption(&b, o)
		}
	}
	if c.isDefault() {
		fmt.Fprintf(&b, "\n%s\n%s\n", wrap(conventions, 0), wrap("Exit status: "+statuses, 0))
	}
	return b.String()
}

func writeExamples(b *strings.Builder, examples []example) {
	if len(examples) == 0 {
		return
	}
	b.WriteString("Examples:\n")
	for _, e := range examples {
		fmt.Fprintf(b, "  # %s\n  %s\n", e.purpose, e.line)
	}
	b.WriteString("\n")
}

func writeOption(b *strings.Builder, o option) {
	head := strings.TrimRight("  -"+o.name+" "+o.value, " ")
	if len(head) > flagColumn-2 {
		b.WriteString(head + "\n")
		head = ""
	}
	fmt.Fprintf(b, "%-*s%s\n", flagColumn, head, wrap(o.help, flagColumn))
}

// wrap breaks text that starts at a column, and indents the later lines to it. Line breaks in text are kept.
func wrap(text string, column int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.SplitSeq(paragraph, " ") {
			if line != "" && column+utf8.RuneCountInString(line+word) > helpWidth {
				lines, line = append(lines, strings.TrimRight(line, " ")), ""
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", column))
}
