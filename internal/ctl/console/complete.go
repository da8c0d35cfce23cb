package console

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"brine/internal/jinja/builtin"
	"brine/internal/render/filter"
)

// completer completes variables, functions, filters, tests, and the keys of grains, pillar and opts.
type completer struct {
	evaluate func(expression string) (string, error)
}

// The groups of these are what holds the keys, how it is opened, and what is typed of a key.
// A holder has no call in it, so evaluating it has no effect.
var (
	ofFunction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(salt)(\.|\[['"])([\w.]*)$`) })
	ofFilter   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\||\bis\s+(?:not\s)?)\s*(\w*)$`) })
	ofKey      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b((?:grains|pillar|opts)(?:\.\w+|\['[^'\\]*'\]|\["[^"\\]*"\])*)(?:(\.)(\w*)|(\[['"])([^'"]*))$`)
	})
)

// complete returns the typed text with as much added as is certain, and the choices that are left.
func (c completer) complete(typed string) (string, []string) {
	opener, part, choices := c.choices(typed)
	choices = slices.DeleteFunc(choices, func(choice string) bool {
		// A key comes from the minion, and must neither steer the terminal nor put code into the line.
		return choice == "" || !strings.HasPrefix(choice, part) || strings.ContainsFunc(choice, func(r rune) bool {
			return !unicode.IsPrint(r) || strings.ContainsRune(`'"\`, r) || opener == "." && !isInName(r) && r != '.'
		})
	})
	if len(choices) == 0 {
		return typed, nil
	}
	slices.Sort(choices)
	common := []rune(choices[0])
	for !strings.HasPrefix(choices[len(choices)-1], string(common)) {
		common = common[:len(common)-1]
	}
	typed += strings.TrimPrefix(string(common), part)
	if quote, bracketed := strings.CutPrefix(opener, "["); bracketed && len(choices) == 1 {
		typed += quote + "]"
	}
	return typed, choices
}

func (c completer) choices(typed string) (opener, part string, choices []string) {
	if found := ofFunction().FindStringSubmatch(typed); found != nil {
		return found[2], found[3], c.keysOf(found[1])
	}
	if found := ofKey().FindStringSubmatch(typed); found != nil {
		return found[2] + found[4], found[3] + found[5], c.keysOf(found[1])
	}
	if found := ofFilter().FindStringSubmatch(typed); found != nil {
		return "", found[2], filterNames(found[1] != "|")
	}
	return "", typed[len(strings.TrimRightFunc(typed, isInName)):], []string{"grains", "opts", "pillar", "salt", "saltenv"}
}

// filterNames returns the filters of Jinja and of Salt, or their tests.
func filterNames(tests bool) []string {
	names, added := builtin.Names(tests), filter.Filters
	if tests {
		added = filter.Tests
	}
	for _, f := range added() {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c completer) keysOf(holder string) []string {
	keys, err := c.evaluate(holder + `.keys() | join('\n')`)
	if err != nil {
		return nil
	}
	return strings.Split(keys, "\n")
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
