// Package test holds states that leave the host alone: for trying out
// requisites, for notices, and for checking the pillar. It may import states and the packages below it.
package test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/states"
)

type nameArg struct {
	Name string `arg:"name,required" doc:"Any text."`
}

type anyArgs struct {
	nameArg
	Others *value.Map `arg:"kwargs,keywords" doc:"Any other arguments, for states that use this one."`
}

type fixedArgs struct {
	anyArgs
	Comment []string `arg:"comment" doc:"The comment of the result."`
}

type configurableArgs struct {
	nameArg
	Changes  choice   `arg:"changes" default:"True" doc:"Whether to report changes."`
	Result   choice   `arg:"result" default:"True" doc:"Whether to succeed."`
	Comment  []string `arg:"comment" doc:"The comment of the result."`
	Warnings []string `arg:"warnings" doc:"Warnings to report."`
}

type notificationArgs struct {
	anyArgs
	Text value.Value `arg:"text,required" doc:"The text, or a list of its lines."`
}

// choice is True, False, or either by chance.
type choice bool

func (*choice) Takes() string { return "bool or Random" }

func (c *choice) Bind(v value.Value) error {
	if strings.EqualFold(value.Str(v), "random") {
		*c = rand.IntN(2) == 0
		return nil
	}
	return function.Convert((*bool)(c), v)
}

// States returns the test states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "test.nop", Doc: "Do nothing: a target for requisites, or arguments for use.", Example: "example: test.nop"}, nop),
		fixed("test.succeed_without_changes", "Succeed without changes.", true, false),
		fixed("test.succeed_with_changes", "Succeed, and report a change.", true, true),
		fixed("test.fail_without_changes", "Fail without changes.", false, false),
		fixed("test.fail_with_changes", "Fail, and report a change.", false, true),
		states.Declare(function.Info{
			Name: "test.configurable_test_state", Doc: "Report the result, changes, comment and warnings that are asked for.",
			Example: "flaky:\n  test.configurable_test_state:\n    - result: Random",
		}, configurable),
		states.Declare(function.Info{
			Name: "test.show_notification", Doc: "Show a text as the comment of a result.",
			Example: "notice:\n  test.show_notification:\n    - text: Reboot this host soon.",
		}, notify),
		states.Declare(function.Info{
			Name: "test.mod_watch", Doc: "Report which watched states have changed, as every test state does on watch.",
			Example: "seen:\n  test.mod_watch:\n    - watch:\n      - file: /etc/motd",
		}, func(c *states.Context, a fixedArgs) (*states.Change, error) {
			return reaction(c, true, lines(a.Comment))()
		}),
		checkPillarState(),
	}
}

func lines(texts []string) string { return strings.Join(texts, "\n") }

func nop(c *states.Context, a anyArgs) (*states.Change, error) {
	comment, _ := a.Others.At("comment").(value.String)
	return &states.Change{Comment: "Success!", OnWatch: reaction(c, true, string(comment))}, nil
}

func fixed(name, doc string, succeeds, changes bool) *states.Func {
	return states.Declare(function.Info{Name: name, Doc: doc, Example: "example: " + name}, func(c *states.Context, a fixedArgs) (*states.Change, error) {
		comment, outlook := "Success!", "If we weren't testing, this would be successful with changes"
		if !succeeds {
			comment, outlook = "Failure!", "If we weren't testing, this would be failed with changes"
		}
		change, err := pretend(succeeds, pretendedChanges(changes), cmp.Or(lines(a.Comment), comment), outlook)
		if !succeeds && !changes && len(a.Comment) == 0 {
			change, err = plainFailure(comment), nil
		}
		change.OnWatch = reaction(c, true, lines(a.Comment))
		return change, err
	})
}

// plainFailure fails in a dry run too, but says there that it is one.
func plainFailure(comment string) *states.Change {
	return &states.Change{
		Apply: func() (states.Outcome, error) { return states.Outcome{}, errors.New(comment) },
		Foresee: func() (*states.Change, error) {
			return nil, errors.New("If we weren't testing, this would be a failure!")
		},
	}
}

func configurable(c *states.Context, a configurableArgs) (*states.Change, error) {
	for _, warning := range a.Warnings {
		c.Warn(warning)
	}
	comment := lines(a.Comment)
	change, err := pretend(bool(a.Result), pretendedChanges(bool(a.Changes)), comment, cmp.Or(comment, "This is a test"))
	change.OnWatch = reaction(c, bool(a.Result), comment)
	return change, err
}

func notify(c *states.Context, a notificationArgs) (*states.Change, error) {
	if !value.Truth(a.Text) {
		return nil, errors.New("Missing required argument text.")
	}
	return &states.Change{Comment: lines(value.Strs(value.Listed(a.Text))), OnWatch: reaction(c, true, "")}, nil
}

func pretendedChanges(wanted bool) *value.Map {
	if !wanted {
		return nil
	}
	return value.MapOf("testing", value.MapOf("old", "Unchanged", "new", "Something pretended to change"))
}

// pretend ends with comment. With changes it has a step, which outlook describes.
func pretend(succeeds bool, changes *value.Map, comment, outlook string) (*states.Change, error) {
	var failure error
	if !succeeds {
		failure = errors.New(comment)
	}
	if changes == nil {
		return &states.Change{Comment: comment}, failure
	}
	return &states.Change{Comment: outlook, Predicted: changes, Apply: func() (states.Outcome, error) {
		return states.Outcome{Comment: comment, Changes: changes}, failure
	}}, nil
}

func reaction(c *states.Context, succeeds bool, comment string) func() (*states.Change, error) {
	return func() (*states.Change, error) {
		var changed []string
		for _, trigger := range c.Triggers() {
			module, _, _ := strings.Cut(trigger.Function, ".")
			changed = append(changed, module+": "+trigger.ID)
		}
		change, err := pretend(succeeds, nil, cmp.Or(comment, "Watch statement fired."), "")
		change.Notes = value.MapOf("Requisites with changes", changed)
		return change, err
	}
}
