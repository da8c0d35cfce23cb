package file

import (
	"strings"

	"brine/internal/pattern"
)

// Filter is the parameters include_pat and exclude_pat. A function's parameters embed it.
type Filter struct {
	Include []string `arg:"include_pat" doc:"Take only the paths that match one of these globs, or regular expressions that start with E@."`
	Exclude []string `arg:"exclude_pat" doc:"Leave out the paths that match one of these."`
}

// Admits says whether a relative path passes the filter.
func (f Filter) Admits(rel string) (bool, error) {
	if excluded, err := matchesAny(f.Exclude, rel); excluded || err != nil {
		return false, err
	}
	if strings.Join(f.Include, "") == "" {
		return true, nil
	}
	return matchesAny(f.Include, rel)
}

func matchesAny(patterns []string, text string) (bool, error) {
	for _, p := range patterns {
		expr, isRegexp := strings.CutPrefix(p, "E@")
		if !isRegexp {
			if pattern.Match(p, text) {
				return true, nil
			}
			continue
		}
		re, err := pattern.Compile(expr, 0)
		if err != nil {
			return false, err
		}
		if found, err := re.Search(text); found != nil || err != nil {
			return found != nil, err
		}
	}
	return false, nil
}
