// Package sshplan shows the ssh states a file of keys as earlier states leave
// it, and describes an edit to it. It may import states, states/user, states/fileplan and modules.
package sshplan

import (
	"io/fs"
	"path/filepath"

	"brine/modules/ssh"
	"brine/states"
	"brine/states/fileplan"
	"brine/states/user"
)

// File is a file of keys with the content that it has, or would have.
type File struct {
	ssh.File
	Content string
	owner   *user.Record
}

// Open reads a file, whose owner may be nil.
func Open(c *states.Context, file ssh.File, owner *user.Record) (f File, err error) {
	f = File{File: file, owner: owner}
	if effect, foreseen := c.Forecast.Lookup(states.Path, file.Path); !foreseen {
		f.Content, err = file.Read()
	} else if effect.File != nil && effect.File.Open != nil {
		var entry fileplan.Entry
		if entry, err = fileplan.New(c).Stat(file.Path); err == nil {
			f.Content, err = entry.Text()
		}
	}
	return f, err
}

// Change returns the Change that edits the file.
func (f File) Change(c *states.Context, would string, edit func(content string) string, outcome states.Outcome) (*states.Change, error) {
	effects, err := f.Effects(c, edit(f.Content))
	if err != nil {
		return nil, err
	}
	return &states.Change{Comment: would, Effects: effects, Apply: func() (states.Outcome, error) {
		if err := f.Edit(c.Host, edit); err != nil {
			return states.Outcome{}, err
		}
		return outcome, nil
	}}, nil
}

// Effects describes writing content to the file.
func (f File) Effects(c *states.Context, content string) ([]states.Effect, error) {
	if f.InHome() && !f.owner.HasHome(c) {
		return nil, states.Missing("The home folder %s of the user %s is not available", f.owner.Home, f.owner.Name)
	}
	plan := fileplan.New(c)
	old, err := plan.Stat(f.Path)
	if err != nil {
		return nil, err
	}
	fileMode, folderMode := f.Modes()
	owner := fileplan.Owner{User: "root", Group: "root"}
	if f.owner != nil {
		owner = fileplan.Owner{User: f.owner.Name, Group: f.owner.Group}
	}
	var effects []states.Effect
	action := states.Create
	if old.Exists {
		action, fileMode, owner = states.Update, old.Mode, old.Owner()
	} else if !plan.HasParent(old.Path) {
		folder := &states.File{Mode: fs.ModeDir | folderMode, User: owner.User, Group: owner.Group}
		effects = append(effects, states.Effect{Action: states.Create, Kind: states.Path, Name: filepath.Dir(old.Path), File: folder})
	}
	file := &states.File{Mode: fileMode, User: owner.User, Group: owner.Group, Open: fileplan.Text(content).Open}
	return append(effects, states.Effect{Action: action, Kind: states.Path, Name: old.Path, File: file}), nil
}
