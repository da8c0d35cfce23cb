package file

import (
	"errors"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type managedArgs struct {
	nameArgs
	fetch.Args
	fileplan.Owner
	Mode           file.ModeOrKeep `arg:"mode" doc:"The file's mode; 'keep' takes the source's."`
	Attrs          *file.Attrs     `arg:"attrs" doc:"The attributes that chattr sets, such as 'i'. Others are removed."`
	MakeDirs       bool            `arg:"makedirs" doc:"Make missing parent folders."`
	DirMode        file.Mode       `arg:"dir_mode" doc:"The mode of those folders. By default it follows from mode."`
	Replace        bool            `arg:"replace" default:"True" doc:"If false, the content of a file that exists is left alone."`
	Create         bool            `arg:"create" default:"True" doc:"If false, a missing file stays missing."`
	FollowSymlinks bool            `arg:"follow_symlinks" default:"True" doc:"If false, a link at name is replaced by the file."`
	contentsArgs
	encodingArgs
	templateArgs
	rewriteArgs
	checkArgs
}

func managed() *states.Func {
	return states.Declare(function.Info{
		Name: "file.managed", Lacks: []string{"selinux"},
		Doc: "Keep a file's content, owner and mode.\n\nThe content comes from a source, from contents, or from pillar or grains, " +
			"and may be a template. Further arguments are variables of that template.",
		Example: "/etc/motd:\n  file.managed:\n    - source: salt://motd.jinja\n    - template: jinja\n    - mode: '0644'",
	}, observeManaged)
}

func observeManaged(c *states.Context, a managedArgs) (*states.Change, error) {
	if err := a.validate(); err != nil {
		return nil, err
	}
	a.warnOfUnusedVariables(c)
	plan := fileplan.New(c)
	keeps, err := a.keepsContent(plan)
	if err != nil || !keeps && !a.Create && !isFile(plan, a.name()) {
		return notCreated(a.name()), err
	}
	want := fileplan.File{Path: a.name(), NoFollow: !a.FollowSymlinks, MakeDirs: a.MakeDirs, DirMode: a.DirMode}
	if want.Perms, err = a.Perms(c, a.Mode.For(nil)); err != nil {
		return nil, err
	}
	if !keeps {
		if err := a.addContent(c, plan, &want); err != nil {
			return nil, err
		}
		a.rewriteArgs.addTo(c, &want)
		a.checkArgs.addTo(c, &want)
	}
	found, err := plan.File(want)
	if source, ok := want.Content.(*fetch.File); ok && err == nil && found.Rewrites {
		err = probe(source)
	}
	if err != nil {
		return nil, fileplan.MissingIfUnreachable(err)
	}
	return a.change(c, plan, want, found)
}

func (a managedArgs) validate() error {
	const others = "'contents', 'contents_pillar', or 'contents_grains'"
	switch origins := a.origins(); {
	case origins > 0 && len(a.Source) > 0:
		return errors.New("'source' cannot be used in combination with " + others)
	case origins > 0 && a.Mode == file.Keep:
		return errors.New("Mode preservation cannot be used in combination with " + others)
	case origins > 1:
		return errors.New("Only one of 'contents', 'contents_pillar', and 'contents_grains' is permitted")
	}
	_, err := a.Name.Absolute()
	return err
}

// keepsContent says whether a file is there whose content is not the state's to manage.
func (a managedArgs) keepsContent(plan *fileplan.Plan) (bool, error) {
	if a.Replace && (a.origins() > 0 || len(a.Source) > 0) {
		return false, nil
	}
	old, err := plan.Stat(a.name())
	return old.Exists, err
}

func isFile(plan *fileplan.Plan, path string) bool {
	entry, err := plan.Stat(path)
	return err == nil && entry.IsFile()
}

func notCreated(name string) *states.Change {
	return states.Unchanged("File %s is not present and is not set for creation", name)
}

func (a managedArgs) addContent(c *states.Context, plan *fileplan.Plan, want *fileplan.File) error {
	if a.origins() > 0 {
		text, err := a.text(c)
		if err == nil && a.rendersTemplate() {
			text, err = a.render(c, *want, a.Owner, &fetch.File{}, text)
		}
		if err == nil {
			want.Content, err = a.encode(text)
		}
		return err
	}
	if len(a.Source) == 0 {
		return nil
	}
	source, err := plan.Source(fetch.Request{Args: a.Args, Target: a.name()})
	if err != nil {
		return err
	}
	want.Perms.Mode = a.Mode.For(source.Mode)
	return fileplan.MissingIfUnreachable(a.fill(c, want, a.Owner, source))
}

// probe downloads and checks a source that is about to be needed, so that a dry run foresees a failure.
func probe(source *fetch.File) (err error) {
	if fetch.IsRemote(source.URL) {
		_, err = source.Open()
	} else if _, local := fetch.LocalPath(source.URL); local {
		_, err = source.Path()
	}
	return err
}

func (a managedArgs) change(c *states.Context, plan *fileplan.Plan, want fileplan.File, found fileplan.Found) (*states.Change, error) {
	name := a.name()
	if !found.Old.Exists && want.Content == nil {
		plan.Report("new", "file "+name+" created")
		plan.ReportAll(found.Perms)
	} else {
		plan.ReportAll(changesOf(c, want, found, len(a.Source) > 0))
	}
	if a.Attrs != nil {
		if err := planAttrs(plan, found, *a.Attrs); err != nil {
			return nil, err
		}
	}
	switch {
	case plan.Empty() && want.Content == nil:
		return states.Unchanged("File %s exists with proper permissions. No changes made.", name), nil
	case plan.Empty():
		return states.Unchanged("File %s is in the correct state", name), nil
	}
	change := plan.Change(commentsFor(name, want, found))
	change.Predicted = predictedOf(name, found, change.Predicted)
	return change, nil
}

func planAttrs(plan *fileplan.Plan, found fileplan.Found, wanted file.Attrs) (err error) {
	var old file.Attrs
	if found.Old.IsFile() && found.Old.Info != nil {
		old, err = file.AttrsOf(found.Old.Path)
	}
	// A file that is written anew has lost them.
	if old != wanted || found.Rewrites && wanted != "" {
		plan.Do(func() error { return wanted.Set(found.Old.Path) })
	}
	if old != wanted {
		plan.Report("attrs", value.MapOf("old", old, "new", wanted))
	}
	return err
}
