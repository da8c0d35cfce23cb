package fileserver

import (
	"fmt"
	"slices"

	"brine/internal/config"
	"brine/internal/pattern"
)

// ignoreRules returns whether file_ignore_glob or file_ignore_regex hides a path.
func ignoreRules(c *config.Config) (func(path string) bool, error) {
	globs := c.Texts("file_ignore_glob")
	var expressions []*pattern.Regexp
	for _, text := range c.Texts("file_ignore_regex") {
		re, err := pattern.Compile(text, 0)
		if err != nil {
			return nil, fmt.Errorf("file_ignore_regex: %w", err)
		}
		expressions = append(expressions, re)
	}
	hides := func(path string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return pattern.Match(glob, path) }) ||
			slices.ContainsFunc(expressions, func(re *pattern.Regexp) bool {
				found, err := re.Search(path)
				return found != nil || err != nil
			})
	}
	if len(globs)+len(expressions) == 0 {
		return func(string) bool { return false }, nil
	}
	// Salt's examples, such as '/\.git($|/)', expect a slash before the first name too.
	return func(path string) bool { return hides(path) || hides("/"+path) }, nil
}
