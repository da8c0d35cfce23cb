package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/ctl/tidy"
)

func fmtCommand() *cobra.Command {
	var tree treeFlags
	var mode tidy.Mode
	command := &cobra.Command{
		Use:   "fmt PATH...",
		Short: "Tidy the spacing of SLS and Jinja files, without changing what they compile to",
		Example: `  ctl fmt /srv/salt /srv/pillar
  ctl fmt --check --diff .`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			c, review, err := tree.load("")
			if err = errors.Join(append(review.Unread, err)...); err != nil {
				return err
			}
			formatter, err := tidy.New(c)
			if err != nil {
				return err
			}
			untidy, err := formatter.Paths(paths, mode, os.Stdout)
			if err == nil && untidy && mode.Check {
				return cli.Failed
			}
			return err
		},
	}
	tree.addDir(command.Flags())
	command.Flags().BoolVar(&mode.Check, "check", false, "write nothing, and exit with 1 if a file is not tidy")
	command.Flags().BoolVar(&mode.Diff, "diff", false, "write nothing, and show what would change")
	return command
}
