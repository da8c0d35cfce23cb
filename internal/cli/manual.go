//go:build manual

package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"brine/internal/program"
	"brine/internal/version"
)

// Built with the tag "manual", a program does nothing but write its man pages and
// completions into the working folder. So the shipped programs lack the generator.
func init() {
	execute = func(root *cobra.Command, _ context.Context) (*cobra.Command, error) {
		return root, writeManual(root)
	}
}

func writeManual(root *cobra.Command) error {
	const man, bash, zsh, fish = "man/man1", "bash-completion/completions", "zsh/site-functions", "fish/vendor_completions.d"
	for _, dir := range []string{man, bash, zsh, fish} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	name := root.Name()
	forMan(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Source: "Brine " + version.Brine, Manual: "Brine"}, man),
		root.GenBashCompletionFileV2(filepath.Join(bash, name), true),
		root.GenZshCompletionFile(filepath.Join(zsh, "_"+name)),
		root.GenFishCompletionFile(filepath.Join(fish, name+".fish"), true))
}

func forMan(command *cobra.Command) {
	command.Example, command.DisableAutoGenTag = program.Examples(command.Example), true
	for _, sub := range command.Commands() {
		forMan(sub)
	}
}
