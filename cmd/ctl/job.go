package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/minion"
	"brine/internal/spell"
	"brine/internal/value"
	"brine/pubsub"
)

type jobFlags struct {
	via                              route
	target                           targetFlags
	style                            ctl.Style
	async, preview, doc, showMissing bool
	showSecrets, follow              bool
	subset                           int
	pace                             paceFlags
	safety                           safetyFlags
	separator                        string
	queue                            time.Duration
	verbatim                         []string
}

func jobCommand(name string) *cobra.Command {
	f := jobFlags{via: toMaster}
	command := &cobra.Command{
		Use:   name + " TARGET FUNCTION [ARG]...",
		Short: "Run a function on the minions that a target matches",
		Example: fmt.Sprintf(`  %s '*' test.ping
  %[1]s -G os:Debian cmd.run 'uptime' --group
  %[1]s 'web*' state.apply test=True
  %[1]s -b 10%% 'web*' state.apply nginx
  %[1]s -d file.managed`, name),
		Args: cobra.ArbitraryArgs,
	}
	command.ValidArgsFunction = completeJob(attach(command, withHint(command, f.run)))
	f.add(command)
	return command
}

func (f *jobFlags) add(command *cobra.Command) {
	f.target.add(command)
	f.pace.add(command)
	f.safety.add(command)
	flags := command.Flags()
	flags.BoolVar(&f.async, "async", false, "print the job's id, and do not wait")
	flags.DurationVar(&f.queue, "queue", 0, "keep the job this long, such as 1h, for minions that are not connected")
	flags.IntVar(&f.subset, "subset", 0, "run on this `number` of the matching minions, picked at random")
	flags.BoolVar(&f.preview, "preview-target", false, "list the matching minions, and run nothing")
	flags.BoolVarP(&f.doc, "doc", "d", false, "print the help of a function, a state or a module")
	flags.StringVar(&f.separator, "args-separator", ",", "what separates the arguments of several functions")
	flags.StringSliceVar(&f.verbatim, "no-parse", nil, "keep the values of these `keywords` as text")
	flags.BoolVar(&f.showSecrets, "show-secrets", false, "do not mask secrets in a state run")
	flags.BoolVar(&f.follow, "follow", false, "show the output of commands as it comes")
	flags.BoolVarP(&f.style.Static, "static", "s", false, "print one document, once all have answered")
	flags.BoolVar(&f.style.Group, "group", false, "print equal answers once")
	flags.BoolVarP(&f.style.Verbose, "verbose", "v", false, "print the job's id first")
	flags.BoolVar(&f.style.ShowJID, "show-jid", false, "print the job's id first, on one line")
	flags.BoolVar(&f.style.Summary, "summary", false, "count the answers at the end")
	flags.BoolVar(&f.style.HideMissing, "hide-timeout", false, "leave out the minions that did not return")
	flags.BoolVar(&f.showMissing, "show-timeout", false, "list them, whatever the setting show_timeout says")
}

func (f *jobFlags) run(in invocation) error {
	if f.doc {
		return printDoc(in)
	}
	guarded := f.safety.propose(&f.pace) && !f.preview
	request, err := f.request(in)
	if err != nil {
		return err
	}
	f.style.Summary = f.style.Summary || in.config.Bool("cli_summary") && in.display.Format == ""
	f.style.Rollout = f.pace.mayStop()
	f.style.ShowJID = f.style.ShowJID || in.config.Bool("show_jid")
	f.style.HideMissing = f.style.HideMissing || !f.showMissing && !in.config.Bool("show_timeout")
	return in.along(f.via, func(ctx context.Context, client *ctl.Client) error {
		if guarded {
			if err := f.safety.decide(ctx, client, &request); err != nil {
				return err
			}
		}
		if f.async || f.preview {
			return f.publish(ctx, in, client, request)
		}
		return client.Show(ctx, request, in.display, f.style)
	})
}

func (f *jobFlags) request(in invocation) (request control.Publication, err error) {
	if f.preview && len(in.args) == 1 {
		in.args = append(in.args, "test.ping")
	}
	switch {
	case len(in.args) < 2:
		return request, cli.Usage("name a target and a function, as in: '*' test.ping")
	case f.subset < 0 || f.queue < 0:
		return request, cli.Usage("--subset and --queue cannot be negative")
	case f.async && f.follow:
		return request, cli.Usage("--follow waits for output, which --async does not")
	}
	if request, err = f.target.request(in.config, in.args[0]); err != nil {
		return request, err
	}
	request.Preview, request.Subset, request.Queue = f.preview, f.subset, f.queue
	job := &request.Job
	job.Verbatim, job.ShowSecrets, job.Follow, job.Progress = f.verbatim, f.showSecrets, f.follow, !f.async && cli.IsTerminal(os.Stderr)
	if job.Calls, err = ctl.Calls(in.args[1:], f.separator); err != nil {
		return request, err
	}
	err = f.pace.apply(&request)
	return request, err
}

func (f *jobFlags) publish(ctx context.Context, in invocation, client *ctl.Client, request control.Publication) error {
	receipt, err := client.Publish(ctx, request)
	switch {
	case err != nil:
		return err
	case f.preview && len(receipt.Minions) == 0:
		return cmp.Or(in.display.Print(value.NewList(), "", false), error(cli.NoMatch))
	case f.preview:
		return in.display.Print(value.Of(receipt.Minions), "", false)
	case receipt.JID == "":
		return ctl.NoMatch(in.display)
	}
	_, err = fmt.Fprintln(in.display, "Executed command with job ID:", receipt.JID)
	return err
}

// printDoc asks no minion, because they all have this program's functions.
func printDoc(in invocation) error {
	docs := value.NewMap(0)
	c := config.New(config.Minion, value.MapOf("id", "local", "file_client", "local"))
	for i, function := range []string{"sys.doc", "sys.state_doc"} {
		suffix := []string{"", " (state)"}[i]
		job := pubsub.Job{Calls: []pubsub.Invocation{{Function: function, Words: in.args}}}
		outcome, err := minion.Call(in.ctx, c, slog.New(slog.DiscardHandler), job)
		if err = cmp.Or(err, outcome.Err); err != nil {
			return err
		}
		found, _ := outcome.Value.(*value.Map)
		for name, text := range found.All() {
			docs.Set(value.Str(name)+suffix, text)
		}
	}
	if docs.Len() == 0 {
		return fmt.Errorf("there is no function or state %s%s", in.args[0], spell.Hint(in.args[0], minion.Functions().Names()))
	}
	ctl.PrintDocs(in.display, docs)
	return nil
}
