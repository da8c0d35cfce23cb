package file

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type patchArgs struct {
	nameArgs
	fetch.Args
	Template   string     `arg:"template" doc:"The engine that renders the patch: jinja or pongo2."`
	Context    *value.Map `arg:"context" doc:"Variables for the template, which win over defaults."`
	Defaults   *value.Map `arg:"defaults" doc:"Variables for the template."`
	Options    string     `arg:"options" doc:"Options of the program patch."`
	RejectFile file.Path  `arg:"reject_file" doc:"Where to keep the hunks that do not apply."`
	Strip      *int       `arg:"strip" doc:"How many leading folders to drop from the names in a patch for a folder."`
	fetch.EnvArgs
}

func patch() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.patch",
		Doc:     "Apply a patch to a file or folder, unless it has been applied. One that does not apply cleanly changes nothing.",
		Example: "/opt/app:\n  file.patch:\n    - source: salt://fix.patch\n    - strip: 1",
	}, func(c *states.Context, a patchArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		target, err := plan.Stat(a.name())
		if err != nil || !target.Exists {
			return nil, cmp.Or(err, states.Missing("%s does not exist", a.Name))
		}
		if _, err := c.Which("patch"); err != nil {
			return nil, states.Missing("patch executable not found on minion")
		}
		p, err := a.load(c)
		if err != nil {
			return nil, err
		}
		trial, applied, err := tryPatch(c, p, target)
		switch {
		case err != nil || applied:
			return states.Unchanged("Patch was already applied"), err
		case trial.Retcode != 0:
			return a.rejected(c, p, trial)
		}
		return &states.Change{Comment: "The patch would be applied", Predicted: value.Of(trial).(*value.Map), Opaque: true,
			Apply: func() (states.Outcome, error) {
				ended, err := p.Run(c.Host)
				if err == nil && ended.Retcode != 0 {
					err = errors.New("Failed to apply patch")
				}
				return states.Outcome{Comment: "Patch successfully applied", Changes: value.Of(ended).(*value.Map)}, err
			}}, nil
	})
}

func (a patchArgs) load(c *states.Context) (p file.Patch, err error) {
	p.Target = a.name()
	if p.Options, err = shellquote.Split(a.Options); err != nil {
		return p, fmt.Errorf("options: %w", err)
	}
	for _, option := range p.Options {
		if slices.ContainsFunc([]string{"-N", "--forward", "-r", "--reject-file", "-o", "--output"}, func(own string) bool { return strings.HasPrefix(option, own) }) {
			return p, fmt.Errorf("The following CLI options are not allowed: %s", option)
		}
	}
	if a.Strip != nil {
		p.Options = slices.Insert(p.Options, 0, "--strip="+strconv.Itoa(*a.Strip))
	}
	if len(a.Source) == 0 {
		return p, errors.New("file.patch needs a source")
	}
	inEnv := *c
	inEnv.Host = a.On(c.Host)
	p.Text, err = renderSource(&inEnv, fileplan.New(&inEnv), fetch.Request{Args: a.Args}, a.Template, a.Defaults, a.Context)
	return p, err
}

// tryPatch changes nothing. It tries a file that an earlier state has yet to write on a copy.
func tryPatch(c *states.Context, p file.Patch, target fileplan.Entry) (trial file.Ended, applied bool, err error) {
	if target.IsFile() && target.Info == nil {
		twin, err := target.Spool()
		if err != nil {
			return trial, false, err
		}
		defer os.Remove(twin.Name())
		defer twin.Close()
		p.Target = twin.Name()
	}
	if trial, err = p.Run(c.Host, "--dry-run"); err != nil || trial.Retcode == 0 {
		return trial, false, err
	}
	reversed, err := p.Run(c.Host, "--dry-run", "--reverse", "--force")
	return trial, reversed.Retcode == 0, err
}

// rejected fails the state; with a reject_file, in the step that writes it.
func (a patchArgs) rejected(c *states.Context, p file.Patch, trial file.Ended) (*states.Change, error) {
	failure := states.Missing("Patch would not apply cleanly, no changes made. Results of dry-run are below.\n\n%s", strings.TrimSpace(trial.Stdout+"\n"+trial.Stderr))
	if a.RejectFile == "" {
		return nil, failure
	}
	rejects, err := a.RejectFile.Absolute()
	return &states.Change{
		Foresee: func() (*states.Change, error) { return nil, failure },
		Apply: func() (states.Outcome, error) {
			// patch works beside its output, so that cannot be /dev/null.
			scratch, err := os.MkdirTemp("", "brine-patch-")
			if err == nil {
				defer os.RemoveAll(scratch)
				_, err = p.Run(c.Host, "--reject-file="+rejects, "--output="+filepath.Join(scratch, "unused"))
			}
			return states.Outcome{}, errors.Join(failure, err)
		},
	}, err
}
