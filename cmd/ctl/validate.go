package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/ctl"
	"brine/internal/extpillar"
	"brine/internal/minion"
	"brine/internal/validate"
	"brine/internal/value"
)

// treeFlags say where the trees are, for the commands that need no daemon and write no log.
type treeFlags struct {
	dir                    string
	fileRoots, pillarRoots []string
}

func (t *treeFlags) addDir(flags *pflag.FlagSet) {
	flags.StringVarP(&t.dir, "config-dir", "c", config.DefaultDir(), "the `folder` of the configuration files")
}

func (t *treeFlags) add(flags *pflag.FlagSet) {
	t.addDir(flags)
	flags.StringArrayVar(&t.fileRoots, "file-root", nil, "take states from this `folder`")
	flags.StringArrayVar(&t.pillarRoots, "pillar-root", nil, "take pillar from this `folder`")
}

// load returns the settings of the minion with an id, or of this host for "".
func (t *treeFlags) load(id string) (*config.Config, config.Review, error) {
	if _, err := os.Stat(t.dir); err != nil && t.dir != config.DefaultDir() {
		return nil, config.Review{}, fmt.Errorf("the folder given with -c: %w", err)
	}
	c, review := config.LoadForTree(t.dir, id != "")
	for setting, folders := range map[string][]string{"file_roots": t.fileRoots, "pillar_roots": t.pillarRoots} {
		for i, folder := range folders {
			if _, err := os.Stat(folder); err != nil {
				return nil, review, err
			}
			folders[i], _ = filepath.Abs(folder) // it has just been found
			c = c.With(setting, value.MapOf("base", folders))
		}
	}
	// A working copy takes the place of the git remotes.
	if t.fileRoots != nil {
		c = c.With("fileserver_backend", "roots", "gitfs_remotes", nil)
	}
	if _, others := extpillar.SplitGit(c); t.pillarRoots != nil {
		c = c.With("ext_pillar", value.NewList(others...))
	}
	c, err := minion.WithID(c.With("id", cmp.Or(id, c.Text("id")), "file_client", "local"), false)
	return c, review, err
}

type validateFlags struct {
	treeFlags
	json                            bool
	grains, pillar, minion, saltenv string
}

func validateCommand() *cobra.Command {
	var f validateFlags
	command := &cobra.Command{
		Use:   "validate [SLS]...",
		Short: "Find the faults of the states, the pillar and the settings, and run nothing",
		Example: `  ctl validate                             the whole tree, with this host's grains
  ctl validate web db                      what 'state.apply web,db' would take
  ctl validate --minion web1               with the grains that the master trusts for web1
  ctl validate --file-root . --pillar pillar.example --json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
		ValidArgsFunction: func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			c, _, err := f.load("")
			if err != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return offer(slsNames(command.Context(), c), typed)
		},
	}
	flags := command.Flags()
	f.add(flags)
	flags.BoolVar(&f.json, "json", false, "print the report as JSON, in the form of 'terraform validate -json'")
	flags.StringVar(&f.grains, "grains", "", "a YAML or JSON `file` of grains, which replace those of the same name")
	flags.StringVar(&f.pillar, "pillar", "", "a pillar `file` to merge over the pillar")
	flags.StringVar(&f.minion, "minion", "", "check for the minion with this `id`, whose grains the running master knows")
	flags.StringVar(&f.saltenv, "saltenv", "", "check this `environment` alone")
	return command
}

func (f *validateFlags) run(ctx context.Context, names []string) error {
	c, review, err := f.load(f.minion)
	if err != nil {
		return err
	}
	if f.saltenv != "" {
		c = c.With("saltenv", f.saltenv)
	}
	request := validate.Request{Config: c, Settings: review, Log: slog.New(slog.DiscardHandler), SLS: names, GrainsFile: f.grains, PillarFile: f.pillar}
	if f.minion != "" {
		if request.Grains, err = f.trustedGrains(ctx); err != nil {
			return err
		}
	}
	report, err := validate.Check(ctx, request)
	if err != nil {
		return err
	}
	write := report.WriteText
	if f.json {
		write = report.WriteJSON
	}
	if err := write(os.Stdout); err != nil || report.Valid {
		return err
	}
	return cli.Failed
}

func (f *validateFlags) trustedGrains(ctx context.Context) (*value.Map, error) {
	c, _, err := config.Load(config.Master, f.dir)
	if err != nil {
		return nil, err
	}
	client, err := ctl.Connect(c)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.TrustedGrains(ctx, f.minion)
}
