package ctl

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/adopt"
	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/output"
	"brine/internal/program"
	"brine/internal/value"
	"brine/pubsub"
)

// Import has a minion describe some things, and writes them into the tree as states.
func (c *Client) Import(ctx context.Context, request control.Publication, wanted *adopt.Import, tree *adopt.Tree, display *cli.Display) error {
	words, err := wanted.Words()
	if err != nil {
		return err
	}
	request.Job.Calls = []pubsub.Invocation{{Function: adopt.Function, Words: words}}
	answer, err := c.Ask(ctx, wanted.Minion, request)
	if errors.Is(err, ErrNoMatch) {
		return NoMatch(display)
	} else if err != nil {
		return fmt.Errorf("%s: %w", wanted.Minion, err)
	}
	description, err := wanted.Read(answer)
	if err != nil {
		return err
	}
	draft := wanted.Draft(description)
	if err := tree.Write(draft); err != nil {
		return err
	}
	var paths []string
	for _, file := range draft.Files {
		paths = append(paths, filepath.Join(tree.Root, file.Path))
	}
	if !isForPeople(display) {
		return display.Print(value.MapOf("sls", wanted.SLS, "files", paths, "pillar", draft.Secrets, "notes", description.Notes), "", false)
	}
	printList(display, "Wrote:", paths)
	printList(display, "Notes:", description.Notes)
	printList(display, "These secrets stayed on "+wanted.Minion+". The states leave them alone until its pillar has these keys:", draft.Secrets)
	_, err = fmt.Fprintf(display, "Check it with: %s plan %s %s\n", program.Command("ctl"), wanted.Minion, wanted.SLS)
	return err
}

func printList(display *cli.Display, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(display, title)
	}
	for _, line := range lines {
		fmt.Fprintln(display, " ", strings.ReplaceAll(output.Escape(line), "\n", `\n`))
	}
}
