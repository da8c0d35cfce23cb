package ctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/output"
	"brine/internal/value"
	"brine/pubsub"
)

// Style says how a job is shown.
type Style struct {
	Static      bool // one document at the end
	Group       bool // at the end, with equal answers folded into one
	Verbose     bool
	ShowJID     bool
	Summary     bool
	Rollout     bool // say at the end how far the job got
	HideMissing bool // leave out the minions that did not return
}

// screen is the observer that prints a job.
type screen struct {
	Style
	request  control.Publication
	display  *cli.Display
	tally    *tally
	progress *progress // nil unless a person is watching

	kept                               map[string]pubsub.Result
	streamed, documented               map[string]bool
	returned, changed, failed, missing []string
}

const rule = "-------------------------------------------"

// Show publishes a job and prints its results. The error is a cli.Status if only minions failed.
func (c *Client) Show(ctx context.Context, request control.Publication, display *cli.Display, style Style) error {
	s := &screen{Style: style, request: request, display: display, kept: map[string]pubsub.Result{}, streamed: map[string]bool{}, documented: map[string]bool{}}
	if request.Job.Progress {
		s.progress = newProgress(os.Stderr)
	}
	err := c.follow(ctx, request, s)
	s.progress.clear()
	if errors.Is(err, ErrNoMatch) {
		return NoMatch(display)
	}
	if err = errors.Join(err, s.printKept(), s.printSummary(), s.printRollout(), display.Flush()); err != nil {
		return err
	}
	if len(s.failed)+len(s.missing) > 0 {
		fmt.Fprintln(os.Stderr, "ERROR: Minions returned with non-zero exit code")
		return cli.Failed
	}
	return nil
}

// NoMatch reports a target without minions as Salt does.
func NoMatch(display *cli.Display) error {
	fmt.Println(ErrNoMatch)
	return cmp.Or(display.Flush(), error(cli.NoMatch))
}

func (s *screen) started(t *tally) {
	if s.tally = t; s.Verbose {
		fmt.Printf("Executing job with jid %s\n%s\n\n", t.jid, rule)
	} else if s.ShowJID {
		fmt.Printf("jid: %s\n", t.jid)
	}
}

// forPeople says whether lines of other kinds may stand between the results.
func (s *screen) forPeople() bool {
	return !s.Static && slices.Contains([]string{"", "nested", "highstate", "txt"}, s.display.Format)
}

func (s *screen) happened(event control.Event) {
	switch {
	case event.Note != "":
		s.progress.clear()
		fmt.Fprintln(os.Stderr, output.Escape(event.Note))
	case len(event.Report.Output) > 0:
		s.stream(event.Minion, string(event.Report.Output))
	case event.Report.Step != "":
		s.progress.setStep(event.Minion, event.Report.Step)
	case event.Result.Status == pubsub.Sent && s.request.Pace.Batch != "" && s.forPeople():
		s.progress.clear()
		fmt.Fprintf(s.display, "\nExecuting run on %s\n\n", value.Repr(value.Of([]string{event.Minion})))
	}
}

func (s *screen) stream(minion, text string) {
	s.progress.clear()
	var to io.Writer = os.Stderr
	if s.forPeople() {
		to, s.streamed[minion] = s.display, true
	}
	for line := range strings.Lines(text) {
		fmt.Fprintf(to, "%s: %s\n", minion, output.Escape(strings.TrimRight(line, "\r\n")))
	}
}

func (s *screen) ended(minion string, result pubsub.Result) error {
	switch {
	case result.Status != pubsub.Returned:
		if s.missing = append(s.missing, minion); s.HideMissing {
			return nil
		}
	case result.Code != 0:
		s.returned, s.failed = append(s.returned, minion), append(s.failed, minion)
	default:
		s.returned = append(s.returned, minion)
	}
	if result.Check != "" {
		s.happened(control.Event{Note: minion + " failed its check: " + result.Check})
	}
	if s.Rollout && result.Code == 0 && changedStates(result) {
		s.changed = append(s.changed, minion)
	}
	if calls := s.request.Job.Calls; len(calls) == 1 && calls[0].Function == "sys.doc" {
		if docs, isMap := control.Answer(result).(*value.Map); isMap {
			return s.printDocs(docs)
		}
	}
	if s.Static || s.Group {
		s.kept[minion] = result
		return nil
	}
	answer := control.Answer(result)
	if _, isText := answer.(value.String); isText && s.streamed[minion] && result.Code == 0 {
		return nil // it has been shown line by line
	}
	return s.print(value.MapOf(minion, answer), result)
}

// printDocs prints each text once, whichever minion it is from.
func (s *screen) printDocs(docs *value.Map) (err error) {
	for _, name := range docs.Names() {
		if s.documented[name] {
			docs.Delete(name)
		}
		s.documented[name] = true
	}
	if s.display.Format == "" {
		PrintDocs(s.display, docs)
		return nil
	}
	for name, text := range docs.All() {
		err = cmp.Or(err, s.display.Print(value.MapOf(value.Str(name), text), "", false))
	}
	return err
}

// PrintDocs prints help texts below their names.
func PrintDocs(w io.Writer, docs *value.Map) {
	for name, text := range docs.All() {
		fmt.Fprint(w, output.Escape(fmt.Sprintf("%s:\n\n    %s\n\n", value.Str(name), strings.ReplaceAll(value.Str(text), "\n", "\n    "))))
	}
}

func (s *screen) print(data *value.Map, like pubsub.Result) error {
	s.progress.clear()
	if like.Status != pubsub.Returned {
		like.Outputter = "no_return"
	} else if like.Outputter != "highstate" && like.Outputter != "txt" && like.Outputter != "yaml" {
		like.Outputter = "" // a minion must not hide its answer, as with "quiet"
	}
	return s.display.Print(data, like.Outputter, like.Code != 0)
}

func (s *screen) idle() error {
	err := s.display.Flush()
	if s.tally != nil {
		s.progress.draw(s.tally, len(s.returned), len(s.failed), len(s.missing))
	}
	return err
}
