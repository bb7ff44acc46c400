package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// commands lists the subcommands, with flags that are not yet set. The first runs when none is named.
func commands() []command {
	all := []command{
		traceCommand(),
		infoCommand(),
		probeCommand(),
		genCommand(),
		benchCommand(),
		ftleCommand(),
		mapCommand(),
		mergeCommand(),
		completionCommand(),
		manCommand(),
		helpCommand(),
	}
	for i, c := range all {
		if all[i].topics = func() []topic { return nil }; c.topics != nil {
			all[i].topics = sync.OnceValue(c.topics)
		}
	}
	return all
}

// A command is one subcommand.
type command struct {
	name     string
	operands string   // what follows the name in the synopsis
	choices  []string // what the first operand can be, if it is not a file
	summary  string
	about    string
	examples []example
	// topics makes the flags, if there are any. Most runs need those of one command only.
	topics func() []topic
	// run is called once every flag that was given has been set.
	run func(ctx context.Context, out *console, operands []string) error
}

type example struct{ purpose, line string }

// A topic is a group of flags in the help.
type topic struct {
	title   string
	options []option
}

// only returns the topic with just the named flags.
func (t topic) only(names ...string) topic {
	return t.where(func(o option) bool { return slices.Contains(names, o.name) })
}

// without returns the topic less the named flags.
func (t topic) without(names ...string) topic {
	return t.where(func(o option) bool { return !slices.Contains(names, o.name) })
}

func (t topic) where(keep func(option) bool) topic {
	t.options = slices.DeleteFunc(slices.Clone(t.options), func(o option) bool { return !keep(o) })
	return t
}

func (c command) isDefault() bool { return c.name == "trace" }

// invocation is what a user types to run the command.
func (c command) invocation() string {
	if c.isDefault() {
		return "flowtrace"
	}
	return "flowtrace " + c.name
}

func (c command) options() []option {
	var all []option
	for _, t := range c.topics() {
		all = append(all, t.options...)
	}
	return all
}

func (c command) option(name string) (option, bool) {
	for _, t := range c.topics() {
		if i := slices.IndexFunc(t.options, func(o option) bool { return o.name == name }); i >= 0 {
			return t.options[i], true
		}
	}
	return option{}, false
}

func findCommand(all []command, name string) (command, bool) {
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	return all[max(i, 0)], i >= 0
}

// dispatch runs the command that args ask for.
func dispatch(ctx context.Context, out *console, args []string) error {
	all := commands()
	if len(args) == 0 {
		return usage.Errorf("no volume was given\n\n%s", strings.TrimSpace(briefHelp(all)))
	}
	line := splitArguments(all, args)
	switch {
	case line.has("h", "help"):
		return out.print(help(all, line.command))
	case line.has("version"):
		return out.print(versionText())
	}
	if err := cmp.Or(line.checkCommand(all), line.check(all)); err != nil {
		return err
	}
	return line.command.app(out).RunContext(ctx, line.ordered())
}

// app returns the parser of the command's flags. It neither prints nor exits, and has no flags of its own.
func (c command) app(out *console) *cli.App {
	options := c.options()
	app := &cli.App{
		Name: c.invocation(), HideHelp: true, Writer: io.Discard, ErrWriter: io.Discard,
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return usage.Mark(err) },
		ExitErrHandler: func(*cli.Context, error) {},
		Action: func(parsed *cli.Context) error {
			for _, o := range options {
				if err := o.apply(parsed); err != nil {
					return err
				}
			}
			return c.run(parsed.Context, out, parsed.Args().Slice())
		},
	}
	for _, o := range options {
		app.Flags = append(app.Flags, o.flag())
	}
	return app
}
