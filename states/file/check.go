package file

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"sync"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/modules/fetch"
	"brine/states"
	"brine/states/fileplan"
)

// Checks returns, under the names of some states, the part of their work that
// needs only the tree and the pillar: above all, rendering their templates.
func Checks() []*states.Func {
	return []*states.Func{
		accumulated(),
		declareCheck("file.managed", managedArgs.check),
		declareCheck("file.recurse", recurseArgs.check),
		declareCheck("file.append", appendArgs.check),
		declareCheck("file.prepend", prependArgs.check),
		declareCheck("file.blockreplace", blockreplaceArgs.check),
	}
}

func declareCheck[A any](name string, check func(A, *states.Context) error) *states.Func {
	return states.Declare(function.Info{Name: name}, func(c *states.Context, a A) (*states.Change, error) { return nil, check(a, c) })
}

func (a managedArgs) check(c *states.Context) error {
	if err := a.validate(); err != nil {
		return err
	}
	a.warnOfUnusedVariables(c)
	want := fileplan.File{Path: a.name(), Perms: fileplan.Perms{Mode: a.Mode.For(nil)}}
	if a.origins() > 0 {
		return a.addContent(c, nil, &want)
	}
	source, err := firstInTree(c, a.Source)
	if source == nil {
		return err
	}
	if a.Template == "" && looksLikeTemplate(source) {
		c.Warn(source.URL + " reads pillar, grains or salt in Jinja, but is copied as it is; add template: jinja, or template: False if that is meant")
	}
	return a.fill(c, &want, a.Owner, source)
}

// looksLikeTemplate reads only the start of a file, which may be huge.
func looksLikeTemplate(source *fetch.File) bool {
	content, err := source.Open()
	if err != nil {
		return false // a run will tell
	}
	defer content.Close()
	start, _ := io.ReadAll(io.LimitReader(content, 64<<10))
	return usesSaltVariables().Match(start)
}

var usesSaltVariables = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[{%][^{}\n]*\b(pillar|grains|salt)[.\[]`) })

func (a recurseArgs) check(c *states.Context) error {
	if err := a.checkVariables(c); err != nil || !a.rendersTemplate() {
		return err
	}
	tree, err := a.list(c)
	for _, rel := range tree.files {
		source, fileErr := fetch.InTree(c.Host, tree.ref(rel))
		if fileErr == nil {
			want := fileplan.File{Path: filepath.Join(a.name(), rel), Perms: fileplan.Perms{Mode: a.FileMode.For(source.Mode)}}
			fileErr = a.fill(c, &want, a.Owner, source)
		}
		err = errors.Join(err, fileErr)
	}
	return err
}

func (a snippetArgs) check(c *states.Context) error {
	requests, err := a.requests()
	for _, request := range requests {
		source, sourceErr := firstInTree(c, request.Source)
		if source != nil {
			_, sourceErr = renderSnippet(c, source, a.Template, a.Defaults, a.Context)
		}
		err = errors.Join(err, sourceErr)
	}
	return err
}

// firstInTree returns the source that a run would use, or nil if that may be one outside the tree.
func firstInTree(c *states.Context, sources fetch.Sources) (file *fetch.File, err error) {
	for _, source := range sources {
		ref, inTree := fileserver.ParseURL(source.URL, c.Saltenv)
		if !inTree {
			return nil, nil
		}
		if file, err = fetch.InTree(c.Host, ref); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
		err = fmt.Errorf("the source is no file: %w", err)
	}
	return nil, err
}
