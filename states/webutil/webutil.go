// Package webutil holds the states of the users in an htpasswd file. The program
// htpasswd only hashes and verifies. It may import states, fileplan, toolplan and modules.
package webutil

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/handout"
	"brine/states"
	"brine/states/fileplan"
	"brine/states/toolplan"
)

type userArgs struct {
	Name  string    `arg:"name,required" doc:"The user."`
	File  file.Path `arg:"htpasswd_file,required" doc:"The file of users."`
	RunAs string    `arg:"runas" doc:"The owner of that file, if it has to be made."`
}

type existsArgs struct {
	userArgs
	Password string `arg:"password,required,secret" doc:"The password."`
	Options  string `arg:"options" doc:"The letter of htpasswd's option for the kind of hash, such as B for bcrypt."`
	Force    bool   `arg:"force" doc:"Set the password on every run."`
	Update   bool   `arg:"update" doc:"Also set the password of a user who has another."`
}

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		toolplan.Declare(function.Info{
			Name: "webutil.user_exists", Doc: "Make sure that an htpasswd file has a user.",
			Example: "- name: ada\n- password: {{ pillar.web_password }}\n- htpasswd_file: /etc/nginx/htpasswd\n- update: True",
		}, userExists),
		states.Declare(function.Info{
			Name: "webutil.user_absent", Doc: "Make sure that an htpasswd file lacks a user.",
			Example: "- name: ada\n- htpasswd_file: /etc/nginx/htpasswd",
		}, userAbsent),
	}
}

// split returns the user's lines of a file, and the others.
func (a userArgs) split(content string) (own, others string) {
	var parts [2]strings.Builder
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, a.Name+":") {
			parts[0].WriteString(line)
		} else {
			parts[1].WriteString(line)
		}
	}
	return parts[0].String(), parts[1].String()
}

func (a userArgs) edit(c *states.Context, edit textedit.Edit, idle, would, did string) (*states.Change, error) {
	plan, want := fileplan.New(c), fileplan.File{Path: string(a.File)}
	old, err := plan.Stat(want.Path)
	if err == nil && !old.Exists {
		want.Perms, err = fileplan.Owner{User: a.RunAs}.Perms(c, "")
	}
	if err == nil {
		_, err = plan.Edit(fileplan.Edit{File: want, Create: true, Apply: edit})
	}
	if err != nil || plan.Empty() {
		return states.Unchanged("%s", idle), err
	}
	plan.Report(a.Name, true)
	return plan.Change(fmt.Sprintf(would, a.Name), fmt.Sprintf(did, a.Name)), nil
}

func userAbsent(c *states.Context, a userArgs) (*states.Change, error) {
	return a.edit(c, func(content string) (string, error) {
		_, others := a.split(content)
		return others, nil
	}, "User already not in file", "User '%s' is set to be removed from htpasswd file", "Deleting password for user %s")
}

func userExists(c *states.Context, a existsArgs) (*states.Change, error) {
	if strings.ContainsAny(a.Name+a.Password, "\r\n") || strings.Trim(a.Options, "mBds25p") != "" {
		return nil, errors.New("the name and the password must be one line each, and options some of the letters m, B, d, s, 2, 5 and p")
	}
	if !fileplan.New(c).HasParent(string(a.File)) {
		return nil, states.Missing("htpasswd_file: %s is not an absolute path in a folder that exists", a.File)
	}
	return a.edit(c, func(content string) (string, error) {
		own, others := a.split(content)
		if kept, err := a.keeps(c, own); kept || err != nil {
			return content, err
		}
		entry, err := c.Output(a.htpasswd("-ni"+a.Options, "--", a.Name))
		return textedit.Append(others, []string{strings.TrimSpace(entry)}), err
	}, "User already known", "User '%s' is set to be added to htpasswd file", "Adding password for user %s")
}

// keeps says whether the user's entry can stay.
func (a existsArgs) keeps(c *states.Context, entry string) (verified bool, err error) {
	if entry == "" || a.Force || !a.Update {
		return entry != "" && !a.Force, nil
	}
	err = handout.With(c.Host, "", map[string]string{"entry": entry}, func(folder string) error {
		result, err := c.Run(a.htpasswd("-vi", "--", filepath.Join(folder, "entry"), a.Name))
		verified = result.Status == 0
		return err
	})
	return verified, err
}

func (a existsArgs) htpasswd(args ...string) modules.Command {
	return modules.Command{Args: append([]string{"htpasswd"}, args...), Stdin: strings.NewReader(a.Password + "\n")}
}
