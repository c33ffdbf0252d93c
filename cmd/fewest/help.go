package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/fewest/fewest/cmd/internal/options"
)

// The headings of the help, beside those of package options.
const (
	resourceFlags   options.Heading = "Memory and tables"
	connectionFlags options.Heading = "Connecting to a server"
	globalFlags     options.Heading = "Global flags"
)

var headings = []options.Heading{
	options.Common, options.Result, options.Reading, options.Writing, resourceFlags, options.Sharing, connectionFlags, globalFlags,
}

// addFlags gives a command the flags that define adds, under a heading.
func addFlags(cmd *cobra.Command, heading options.Heading, define func(*pflag.FlagSet)) {
	cmd.Flags().AddFlagSet(heading.Flags(define))
}

// addOptions gives a command its rows of the table of options, and returns what they set.
func addOptions(cmd *cobra.Command, command options.Traits) *options.Description {
	d := options.New()
	for _, flag := range d.Flags(command) {
		cmd.Flags().AddFlag(flag)
		if choices := options.Choices(flag.Name); choices != nil {
			complete(cmd, flag.Name, choices...)
		}
	}
	return d
}

// usages lists a command's flags under a heading, in the order in which they were added.
func usages(cmd *cobra.Command, heading options.Heading) string {
	members := pflag.NewFlagSet("", pflag.ContinueOnError)
	members.SortFlags, cmd.Flags().SortFlags = false, false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if headingOf(cmd, flag) == heading {
			members.AddFlag(flag)
		}
	})
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // 0, which wraps nothing, if that is no terminal
	return members.FlagUsagesWrapped(width)
}

func headingOf(cmd *cobra.Command, flag *pflag.Flag) options.Heading {
	if flag.Name == "help" || flag.Name == "version" || cmd.Root().PersistentFlags().Lookup(flag.Name) != nil {
		return globalFlags
	}
	return options.HeadingOf(flag)
}

// addCommands puts commands under a heading of the root's help.
func addCommands(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
	}
	root.AddCommand(commands...)
}

// printUsage stands in for cobra's, which has all flags in one list.
func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&text, "%s:\n%s\n\n", heading, strings.TrimRight(body, "\n"))
		}
	}
	if cmd.HasAvailableSubCommands() {
		section("Usage", "  "+cmd.CommandPath()+" COMMAND [flags]")
	} else {
		section("Usage", "  "+cmd.UseLine())
	}
	section("Examples", cmd.Example)
	rest := "Commands"
	if len(cmd.Groups()) > 0 {
		rest = "Commands for upkeep"
	}
	for _, group := range slices.Concat(cmd.Groups(), []*cobra.Group{{Title: rest}}) {
		var lines strings.Builder
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && !sub.Hidden {
				fmt.Fprintf(&lines, "  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
			}
		}
		section(group.Title, lines.String())
	}
	for _, heading := range headings {
		section(string(heading), usages(cmd, heading))
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimSuffix(text.String(), "\n"))
	return err
}
