package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// The scripts are whole in themselves: pressing Tab never runs flowtrace.
func completionCommand() command {
	return command{
		name: "completion", operands: "bash|zsh|fish", summary: "print a completion script for a shell",
		choices: []string{"bash", "zsh", "fish"},
		examples: []example{
			{"in ~/.bashrc", "source <(flowtrace completion bash)"},
			{"in ~/.zshrc, after compinit", "source <(flowtrace completion zsh)"},
			{"once, for fish", "flowtrace completion fish > ~/.config/fish/completions/flowtrace.fish"},
		},
		run: func(_ context.Context, out *console, operands []string) error {
			switch strings.Join(operands, " ") {
			case "bash":
				return out.print(bashCompletion(commands()))
			case "zsh":
				return out.print(zshCompletion(commands()))
			case "fish":
				return out.print(fishCompletion(commands()))
			}
			return usage.Errorf("completion needs a shell: bash, zsh or fish")
		},
	}
}

func subcommandNames(all []command) string {
	var names []string
	for _, c := range all[1:] {
		names = append(names, c.name)
	}
	return strings.Join(names, " ")
}

// gist returns the first clause of an option's help, without what a shell would have to quote.
func gist(o option) string {
	if end := strings.IndexAny(o.help, ":;(\n"); end >= 0 {
		o.help = o.help[:end]
	}
	clause, _, _ := strings.Cut(o.help, ". ")
	return strings.NewReplacer("'", "", "[", "", "]", "").Replace(strings.TrimRight(clause, ". "))
}

func bashCompletion(all []command) string {
	var values, flags strings.Builder
	for _, c := range all {
		names := []string{"-help"}
		for _, o := range c.options() {
			names = append(names, "-"+o.name)
			switch {
			case o.takesPath():
				fmt.Fprintf(&values, "    %s-%s) return ;;\n", c.name, o.name)
			case o.takesValue():
				fmt.Fprintf(&values, "    %s-%s) words='%s' ;;\n", c.name, o.name, strings.Join(o.choices, " "))
			}
		}
		fmt.Fprintf(&flags, "      %s) flags='%s' words='%s' ;;\n",
			c.name, strings.Join(names, " "), strings.Join(c.choices, " "))
	}
	return fmt.Sprintf(`# Completion of flowtrace for bash. Where it offers nothing, bash offers files.
_flowtrace() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} command=trace flags words word
  COMPREPLY=()
  if ((COMP_CWORD > 1)) && [[ ' %[1]s ' == *" ${COMP_WORDS[1]} "* ]]; then command=${COMP_WORDS[1]}; fi
  case $command${previous/#--/-} in
%[2]s    *)
      case $command in
%[3]s      esac
      if [[ $current == --* ]]; then words=-${flags// / -}
      elif [[ $current == -* ]]; then words=$flags
      elif ((COMP_CWORD == 1)); then
        words='%[1]s'
        compopt -o filenames 2>/dev/null
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$current")
      fi ;;
  esac
  for word in $words; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -o default -F _flowtrace flowtrace
`, subcommandNames(all), &values, &flags)
}

func zshCompletion(all []command) string {
	var cases strings.Builder
	for _, c := range all {
		fmt.Fprintf(&cases, "    %s) _arguments -S '-help[Show examples and flags]' \\\n", c.name)
		for _, o := range c.options() {
			value := ""
			switch {
			case o.takesPath():
				value = ":file:_files"
			case o.takesValue():
				value = fmt.Sprintf(":%s:(%s)", strings.ReplaceAll(o.value, ":", `\:`), strings.Join(o.choices, " "))
			}
			fmt.Fprintf(&cases, "      '*-%s[%s]%s' \\\n", o.name, gist(o), value)
		}
		if c.choices != nil {
			fmt.Fprintf(&cases, "      ':name:(%s)' ;;\n", strings.Join(c.choices, " "))
		} else {
			cases.WriteString("      '*:file:_files' ;;\n")
		}
	}
	return fmt.Sprintf(`#compdef flowtrace
_flowtrace() {
  local command=trace names=(%s)
  if (( CURRENT == 2 )); then
    compadd -a names
  elif (( ${names[(Ie)$words[2]]} )); then
    command=$words[2]
    shift words
    (( CURRENT-- ))
  fi
  case $command in
%s  esac
}
if [[ $funcstack[1] == _flowtrace ]]; then _flowtrace "$@"; else compdef _flowtrace flowtrace; fi
`, subcommandNames(all), &cases)
}

func fishCompletion(all []command) string {
	var b strings.Builder
	for _, c := range all {
		start := fmt.Sprintf("complete -c flowtrace -n '__fish_seen_subcommand_from %s'", c.name)
		if c.isDefault() {
			start = fmt.Sprintf("complete -c flowtrace -n 'not __fish_seen_subcommand_from %s'", subcommandNames(all))
		} else {
			fmt.Fprintf(&b, "complete -c flowtrace -n __fish_use_subcommand -a %s -d '%s'\n",
				c.name, gist(option{help: c.summary}))
		}
		if c.choices != nil {
			fmt.Fprintf(&b, "%s -f -a '%s'\n", start, strings.Join(c.choices, " "))
		}
		for _, o := range c.options() {
			value := ""
			switch {
			case o.takesPath():
				value = " -r -F"
			case o.takesValue():
				value = fmt.Sprintf(" -x -a '%s'", strings.Join(o.choices, " "))
			}
			fmt.Fprintf(&b, "%s -o %s -l %[2]s%s -d '%s'\n", start, o.name, value, gist(o))
		}
	}
	return b.String()
}
