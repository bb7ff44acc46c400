package cli

import (
	"strings"
	"testing"
)

// FuzzArguments takes a command line as far as the parsers of its values. It runs no command.
func FuzzArguments(f *testing.F) {
	for _, c := range commands() {
		for _, e := range c.examples {
			f.Add(e.line[strings.Index(e.line, "flowtrace")+len("flowtrace"):])
		}
	}
	f.Add("-crop=0:1,0:1,0:1 --memory 1.5GiB -shard 1/3 -size 80x90 -periodic x:dup " +
		"-step 0.5cell -seeds disk:0,0,0:1,0,0:2:5 -- -v")
	f.Fuzz(func(t *testing.T, text string) {
		all := commands()
		line := splitArguments(all, strings.Fields(text))
		if line.check(all) != nil {
			return
		}
		for _, flag := range line.flags {
			if o, _ := line.command.option(flag.name); o.takesValue() && flag.value != "" {
				if err := o.set(flag.value); err != nil && err.Error() == "" {
					t.Errorf("-%s %s is refused without a word", flag.name, flag.value)
				}
			}
		}
	})
}
