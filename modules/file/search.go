package file

import (
	"strings"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/textedit"
	"brine/modules"
)

type searchArgs struct {
	pathArgs
	Pattern string `arg:"pattern,required" doc:"A regular expression in Python's syntax."`
	textedit.Flags
	IgnoreIfMissing bool `arg:"ignore_if_missing" doc:"Return False for a missing file, instead of failing."`
	Multiline       bool `arg:"multiline" doc:"Add the flag MULTILINE."`
}

func search() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.search", Effect: function.Reads, Doc: "Say whether a regular expression matches in a file.", Example: "/etc/crontab 'run-parts'",
	}, searchFile)
}

func searchFile(_ *modules.Host, a searchArgs) (bool, error) {
	flags, err := a.Read()
	if err != nil {
		return false, err
	}
	if a.Multiline {
		flags |= pattern.Multiline
	}
	test := func(content string) (bool, error) { return textedit.Search(content, a.Pattern, flags) }
	return testContent(a.Path, a.IgnoreIfMissing, test)
}

// testContent is false for a file that is missing and may be.
func testContent(path Path, mayLack bool, test func(content string) (bool, error)) (bool, error) {
	if mayLack && !exists(string(path)) {
		return false, nil
	}
	content, err := Editable(string(path), false)
	if err != nil {
		return false, err
	}
	return test(content)
}

type containsArgs struct {
	pathArgs
	Text string `arg:"text,required" doc:"The text. White space around it does not count."`
}

func contains() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.contains", Effect: function.Reads, Doc: "Say whether a file exists and holds a text.", Example: "/etc/crontab run-parts",
	}, func(_ *modules.Host, a containsArgs) (bool, error) {
		return testContent(a.Path, true, func(content string) (bool, error) {
			return strings.Contains(textedit.Plain(content), textedit.Plain(strings.TrimSpace(a.Text))), nil
		})
	})
}

type containsRegexArgs struct {
	pathArgs
	Regex   string `arg:"regex,required" doc:"A regular expression in Python's syntax."`
	Leading string `arg:"lchar" doc:"Characters that do not count at the start of a line."`
}

func containsRegex() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.contains_regex", Effect: function.Reads, Doc: "Say whether a file exists and has a line that matches.", Example: "/etc/fstab '^UUID='",
	}, func(_ *modules.Host, a containsRegexArgs) (bool, error) {
		return testContent(a.Path, true, func(content string) (bool, error) {
			for line := range strings.Lines(textedit.Plain(content)) {
				if found, err := textedit.Occurs(a.Regex, 0, strings.TrimLeft(line, a.Leading)); found || err != nil {
					return found, err
				}
			}
			return false, nil
		})
	})
}

type containsGlobArgs struct {
	pathArgs
	Glob string `arg:"glob_expr,required" doc:"A glob for the whole content."`
}

func containsGlob() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.contains_glob", Effect: function.Reads, Doc: "Say whether a file exists and matches a glob.", Example: "/etc/fstab '*swap*'",
	}, func(_ *modules.Host, a containsGlobArgs) (bool, error) {
		return testContent(a.Path, true, func(content string) (bool, error) { return pattern.Match(a.Glob, textedit.Plain(content)), nil })
	})
}
