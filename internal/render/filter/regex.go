package filter

import (
	"slices"

	"brine/internal/jinja"
	"brine/internal/pattern"
	"brine/internal/value"
)

func regexFilters() []jinja.Filter {
	return []jinja.Filter{
		simple("regex_escape", pattern.Escape),
		plain("regex_search", groupsOf((*pattern.Regexp).Search)),
		plain("regex_match", groupsOf((*pattern.Regexp).Match)),
		plain("regex_replace", replace),
		plain("check_whitelist_blacklist", isListed),
	}
}

type regexFlags struct {
	IgnoreCase bool `arg:"ignorecase"`
	Multiline  bool `arg:"multiline"`
}

func (f regexFlags) compile(expr string) (*pattern.Regexp, error) {
	var flags pattern.Flags
	if f.IgnoreCase {
		flags |= pattern.IgnoreCase
	}
	if f.Multiline {
		flags |= pattern.Multiline
	}
	return pattern.Compile(expr, flags)
}

type searchArgs struct {
	Text string `arg:"txt,required"`
	Expr string `arg:"rgx,required"`
	regexFlags
}

type finder func(*pattern.Regexp, string) (*pattern.Found, error)

// groupsOf makes a filter that gives the groups of a match, or None.
func groupsOf(find finder) func(*jinja.Call, searchArgs) (value.Value, error) {
	return func(_ *jinja.Call, a searchArgs) (value.Value, error) {
		re, err := a.compile(a.Expr)
		if err != nil {
			return nil, err
		}
		found, err := find(re, a.Text)
		if found == nil {
			return nil, err
		}
		return found.Groups(nil), nil
	}
}

func matches(c *jinja.Call, a searchArgs) (bool, error) {
	groups, err := groupsOf((*pattern.Regexp).Match)(c, a)
	return groups != nil, err
}

type replaceArgs struct {
	Text        string `arg:"txt,required"`
	Expr        string `arg:"rgx,required"`
	Replacement string `arg:"val,required"`
	regexFlags
}

func replace(_ *jinja.Call, a replaceArgs) (string, error) {
	re, err := a.compile(a.Expr)
	if err != nil {
		return "", err
	}
	text, _, err := re.Sub(a.Text, a.Replacement, 0)
	return text, err
}

type listedArgs struct {
	Text      string      `arg:"value,required"`
	Whitelist value.Value `arg:"whitelist"`
	Blacklist value.Value `arg:"blacklist"`
}

func isListed(_ *jinja.Call, a listedArgs) (bool, error) {
	var failure error
	// An entry is a glob or a regular expression, so one that is not the latter is no fault.
	covers := func(entry value.Value) bool {
		if pattern.Match(value.Str(entry), a.Text) {
			return true
		}
		re, err := pattern.Compile(value.Str(entry), 0)
		if err != nil {
			return false
		}
		found, err := re.FullMatch(a.Text)
		if err != nil {
			failure = err
		}
		return found != nil
	}
	allowed := !value.Truth(a.Whitelist) || slices.ContainsFunc(value.Listed(a.Whitelist), covers)
	refused := value.Truth(a.Blacklist) && slices.ContainsFunc(value.Listed(a.Blacklist), covers)
	return allowed && !refused, failure
}
