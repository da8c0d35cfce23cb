// Package pkgrepo configures the repositories of apt and dnf, and apt's signing
// keys. It may import modules, the cmd, fetch and pkg modules, and the packages below them.
package pkgrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/pkg"
)

// Args describe a repository.
type Args struct {
	Enabled   *bool     `arg:"enabled" doc:"Whether the repository is used. The default is True."`
	Disabled  *bool     `arg:"disabled" doc:"The opposite of enabled."`
	Comments  []string  `arg:"comments" doc:"Comments to keep with it."`
	HumanName string    `arg:"humanname" doc:"dnf: the name that people see."`
	Copr      string    `arg:"copr" doc:"dnf: a Copr project as OWNER/NAME, which dnf's copr plugin adds."`
	BaseDir   cmd.Items `arg:"basedir" doc:"dnf: the folders of .repo files, if not /etc/yum.repos.d."`

	PPA           string    `arg:"ppa" doc:"apt, on Ubuntu: a personal package archive as OWNER/NAME, which add-apt-repository adds."`
	File          string    `arg:"file" doc:"apt: the .list or .sources file for it. The default is /etc/apt/sources.list."`
	CleanFile     bool      `arg:"clean_file" doc:"apt: empty that file before the repository is written to it."`
	Dist          string    `arg:"dist" doc:"apt: the suite, in place of the line's."`
	Comps         cmd.Items `arg:"comps" doc:"apt: the components, in place of the line's."`
	Architectures cmd.Items `arg:"architectures" doc:"apt: the architectures, in place of the line's."`
	SignedBy      string    `arg:"signedby" doc:"apt: the keyring, in place of the line's signed-by."`
	Refresh       bool      `arg:"refresh" alias:"refresh_db" default:"True" doc:"apt: fetch the lists after a change. Otherwise the next pkg state does."`
	Consolidate   bool      `arg:"consolidate" doc:"Refused if True: Brine leaves other entries as they are."`
	KeyArgs

	Options *value.Map `arg:"options,keywords" doc:"dnf: any other keyword is an option of the .repo file, such as baseurl or gpgkey. An empty one is removed."`
}

// Lacks is the arguments of Salt's that are refused wherever Args are taken.
var Lacks = []string{"ppa_auth"}

// lineArgs names the arguments that only a line of apt's takes.
const lineArgs = "file dist comps architectures signedby key_url key_text keyid"

// given returns those of some arguments, with spaces between their names, that were given.
func (a Args) given(names string) []string {
	isGiven := map[string]bool{
		"file": a.File != "", "dist": a.Dist != "", "comps": a.Comps != nil, "architectures": a.Architectures != nil, "signedby": a.SignedBy != "",
		"key_url": a.URL != "", "key_text": a.Text != "", "keyid": a.IDs != nil, "ppa": a.PPA != "", "copr": a.Copr != "",
	}
	return slices.DeleteFunc(strings.Fields(names), func(name string) bool { return !isGiven[name] })
}

// wantsEnabled returns nil if the arguments do not say.
func (a Args) wantsEnabled() (*bool, error) {
	switch {
	case a.Disabled == nil:
		return a.Enabled, nil
	case a.Enabled != nil:
		return nil, errors.New("Only one of enabled/disabled is allowed")
	}
	return new(!*a.Disabled), nil
}

// Repositories is the repositories of one package manager. A name is a line for apt, and an id for dnf.
type Repositories interface {
	// Configure plans to make a repository as the arguments say.
	Configure(name string, a Args) (*Edit, error)
	// Remove plans to remove a repository.
	Remove(name string, a Args) (*Edit, error)

	list(a Args) (*value.Map, error)
	get(name string, a Args) (*value.Map, error)
}

// Reader returns the content of a file, or "" if there is none.
type Reader func(path string) (string, error)

func readDisk(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(content), err
}

// Open returns the host's repositories, as the files that read gives describe them.
func Open(h *modules.Host, read Reader) (Repositories, error) {
	family, err := pkg.FamilyOf(h)
	if family == pkg.Apt {
		return apt{h, read}, err
	}
	return dnf{h, read}, err
}

// Edit is a change to the repositories that has not been made yet.
type Edit struct {
	Old, New *value.Map // the repository before and after; nil if there is none, or it is not known
	Files    []File
	Keyring  string   // the file that gains a key
	Unused   []string // the arguments that mean nothing on this host

	before func() error // takes the steps that are no File
	after  func() error
}

// File is what a file will hold. One that would be empty is removed, unless it is apt's main list.
type File struct{ Path, Content string }

// Removed says whether the file goes.
func (f File) Removed() bool { return strings.TrimSpace(f.Content) == "" && f.Path != mainList }

// Empty says whether nothing has to be done.
func (e *Edit) Empty() bool { return len(e.Files) == 0 && e.before == nil }

// Apply makes the change. With an error too, it says whether the repository was changed.
func (e *Edit) Apply() (changed bool, err error) {
	if e.before != nil {
		if err := e.before(); err != nil {
			return false, err
		}
		changed = true
	}
	for _, file := range e.Files {
		if err := file.write(); err != nil {
			return changed, err
		}
		changed = true
	}
	if changed && e.after != nil {
		err = e.after()
	}
	return changed, err
}

func (f File) write() error {
	if f.Removed() {
		return os.Remove(f.Path)
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return atomicfile.Replace(f.Path, strings.NewReader(f.Content), atomicfile.Options{})
}
