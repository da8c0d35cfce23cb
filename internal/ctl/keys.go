package ctl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/master"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// Keys shows and changes a master's keys, whether or not it runs.
type Keys struct {
	Config  *config.Config
	Display *cli.Display
	Keeper  keys.Keeper
	Yes     bool // change without asking
}

// found maps each state to the ids in it, in the order of keys.States.
type found map[keys.State][]string

// match finds the keys that any of some globs, separated by commas, matches.
func (k Keys) match(globs string, states []keys.State) (found, error) {
	var compiled []pattern.Glob
	for glob := range strings.SplitSeq(globs, ",") {
		compiled = append(compiled, pattern.CompileGlob(glob))
	}
	matched := found{}
	for _, state := range states {
		ids, err := k.Keeper.List(state)
		if errors.Is(err, os.ErrPermission) {
			err = fmt.Errorf("%w; run this as root or as the master's user", err)
		}
		if err != nil {
			return nil, err
		}
		matched[state] = slices.DeleteFunc(ids, func(id string) bool {
			return !slices.ContainsFunc(compiled, func(glob pattern.Glob) bool { return glob.Match(id) })
		})
	}
	return matched, nil
}

func (f found) listing(withEmpty bool) *value.Map {
	listing := value.NewMap(len(f))
	for _, state := range keys.States {
		if ids, asked := f[state]; len(ids) > 0 || asked && withEmpty {
			listing.Set(string(state), value.Of(ids))
		}
	}
	return listing
}

// List prints the ids in one state, by Salt's words for it, or in all.
func (k Keys) List(word string) error {
	states := keys.StatesCalled(word)
	if len(states) == 0 {
		return cli.Usage("-l takes accepted, unaccepted, rejected, denied or all")
	}
	matched, err := k.match("*", states)
	if err != nil {
		return err
	}
	return k.Display.Print(matched.listing(true), "key", false)
}

// Describe prints the matching keys, or with a hash type their fingerprints, which include the master's own.
func (k Keys) Describe(globs, hashType string) error {
	matched, err := k.match(globs, keys.States)
	described := value.NewMap(0)
	add := func(section, name string, text []byte, readErr error) {
		detail := string(text)
		if readErr == nil && hashType != "" {
			detail, readErr = keys.Fingerprint(text, hashType)
		}
		described.Merge(value.MapOf(section, value.MapOf(name, detail)), false)
		err = errors.Join(err, readErr)
	}
	for _, name := range []string{"master.pem", "master.pub"} {
		if text, readErr := os.ReadFile(k.Config.Path("pki_dir", name)); hashType != "" && !errors.Is(readErr, os.ErrNotExist) && pattern.Match(globs, name) {
			add("local", name, text, readErr)
		}
	}
	for _, state := range keys.States {
		for _, id := range matched[state] {
			text, readErr := k.Keeper.Text(state, id)
			add(string(state), id, text, readErr)
		}
	}
	if err != nil {
		return err
	}
	return k.Display.Print(described, "key", false)
}

// choose shows the keys that something is about to be done to, and returns them if the operator agrees.
func (k Keys) choose(globs string, states []keys.State, announcement string, byDefault bool) (found, error) {
	matched, err := k.match(globs, states)
	if err != nil {
		return nil, err
	}
	listing := matched.listing(false)
	if listing.Len() == 0 {
		fmt.Fprintf(k.Display, "The key glob '%s' does not match any %s keys.\n", globs, alternatives(states))
		return nil, nil
	}
	fmt.Fprintln(k.Display, announcement)
	if err := errors.Join(k.Display.Print(listing, "key", false), k.Display.Flush()); err != nil {
		return nil, err
	}
	if agreed, err := k.confirm(byDefault); !agreed {
		return nil, err
	}
	return matched, nil
}

// alternatives names states in Salt's words, which scripts look for. Those call all of them "unaccepted".
func alternatives(states []keys.State) string {
	if len(states) == len(keys.States) {
		return keys.Unaccepted.Word()
	}
	text := states[0].Word()
	for i, state := range states[1:] {
		if i+2 < len(states) {
			text += ", " + state.Word()
		} else {
			text += " or " + state.Word()
		}
	}
	return text
}

func (k Keys) confirm(byDefault bool) (bool, error) {
	if k.Yes {
		return true, nil
	}
	return confirm(os.Stdout, byDefault)
}

func confirm(prompt io.Writer, byDefault bool) (bool, error) {
	fmt.Fprintf(prompt, "Proceed? [%s] ", map[bool]string{true: "n/Y", false: "N/y"}[byDefault])
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if answer == "" && err != nil {
		return false, errors.New("\nnothing is changed, because there was no answer; -y says yes")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return strings.HasPrefix(answer, "y") || answer == "" && byDefault, nil
}

// Change gives the matching keys in some states another state, or deletes them if to is "".
func (k Keys) Change(ctx context.Context, globs string, from []keys.State, to keys.State) error {
	done := "deleted"
	if to != "" {
		done = to.Word()
	}
	chosen, err := k.choose(globs, from, "The following keys are going to be "+done+":", to != "")
	var changes []control.KeyChange
	for _, state := range from {
		for _, id := range chosen[state] {
			changes = append(changes, control.KeyChange{ID: id, From: state, To: to})
		}
	}
	if len(changes) == 0 {
		return err
	}
	if err := k.apply(ctx, changes); err != nil {
		return err
	}
	for _, change := range changes {
		fmt.Fprintf(k.Display, "Key for minion %s %s.\n", change.ID, done)
	}
	return nil
}

// apply leaves the work to a running master, so that it holds when this returns.
func (k Keys) apply(ctx context.Context, changes []control.KeyChange) error {
	err := askMaster(ctx, k.Config, control.ChangeKeys, changes)
	if !errors.Is(err, control.ErrNoMaster) {
		return err
	}
	store, err := master.OpenStore(k.Config)
	if err != nil {
		return err
	}
	return errors.Join(master.ChangeKeys(k.Config, store, control.Self(), changes), store.Close())
}

// TrustGrains makes the last reports of the matching minions their trusted grains.
func (k Keys) TrustGrains(ctx context.Context, globs string) error {
	chosen, err := k.choose(globs, []keys.State{keys.Accepted}, "The grains that these minions report are going to be trusted:", true)
	if chosen == nil {
		return err
	}
	if err := askMaster(ctx, k.Config, control.TrustGrains, chosen[keys.Accepted]); err != nil {
		return err
	}
	for _, id := range chosen[keys.Accepted] {
		fmt.Fprintf(k.Display, "Grains of minion %s trusted.\n", id)
	}
	return nil
}

func askMaster[Request any](ctx context.Context, c *config.Config, call pubsub.Call[Request, pubsub.Nothing], request Request) error {
	client, err := Connect(c)
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = call.Ask(ctx, client.conn, request)
	return err
}
