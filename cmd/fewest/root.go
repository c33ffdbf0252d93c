package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/solver"
)

// An app is what every command shares.
type app struct {
	console  *report.Console
	progress *report.Progress
	log      zerolog.Logger
	// parsed is set once the command line has proved sound.
	parsed bool
	// working is set if the process has a worker, which logs its own searches.
	working bool
	// opened holds the tables in use, whose builds must stop before the process does.
	opened []*solver.Tables

	// interrupt does what a signal does.
	interrupt func()

	logLevel, logFormat string
	exitWithParent      bool
}

func newApp() *app {
	zerolog.TimeFieldFormat = "2006-01-02T15:04:05.000Z07:00"
	a := &app{console: report.NewConsole(os.Stderr), logLevel: "info"}
	_ = a.startLog() // the defaults are valid
	return a
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fewest",
		Short: "Find the provably shortest solution of every board in a data set",
		Long: "fewest finds the provably shortest solution of every sliding puzzle, marble-tilt\n" +
			"board and Sokoban level in a data set, on a laptop or on a fleet of workers.\n\n" +
			"Every flag also reads FEWEST_<FLAG>, such as FEWEST_LOG_LEVEL.",
		Example: "  fewest solve boards.jsonl -o results.jsonl\n" +
			"  echo 103425786 | fewest solve\n" +
			"  fewest solve --judge 13460 < board.txt",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(readEnvironment(cmd.Flags()), a.startLog(), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			a.parsed = err == nil
			if a.exitWithParent {
				go watchParent(cmd.Context(), a.interrupt)
			}
			return err
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVar(&a.logLevel, "log-level", a.logLevel, "the least `level` to log: debug, info, warn, error or disabled")
	root.PersistentFlags().StringVar(&a.logFormat, "log-format", "", "`format` of the log: json or console (default console on a terminal, else json)")
	root.PersistentFlags().BoolVar(&a.exitWithParent, "exit-with-parent", false, "stop when the process that started this one has gone")
	complete(root, "log-level", "debug", "info", "warn", "error", "disabled")
	complete(root, "log-format", "json", "console")
	root.SetOut(a.console.Share(os.Stdout))
	root.SetUsageFunc(printUsage)
	cobra.EnableCommandSorting = false
	addCommands(root, "Commands for boards", a.solveCommand(), a.gradeCommand(), a.genCommand(), a.showCommand(), a.inspectCommand(), a.serveCommand())
	addCommands(root, "Commands for a fleet",
		a.brokerCommand(), a.workerCommand(), a.submitCommand(), a.statusCommand(),
		a.resultsCommand(), a.retryCommand(), a.cancelCommand(), a.deleteCommand())
	root.AddCommand(a.tablesCommand(), versionCommand())
	return root
}

// readEnvironment gives each flag that the command line left alone its FEWEST_ variable.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "FEWEST_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed && flag.Name != "help" && flag.Name != "version" {
			if cause := flags.Set(flag.Name, value); cause != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, cause))
			}
		}
	})
	return err
}

func (a *app) startLog() error {
	level, err := zerolog.ParseLevel(strings.ToLower(a.logLevel))
	if err != nil || level == zerolog.NoLevel {
		return fmt.Errorf("--log-level is debug, info, warn, error or disabled, not %q", a.logLevel)
	}
	if a.logFormat != "" && a.logFormat != "json" && a.logFormat != "console" {
		return fmt.Errorf("--log-format is json or console, not %q", a.logFormat)
	}
	a.log = zerolog.New(a.console)
	if a.logFormat == "console" || a.forPerson() {
		a.log = zerolog.New(zerolog.ConsoleWriter{
			Out: a.console, TimeFormat: time.TimeOnly, NoColor: !report.WantsColour(os.Stderr), FormatPrepare: sanitize,
		})
	}
	a.log = a.log.Level(level).With().Timestamp().Logger()
	a.progress = &report.Progress{Console: a.console, Log: a.log}
	return nil
}

// forPerson reports whether standard error is read by a person, not a program.
func (a *app) forPerson() bool { return a.console.Terminal() && a.logFormat != "json" }

// sanitize keeps control characters in users' text from reaching a terminal.
func sanitize(event map[string]any) error {
	for key, value := range event {
		if text, ok := value.(string); ok {
			event[key] = printable(text)
		}
	}
	return nil
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
