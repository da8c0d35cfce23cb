// Package reference writes the reference manual from the declarations of
// functions and settings. It may import function and config.
package reference

import (
	"fmt"
	"strings"

	"brine/internal/function"
)

// Section is one kind of function, with a page for each of its modules.
type Section struct {
	Title, Folder string
	Catalog       function.Catalog
	Command       string // what precedes a function's name in an example; "" for SLS text
}

// Pages returns the manual by the paths of its pages.
func Pages(sections ...Section) map[string]string {
	pages := map[string]string{"settings.md": settingsPage()}
	index := "# Reference\n\nWritten from the declarations by `go test ./internal/reference -update`; do not edit it.\n"
	for _, section := range sections {
		var links []string
		for _, name := range section.Catalog.Names() {
			signature, err := section.Catalog.Signature(name)
			if err != nil || signature.Name != name {
				continue // an alias stands with its function
			}
			module, _, _ := strings.Cut(name, ".")
			path := section.Folder + "/" + module + ".md"
			if pages[path] == "" {
				pages[path] = fmt.Sprintf("# %s: %s\n", section.Title, module)
				links = append(links, fmt.Sprintf("[%s](%s)", module, path))
			}
			pages[path] += section.entry(signature)
		}
		index += fmt.Sprintf("\n## %s\n\n%s\n", section.Title, strings.Join(links, ",\n"))
	}
	pages["README.md"] = index + "\n## Settings\n\n[Every setting](settings.md) of the master and the minion.\n"
	return pages
}

func (section Section) entry(s *function.Signature) string {
	text := fmt.Sprintf("\n## %s\n\n%s\n", s.Name, strings.TrimSpace(s.Doc))
	if len(s.Aliases) > 0 {
		text += "\nAlso called " + codeList(s.Aliases) + ".\n"
	}
	if len(s.Params()) > 0 {
		text += "\n| Argument | Takes | Default | Meaning |\n|---|---|---|---|\n"
	}
	for _, p := range s.Params() {
		text += fmt.Sprintf("| %s | %s | %s | %s |\n", codeList(append([]string{p.Name}, p.Aliases...)), cell(p.TypeName()), cell(fallback(p)), cell(p.Doc))
	}
	if len(s.Lacks) > 0 {
		text += "\nRefused arguments of Salt's: " + codeList(s.Lacks) + ".\n"
	}
	switch example := strings.Trim(s.Example, "\n"); {
	case example == "":
	case section.Command == "":
		text += "\n```yaml\n" + example + "\n```\n"
	default:
		text += fmt.Sprintf("\n```sh\n%s %s %s\n```\n", section.Command, s.Name, example)
	}
	return text
}

func fallback(p function.Param) string {
	switch {
	case p.Required:
		return "required"
	case p.Variadic:
		return "further arguments"
	case p.Keywords:
		return "further keywords"
	case p.Default != "":
		return "`" + p.Default + "`"
	}
	return ""
}

func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;").Replace(text)
}
