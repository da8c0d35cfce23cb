// Package debconf reads and sets the answers to the questions of Debian's
// packages. It may import modules, the fetch and pkg modules, and the packages below them.
package debconf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"brine/modules"
	"brine/modules/pkg"
	"brine/modules/pkg/deb822"
)

// Answer is one line of selections. With the type "seen", its value is a flag of the question.
type Answer struct{ Package, Question, Type, Value string }

// Answers is debconf's database.
type Answers map[Answer]bool

const databaseFolder = "/var/cache/debconf/"

// Read reads debconf's database from its files, which needs no debconf-utils. Only root gets the passwords.
func Read() (Answers, error) {
	templateText, err := os.ReadFile(databaseFolder + "templates.dat")
	if err != nil {
		return nil, fmt.Errorf("debconf is not set up on this host: %w", err)
	}
	templates := map[string]deb822.Paragraph{}
	for template := range deb822.Paragraphs(string(templateText)) {
		templates[template.Get("Name")] = template
	}
	answers := Answers{}
	for _, name := range []string{"config.dat", "passwords.dat"} {
		text, err := os.ReadFile(databaseFolder + name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		for question := range deb822.Paragraphs(string(text)) {
			answers.add(question, templates[question.Get("Template")])
		}
	}
	return answers, nil
}

func (all Answers) add(question, template deb822.Paragraph) {
	name, kind, text := question.Get("Name"), template.Get("Type"), template.Get("Default")
	for field, content := range question.All() {
		if field == "Value" {
			text = content
		}
	}
	if name == "" || kind == "" || kind == "title" || kind == "text" {
		return
	}
	for owner := range strings.SplitSeq(cmp.Or(question.Get("Owners"), "unknown"), ", ") {
		all[Answer{owner, name, kind, text}] = true
		all[Answer{owner, name, "seen", fmt.Sprint(strings.Contains(question.Get("Flags"), "seen"))}] = true
	}
}

// sorted returns the answers without the flags, by question.
func (all Answers) sorted() []Answer {
	answers := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(a Answer) bool { return a.Type == "seen" })
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(strings.Compare(a.Question, b.Question), strings.Compare(a.Package, b.Package))
	})
	return answers
}

// Check says why an answer would not reach debconf as it is. It never quotes the value.
func (a Answer) Check() error {
	types := []string{"boolean", "error", "multiselect", "note", "password", "seen", "select", "string", "text", "title"}
	switch {
	case len(strings.Fields(a.Package)) != 1 || len(strings.Fields(a.Question)) != 1 || strings.ContainsAny(a.Package+a.Question, "#\r\n"):
		return fmt.Errorf("the package %q and the question %q must be one word each", a.Package, a.Question)
	case !slices.Contains(types, a.Type):
		return fmt.Errorf("the type of %s must be one of %s", a.Question, strings.Join(types, ", "))
	case strings.ContainsAny(a.Value, "\r\n") || strings.HasSuffix(a.Value, `\`):
		return fmt.Errorf("the value of %s must be one line that does not end in a backslash", a.Question)
	}
	return nil
}

// Set gives debconf answers, on its standard input.
func Set(h *modules.Host, answers []Answer) error {
	var selections strings.Builder
	for _, a := range answers {
		if err := a.Check(); err != nil {
			return err
		}
		fmt.Fprintln(&selections, a.Package, a.Question, a.Type, a.Value)
	}
	return pkg.Preseed(h, selections.String())
}
