package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// A flagGroup is a heading of the help. Flags in no group are a command's own
// and the common ones, and come first.
type flagGroup string

const (
	commonFlags     flagGroup = "Flags"
	resultFlags     flagGroup = "What a result holds"
	readingFlags    flagGroup = "Reading (fewest inspect shows what is detected)"
	writingFlags    flagGroup = "Writing"
	resourceFlags   flagGroup = "Memory and tables"
	sharingFlags    flagGroup = "Sharing a fleet"
	connectionFlags flagGroup = "Connecting to a server"
	globalFlags     flagGroup = "Global flags"
)

var flagGroups = []flagGroup{commonFlags, resultFlags, readingFlags, writingFlags, resourceFlags, sharingFlags, connectionFlags, globalFlags}

const groupAnnotation = "fewest_group"

// add gives a command the flags that define adds, under this heading.
func (g flagGroup) add(cmd *cobra.Command, define func(*pflag.FlagSet)) {
	flags := newFlagSet()
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{groupAnnotation: {string(g)}} })
	cmd.Flags().AddFlagSet(flags)
}

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

// usages lists a command's flags in this group, in the order in which they were added.
func (g flagGroup) usages(cmd *cobra.Command) string {
	members := newFlagSet()
	cmd.Flags().SortFlags = false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if groupOf(cmd, flag) == g {
			members.AddFlag(flag)
		}
	})
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // 0, which wraps nothing, if that is no terminal
	return members.FlagUsagesWrapped(width)
}

func groupOf(cmd *cobra.Command, flag *pflag.Flag) flagGroup {
	if group := flag.Annotations[groupAnnotation]; group != nil {
		return flagGroup(group[0])
	}
	if flag.Name == "help" || flag.Name == "version" || cmd.Root().PersistentFlags().Lookup(flag.Name) != nil {
		return globalFlags
	}
	return commonFlags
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
	for _, group := range flagGroups {
		section(string(group), group.usages(cmd))
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimSuffix(text.String(), "\n"))
	return err
}
