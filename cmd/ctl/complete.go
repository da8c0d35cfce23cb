package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/master"
	"brine/internal/minion"
	"brine/keys"
)

// completeJob completes minion ids, functions, and then SLS names and keywords.
func completeJob(settings *cli.Settings) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		c, _, err := config.Load(config.Master, settings.Dir)
		switch {
		case err != nil:
			return nil, cobra.ShellCompDirectiveError
		case len(args) == 0:
			return offer(minionIDs(c, keys.Accepted), typed)
		case len(args) == 2 && slices.Contains([]string{"state.apply", "state.sls", "state.test", "state.show_sls", "state.show_low_sls"}, args[1]):
			return offer(slsNames(command.Context(), c), typed)
		}
		return completeCall(minion.Functions(), args[1:], typed)
	}
}

func completeCall(catalog function.Catalog, words []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(words) == 0 {
		return offer(catalog.Names(), typed)
	}
	var keywords []string
	if signature, err := catalog.Signature(words[0]); err == nil {
		for _, name := range signature.ParamNames() {
			keywords = append(keywords, name+"=")
		}
	}
	keywords, directive := offer(keywords, typed)
	return keywords, directive | cobra.ShellCompDirectiveNoSpace
}

func offer(words []string, typed string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) }), cobra.ShellCompDirectiveNoFileComp
}

func minionIDs(c *config.Config, state keys.State) []string {
	keeper, done, err := master.OpenKeys(c)
	if err != nil {
		return nil
	}
	defer done()
	ids, _ := keeper.List(state) // who may not read them gets no suggestions
	// A minion chooses its id, which must mean nothing to the operator's shell.
	return slices.DeleteFunc(ids, func(id string) bool { return strings.ContainsAny(id, " $`'\";&|<>(){}!*?[]") })
}

func slsNames(ctx context.Context, c *config.Config) (names []string) {
	roots, err := fileserver.NewRoots(c, "file_roots")
	if err != nil {
		return nil
	}
	listing, _ := roots.List(ctx, fileserver.Ref{Env: "base"})
	for _, path := range listing.Files {
		if name, isSLS := strings.CutSuffix(path, ".sls"); isSLS && path != c.Text("state_top") {
			names = append(names, strings.ReplaceAll(strings.TrimSuffix(name, "/init"), "/", "."))
		}
	}
	return names
}
