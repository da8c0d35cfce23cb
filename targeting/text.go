package targeting

import (
	"strings"

	"brine/internal/pattern"
)

// A textTest fails only if a regular expression runs out of time.
type textTest func(text string) (bool, error)

// idTest heeds case.
func idTest(expr Expr) (textTest, error) {
	if expr.Kind == PCRE {
		return regexTest(expr.Pattern, 0)
	}
	glob := pattern.CompileGlob(expr.Pattern)
	return func(id string) (bool, error) { return glob.Match(id), nil }, nil
}

// valueTest ignores case.
func valueTest(kind, wanted string) (textTest, error) {
	switch {
	case kind == GrainPCRE || kind == PillarPCRE:
		return regexTest(wanted, pattern.IgnoreCase)
	case kind == GrainExact || kind == PillarExact || !pattern.IsGlob(wanted):
		return func(text string) (bool, error) { return strings.EqualFold(text, wanted), nil }, nil
	}
	glob := pattern.CompileGlob(strings.ToLower(wanted))
	return func(text string) (bool, error) { return glob.Match(strings.ToLower(text)), nil }, nil
}

// regexTest matches at the start of a text.
func regexTest(expression string, flags pattern.Flags) (textTest, error) {
	re, err := pattern.Compile(expression, flags)
	if err != nil {
		return nil, err
	}
	return func(text string) (bool, error) {
		found, err := re.Match(text)
		return found != nil, err
	}, nil
}
