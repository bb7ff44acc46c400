package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// A commandLine is the arguments, sorted into flags and operands. The parser would stop at the first operand.
type commandLine struct {
	command  command
	flags    []givenFlag
	operands []string
}

type givenFlag struct {
	name, value string
	hasValue    bool
}

// splitArguments sorts args. The word after a flag that takes a value is that value, whatever it looks like.
func splitArguments(all []command, args []string) commandLine {
	line := commandLine{command: all[0]}
	named := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			line.operands = append(line.operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if c, ok := findCommand(all, arg); ok && !named && line.operands == nil {
				line.command, named = c, true
			} else {
				line.operands = append(line.operands, arg)
			}
			continue
		}
		var flag givenFlag
		flag.name, flag.value, flag.hasValue = strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		if o, _, _ := findOption(all, flag.name); o.takesValue() && !flag.hasValue && i+1 < len(args) {
			i++
			flag.value, flag.hasValue = args[i], true
		}
		line.flags = append(line.flags, flag)
	}
	return line
}

// findOption returns a flag, and the first command that has it. A name takes a value in all commands or in none.
func findOption(all []command, name string) (option, command, bool) {
	for _, c := range all {
		if o, ok := c.option(name); ok {
			return o, c, true
		}
	}
	return option{}, command{}, false
}

// ownersOf quotes the commands that have a flag.
func ownersOf(all []command, name string) (owners []string) {
	for _, c := range all {
		if _, ok := c.option(name); ok {
			owners = append(owners, "'"+c.invocation()+"'")
		}
	}
	return owners
}

func (l commandLine) has(names ...string) bool {
	return slices.ContainsFunc(l.flags, func(f givenFlag) bool { return slices.Contains(names, f.name) })
}

// check refuses flags that the command does not have, and those that lack their value.
func (l commandLine) check(all []command) error {
	for _, flag := range l.flags {
		o, ok := l.command.option(flag.name)
		if ok && o.takesValue() && !flag.hasValue {
			return usage.NoValue(o.name, o.value)
		}
		if ok {
			continue
		}
		if owners := ownersOf(all, flag.name); owners != nil {
			return usage.Errorf("-%s is a flag of %s, not of '%s'",
				flag.name, spell.List(owners, "and"), l.command.invocation())
		}
		names := []string{"help", "version"}
		for _, o := range l.command.options() {
			names = append(names, o.name)
		}
		if near := spell.Nearest(flag.name, names); near != "" {
			return usage.Errorf("there is no flag -%s; did you mean -%s?", flag.name, near)
		}
		return usage.Errorf("there is no flag -%s; '%s -help' lists them", flag.name, l.command.invocation())
	}
	return nil
}

// checkCommand refuses a first operand that is no file, and looks like a misspelt subcommand.
func (l commandLine) checkCommand(all []command) error {
	if !l.command.isDefault() || len(l.operands) == 0 || strings.ContainsAny(l.operands[0], `./\`) {
		return nil
	}
	word := l.operands[0]
	near := spell.Nearest(word, strings.Fields(subcommandNames(all)))
	if _, err := os.Stat(word); err == nil || near == "" || near == word {
		return nil
	}
	return usage.Errorf("there is no file or command %q; did you mean 'flowtrace %s'?", word, near)
}

// ordered returns the program's name, the flags, and then the operands.
func (l commandLine) ordered() []string {
	args := []string{"flowtrace"}
	for _, flag := range l.flags {
		if flag.hasValue {
			args = append(args, "-"+flag.name+"="+flag.value)
		} else {
			args = append(args, "-"+flag.name)
		}
	}
	return append(append(args, "--"), l.operands...)
}
