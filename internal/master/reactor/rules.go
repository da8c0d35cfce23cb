// Package reactor turns events into actions, by the files that the setting reactor
// names for their tags. It takes none of them: the master does. It may import
// event, control, highstate/compile, modules and the packages below them.
package reactor

import (
	"fmt"
	"os"
	"slices"

	"brine/internal/pattern"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// Rules say which files react to which tags.
type Rules []rule

type rule struct {
	tags  pattern.Glob
	files []string
}

// ReadRules takes the setting reactor: a list, or the path of a file that holds one.
func ReadRules(setting value.Value) (rules Rules, err error) {
	if path, isPath := setting.(value.String); isPath {
		content, err := os.ReadFile(string(path))
		if err == nil {
			setting, err = yaml.Load(source.Text{File: string(path), Content: string(content)})
		}
		if err != nil {
			return nil, fmt.Errorf("reactor: %w", err)
		}
	}
	for _, item := range value.Listed(setting) {
		byTags, isMap := item.(*value.Map)
		if !isMap {
			return nil, fmt.Errorf(`reactor: each entry has the form "- TAG: [FILE, ...]", and not %s`, value.Repr(item))
		}
		for tags, files := range byTags.All() {
			rules = append(rules, rule{pattern.CompileGlob(value.Str(tags)), value.Strs(value.Listed(files))})
		}
	}
	return rules, nil
}

// Wants says whether any file reacts to a tag.
func (r Rules) Wants(tag string) bool {
	return slices.ContainsFunc(r, func(rule rule) bool { return rule.tags.Match(tag) })
}

// filesFor names each file once, however many rules lead to it.
func (r Rules) filesFor(tag string) (files []string) {
	for _, rule := range r {
		for _, file := range rule.files {
			if rule.tags.Match(tag) && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
