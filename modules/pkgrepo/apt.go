package pkgrepo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/pkg"
	"brine/modules/pkgrepo/aptsource"
)

const mainList = "/etc/apt/sources.list"

type apt struct {
	h    *modules.Host
	read Reader
}

// sourceFiles reads apt's lists of sources, and one more that need not exist.
func (r apt) sourceFiles(extra string) ([]aptsource.File, error) {
	paths := append([]string{mainList}, file.Glob(mainList+".d/*.list", mainList+".d/*.sources")...)
	if extra != "" && !slices.Contains(paths, extra) {
		paths = append(paths, extra)
	}
	files := make([]aptsource.File, len(paths))
	for i, path := range paths {
		text, err := r.read(path)
		if err != nil {
			return nil, err
		}
		files[i] = aptsource.File{Path: path, Text: text}
	}
	return files, nil
}

// placed is an entry with its file.
type placed struct {
	aptsource.Entry
	file aptsource.File
}

func entriesOf(files []aptsource.File, matches func(aptsource.Entry) bool) (found []placed) {
	for _, file := range files {
		for _, entry := range file.Entries() {
			if matches(entry) {
				found = append(found, placed{entry, file})
			}
		}
	}
	return found
}

func (p placed) describe() *value.Map {
	return value.MapOf("file", p.file.Path, "comps", p.Components, "disabled", p.Disabled, "enabled", !p.Disabled,
		"dist", p.Suite, "type", p.Type, "uri", p.URI, "line", p.String(),
		"architectures", strings.FieldsFunc(p.Option("arch"), func(r rune) bool { return r == ',' }), "signedby", p.Option("signed-by"))
}

// entryOf returns the entry that a line and its arguments describe.
func entryOf(line string, a Args) (aptsource.Entry, error) {
	e, err := aptsource.ParseLine(line)
	e.Suite = cmp.Or(a.Dist, e.Suite)
	if len(a.Comps) > 0 {
		e.Components = a.Comps
	}
	if len(a.Architectures) > 0 {
		e = e.WithOption("arch", strings.Join(a.Architectures, ","))
	}
	if a.SignedBy != "" {
		e = e.WithOption("signed-by", a.SignedBy)
	}
	if a.Comments != nil {
		e.Comment = strings.Join(strings.Fields(strings.Join(a.Comments, " ")), " ")
	}
	return e, err
}

func (r apt) Configure(name string, a Args) (*Edit, error) {
	enabled, err := a.wantsEnabled()
	switch {
	case err != nil:
		return nil, err
	case a.Consolidate:
		return nil, errors.New("Brine does not support Salt's argument consolidate; remove it")
	case a.CleanFile && a.File == "":
		return nil, errors.New("clean_file needs the argument file")
	case a.File != "" && !filepath.IsAbs(a.File):
		return nil, fmt.Errorf("file must be an absolute path, and '%s' is not", a.File)
	}
	if ppa := r.ppaOf(name, a); ppa != "" {
		return r.configurePPA(ppa, enabled, a)
	}
	wanted, err := entryOf(name, a)
	if err = cmp.Or(err, wanted.Check()); err != nil {
		return nil, fmt.Errorf("the name is not a source such as 'deb https://HOST/PATH SUITE main': %w", err)
	}
	wanted.Disabled = !*cmp.Or(enabled, new(!wanted.Disabled))
	if a.File != "" {
		a.File = filepath.Clean(a.File)
	}
	files, err := r.sourceFiles(a.File)
	if err != nil {
		return nil, err
	}
	edit := place(files, wanted, a)
	edit.Unused, edit.after = append(a.Options.Names(), a.given("ppa copr")...), r.refresher(a)
	return edit, r.planKeys(edit, wanted.Option("signed-by"), a.KeyArgs)
}

// place plans to put an entry where it belongs, in the place of one for the same packages.
func place(files []aptsource.File, wanted aptsource.Entry, a Args) *Edit {
	edit := &Edit{}
	home := cmp.Or(a.File, mainList)
	var stays []aptsource.Entry // in the place of the old one
	old, found := closest(entriesOf(files, wanted.Overlaps), wanted)
	if found {
		wanted, stays = reconcile(old, wanted, a)
		if edit.Old = old.describe(); old.Equal(wanted) {
			edit.New = edit.Old
			return edit
		}
		home = cmp.Or(a.File, old.file.Path)
	}
	edit.New = placed{wanted, aptsource.File{Path: home}}.describe()
	inPlace := found && home == old.file.Path && !a.CleanFile
	if inPlace {
		stays = append(stays, wanted)
	}
	for _, file := range files {
		edited := file
		if found && file.Path == old.file.Path {
			edited = replaceFirst(file, old.Entry, stays)
		}
		if file.Path == home && a.CleanFile {
			edited.Text = ""
		}
		if file.Path == home && !inPlace {
			edited = edited.Add(wanted)
		}
		edit.change(file, edited)
	}
	return edit
}

// closest prefers an entry that is in use to one that is commented out, and then one that needs no change.
func closest(candidates []placed, wanted aptsource.Entry) (placed, bool) {
	if len(candidates) == 0 {
		return placed{}, false
	}
	distance := func(p placed) (d int) {
		if p.Disabled {
			d += 2
		}
		if p.Comment = wanted.Comment; !p.Equal(wanted) {
			d++
		}
		return d
	}
	return slices.MinFunc(candidates, func(a, b placed) int { return distance(a) - distance(b) }), true
}

// reconcile returns what an old entry should become, and what must stay of it besides. A paragraph in
// a file that the arguments do not name is shared, as the distribution's is, and loses nothing.
func reconcile(old placed, wanted aptsource.Entry, a Args) (_ aptsource.Entry, stays []aptsource.Entry) {
	if old.file.IsDeb822() || a.Comments == nil && wanted.Comment == "" {
		wanted.Comment = old.Comment
	}
	if !old.file.IsDeb822() || old.file.Path == a.File {
		return wanted, nil
	}
	for _, option := range old.Options {
		wanted = wanted.WithOption(option.Name, cmp.Or(wanted.Option(option.Name), option.Value))
	}
	rest := old.Without(wanted)
	if wanted.Disabled == old.Disabled {
		wanted.Components = slices.Concat(old.Components, wanted.Without(old.Entry).Components)
	} else if len(rest.Components) > 0 {
		stays = append(stays, rest)
	}
	return wanted, stays
}

func replaceFirst(file aptsource.File, old aptsource.Entry, with []aptsource.Entry) aptsource.File {
	done := false
	return file.Edit(func(e aptsource.Entry) []aptsource.Entry {
		if done || !e.Equal(old) {
			return []aptsource.Entry{e}
		}
		done = true
		return with
	})
}

func (e *Edit) change(old, edited aptsource.File) {
	if edited != old {
		e.Files = append(e.Files, File{edited.Path, edited.Text})
	}
}

func (r apt) refresher(a Args) func() error {
	return func() error {
		m, err := pkg.Open(r.h, pkg.Options{})
		if err == nil && a.Refresh {
			_, err = m.RefreshNow()
		}
		return err
	}
}
