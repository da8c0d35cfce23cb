package pkgrepo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/pkgrepo/yumrepo"
)

type dnf struct {
	h    *modules.Host
	read Reader
}

// repoFile is a .repo file and, if it has it, the repository that was looked for.
type repoFile struct {
	*yumrepo.File
	path, text string
	section    *yumrepo.Section
}

func folders(a Args) []string {
	if len(a.BaseDir) > 0 {
		return a.BaseDir
	}
	return []string{"/etc/yum.repos.d"}
}

func (r dnf) load(path string) (repoFile, error) {
	text, err := r.read(path)
	return repoFile{File: yumrepo.Parse(text), path: path, text: text}, err
}

func (r dnf) loadAll(a Args) (files []repoFile, err error) {
	for _, folder := range folders(a) {
		for _, path := range file.Glob(filepath.Join(folder, "*.repo")) {
			file, err := r.load(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// coprOf returns the OWNER/NAME of the Copr project that is meant, or "".
func coprOf(name string, a Args) string {
	if project, found := strings.CutPrefix(name, "copr:"); found && strings.Contains(project, "/") {
		return project
	}
	return strings.TrimPrefix(a.Copr, "copr:")
}

// find returns the file that has a repository, or else the one that would get it.
func (r dnf) find(name string, a Args) (repoFile, error) {
	matches := func(s *yumrepo.Section) bool { return s.ID == name }
	if project := coprOf(name, a); project != "" {
		ending := ":" + strings.NewReplacer("/", ":", "@", "group_").Replace(project)
		matches = func(s *yumrepo.Section) bool {
			return strings.HasPrefix(s.ID, "copr:") && strings.HasSuffix(s.ID, ending)
		}
	}
	files, err := r.loadAll(a)
	if err != nil {
		return repoFile{}, err
	}
	own, err := r.load(filepath.Join(folders(a)[0], filepath.Base(name+".repo")))
	for _, file := range append(files, own) {
		if i := slices.IndexFunc(file.Sections(), matches); i >= 0 {
			file.section = file.Sections()[i]
			return file, nil
		}
	}
	return own, err
}

func describeSection(s *yumrepo.Section) *value.Map {
	if s == nil {
		return nil
	}
	options := value.NewMap(0)
	for _, name := range s.Names() {
		options.Set(name, value.String(s.Get(name)))
	}
	if comments := s.Comments(); comments != nil {
		options.Set("comments", value.Of(comments))
	}
	return options
}

func (r dnf) Configure(name string, a Args) (*Edit, error) {
	file, err := r.find(name, a)
	if err != nil {
		return nil, err
	}
	edit := &Edit{Old: describeSection(file.section), Unused: a.given(lineArgs + " ppa")}
	switch project := coprOf(name, a); {
	case file.section != nil:
	case project != "":
		edit.before = func() error { return r.addCopr(project, name, a) }
		return edit, nil
	case name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.:") != "":
		return nil, fmt.Errorf("'%s' is not the id of a repository, which has only letters, digits and -_.:", name)
	default:
		file.section = file.Add(name)
		file.section.Set("name", name)
	}
	if err := setOptions(file.section, a); err != nil {
		return nil, err
	}
	if edit.New = describeSection(file.section); file.String() != file.text {
		edit.Files = []File{{file.path, file.String()}}
	}
	return edit, nil
}

func (r dnf) addCopr(project, name string, a Args) error {
	if _, err := r.h.Exec("dnf", "-y", "copr", "enable", "--", project); err != nil {
		return fmt.Errorf("Unable to add COPR '%s': %w", project, err)
	}
	r.read = readDisk
	edit, err := r.Configure(name, a)
	if err == nil && edit.Old == nil {
		return fmt.Errorf("dnf reported no error, but added no repository for '%s'", project)
	}
	if err == nil {
		_, err = edit.Apply()
	}
	return err
}

func setOptions(s *yumrepo.Section, a Args) error {
	enabled, err := a.wantsEnabled()
	if err != nil {
		return err
	}
	isNew := !hasAddress(s)
	switch baseURL, mirrors := value.Truth(a.Options.At("baseurl")), value.Truth(a.Options.At("mirrorlist")); {
	case baseURL && mirrors:
		return errors.New("Only one of 'mirrorlist' and 'baseurl' can be specified")
	case baseURL:
		s.Set("mirrorlist", "")
	case mirrors:
		s.Set("baseurl", "")
	}
	s.Set("name", cmp.Or(a.HumanName, s.Get("name")))
	for _, name := range a.Options.Names() {
		if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
			return fmt.Errorf("%q is not the name of a repository's option", name)
		}
		setOption(s, name, a.Options.At(name))
	}
	// A repository that does not say is enabled.
	if enabled != nil && (isNew || !*enabled || s.Get("enabled") != "") {
		setOption(s, "enabled", value.Bool(*enabled))
	}
	if a.Comments != nil {
		s.SetComments(a.Comments)
	}
	if !hasAddress(s) {
		return errors.New("the repository needs a baseurl, a mirrorlist or a metalink")
	}
	return nil
}

func hasAddress(s *yumrepo.Section) bool {
	return s.Get("baseurl")+s.Get("mirrorlist")+s.Get("metalink") != ""
}

func setOption(s *yumrepo.Section, name string, v value.Value) {
	truth, isBool := v.(value.Bool)
	var old bool
	switch {
	case !isBool:
		s.Set(name, strings.Join(value.Strs(value.Listed(v)), "\n"))
	case s.Get(name) != "" && function.Convert(&old, value.String(s.Get(name))) == nil && old == bool(truth):
	case bool(truth):
		s.Set(name, "1")
	default:
		s.Set(name, "0")
	}
}

func (r dnf) Remove(name string, a Args) (*Edit, error) {
	file, err := r.find(name, a)
	if err != nil || file.section == nil {
		return &Edit{}, err
	}
	if file.Remove(file.section); len(file.Sections()) == 0 {
		return &Edit{Files: []File{{Path: file.path}}}, nil
	}
	return &Edit{Files: []File{{file.path, file.String()}}}, nil
}

func (r dnf) get(name string, a Args) (*value.Map, error) {
	file, err := r.find(name, a)
	return describeSection(file.section), err
}

func (r dnf) list(a Args) (*value.Map, error) {
	files, err := r.loadAll(a)
	byID := value.NewMap(0)
	for _, file := range files {
		for _, section := range file.Sections() {
			options := describeSection(section)
			options.Set("file", value.String(file.path))
			byID.Set(section.ID, options)
		}
	}
	return byID, err
}
