package cron

import (
	"fmt"
	"strings"

	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/modules/cron"
	"brine/modules/fetch"
	"brine/states"
	"brine/states/fileplan"
)

type fileArgs struct {
	Name string `arg:"name,required" doc:"The file: a salt://, http:// or https:// URL, or an absolute path."`
	fetch.Args
	owner
	Template string `arg:"template" doc:"Render the file with this engine, such as jinja."`
	cmd.Variables
	Replace bool `arg:"replace" default:"True" doc:"Replace a crontab that the user has."`
}

func fileState() *states.Func {
	return states.Declare(function.Info{
		Name: "cron.file", Doc: "Make a file a user's whole crontab.", Lacks: []string{"backup"},
		Example: "salt://cron/reports:\n  cron.file:\n    - user: reports",
	}, file)
}

func file(c *states.Context, a fileArgs) (*states.Change, error) {
	if err := a.Misspelt(a.Template, c.States, c.Function); err != nil {
		c.Warn(err.Error())
	}
	old, err := a.read(c)
	if err != nil {
		return nil, err
	}
	if !a.Replace && old != "" {
		return states.Unchanged("User %s already has a crontab. No changes made", a.User), nil
	}
	content, err := a.content(c)
	if err != nil {
		return nil, err
	}
	if content == old {
		return states.Unchanged("Crontab for user %s is in the correct state", a.User), nil
	}
	changes := value.MapOf("diff", diff.Unified(old, content))
	return &states.Change{
		Comment: fmt.Sprintf("Crontab for user %s is set to be updated", a.User), Predicted: changes, Effects: a.effects(content),
		Apply: func() (states.Outcome, error) {
			if err := cron.Write(c.Host, a.User, content); err != nil {
				return states.Outcome{}, fmt.Errorf("Unable to update user %s crontab. Error: %w", a.User, err)
			}
			return states.Outcome{Comment: fmt.Sprintf("Crontab for user %s was updated", a.User), Changes: changes}, nil
		},
	}, nil
}

// content returns the file as cron can read it: without a BOM or CRs, and with a last newline.
func (a fileArgs) content(c *states.Context) (string, error) {
	if a.Source == nil {
		a.Source = fetch.Sources{{URL: a.Name}}
	}
	file, err := fileplan.New(c).Source(fetch.Request{Args: a.Args})
	if err != nil {
		return "", err
	}
	text, err := file.Render(c.Host, a.Template, a.Merged())
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, err
}
