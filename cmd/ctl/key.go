package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/ctl"
	"brine/internal/master"
	"brine/keys"
)

type keyFlags struct {
	chosen                                      func() (action, globs string, err error)
	yes, quiet, all, rejected, accepted, denied bool
	hashType, newKeyDir                         string
}

// keyActions each have a flag that takes a glob, and most a second one that means all.
var keyActions = []struct{ name, short, shortAll, usage string }{
	{"list", "l", "L", "list the ids in a `state`: accepted, unaccepted, rejected, denied or all"},
	{"accept", "a", "A", "accept the unaccepted keys that match a `glob`"},
	{"reject", "r", "R", "reject the unaccepted keys that match a `glob`"},
	{"delete", "d", "D", "delete the keys that match a `glob`"},
	{"finger", "f", "F", "print the fingerprints of the keys that match a `glob`"},
	{"print", "p", "P", "print the keys that match a `glob`"},
	{"trust-grains", "", "", "trust the grains that the minions matching a `glob` report"},
	{"gen-keys", "", "", "make a key pair with this `name`, to seed a minion with"},
}

func keyCommand(name string) *cobra.Command {
	var f keyFlags
	command := &cobra.Command{
		Use:   name,
		Short: "List, accept, reject and delete the keys of minions",
		Example: `  salt-key                list all keys
  salt-key -f web1        compare this with 'salt-call --local key.finger' on web1
  salt-key -a web1        and accept it`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	for _, action := range keyActions {
		flags.StringP(action.name, action.short, "", action.usage)
		if action.shortAll != "" {
			flags.BoolP(action.name+"-all", action.shortAll, false, action.name+" all")
		}
	}
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print nothing")
	flags.BoolVar(&f.rejected, "include-rejected", false, "accept rejected keys too")
	flags.BoolVar(&f.denied, "include-denied", false, "accept or reject denied keys too")
	flags.BoolVar(&f.accepted, "include-accepted", false, "reject accepted keys too")
	flags.BoolVar(&f.all, "include-all", false, "both --include-rejected and --include-accepted")
	flags.StringVar(&f.hashType, "hash-type", "", "the hash of fingerprints")
	flags.StringVar(&f.newKeyDir, "gen-keys-dir", ".", "the `folder` for --gen-keys")
	f.chosen = func() (string, string, error) { return chosenKeyAction(command) }
	settings := attach(command, f.run)
	for flag, state := range map[string]keys.State{"accept": keys.Unaccepted, "reject": keys.Unaccepted, "delete": keys.Accepted} {
		_ = command.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			c, _, err := config.Load(config.Master, settings.Dir)
			if err != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return offer(minionIDs(c, state), typed)
		})
	}
	return command
}

func chosenKeyAction(command *cobra.Command) (name, globs string, err error) {
	flags, count := command.Flags(), 0
	name, globs = "list", "all"
	for _, action := range keyActions {
		if flags.Changed(action.name) {
			name, globs, count = action.name, flags.Lookup(action.name).Value.String(), count+1
		}
		if all, _ := flags.GetBool(action.name + "-all"); all {
			name, globs, count = action.name, "*", count+1
		}
	}
	if count > 1 {
		return "", "", cli.Usage("do one thing to keys at a time")
	}
	if name == "list" && globs == "*" {
		globs = "all"
	}
	return name, globs, nil
}

func (f *keyFlags) run(in invocation) error {
	action, globs, err := f.chosen()
	if err != nil {
		return err
	}
	if f.quiet {
		in.display.Reset(io.Discard)
	}
	if action == "gen-keys" {
		_, err := keys.LoadPair(f.newKeyDir, globs)
		return err
	}
	keeper, done, err := master.OpenKeys(in.config)
	if err != nil {
		return err
	}
	defer done()
	k := ctl.Keys{Config: in.config, Display: in.display, Keeper: keeper, Yes: f.yes}
	switch action {
	case "accept":
		return k.Change(in.ctx, globs, f.states(keys.Rejected, f.rejected), keys.Accepted)
	case "reject":
		return k.Change(in.ctx, globs, f.states(keys.Accepted, f.accepted), keys.Rejected)
	case "delete":
		return k.Change(in.ctx, globs, keys.States, "")
	case "finger":
		return k.Describe(globs, cmp.Or(f.hashType, in.config.Text("hash_type")))
	case "print":
		return k.Describe(globs, "")
	case "trust-grains":
		return k.TrustGrains(in.ctx, globs)
	}
	return k.List(globs)
}

// states returns those that a key may be taken from.
func (f *keyFlags) states(other keys.State, included bool) []keys.State {
	states := []keys.State{keys.Unaccepted}
	if included || f.all {
		states = append(states, other)
	}
	if f.denied {
		states = append(states, keys.Denied)
	}
	return states
}
