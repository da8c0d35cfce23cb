// Package secret finds the secrets in pillar and masks them in what is shown or
// stored. It may import value, pack and function.
package secret

import (
	"slices"
	"strings"

	"brine/internal/value"
)

// Keys are the words that make a key look like a secret's: the setting secret_keys.
type Keys []string

// Match says whether a key holds one of the words, in any case and with any separator.
func (k Keys) Match(key string) bool {
	key = fold(key)
	if describesSecret(key) {
		return false
	}
	return slices.ContainsFunc(k, func(word string) bool { return strings.Contains(key, fold(word)) })
}

func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' || r == '.' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// describesSecret spots keys such as password_file, which say where a secret is and not what.
func describesSecret(key string) bool {
	return slices.ContainsFunc([]string{"file", "path", "dir"}, func(end string) bool { return strings.HasSuffix(key, end) })
}

// Find returns every text and number that lies below a key that matches, and the password of every URL.
func (k Keys) Find(data value.Value) []string {
	f := finder{keys: k}
	f.visit(data, false)
	slices.Sort(f.found)
	return slices.Compact(f.found)
}

// Leaves returns every text and number in data, for data that is secret as a whole.
func Leaves(data value.Value) []string {
	var f finder
	f.visit(data, true)
	return f.found
}

type finder struct {
	value.Walk
	keys  Keys
	found []string
}

func (f *finder) visit(v value.Value, secret bool) {
	switch v := v.(type) {
	case nil, value.Bool:
	case *value.Map:
		f.Enter(v.Len())
		defer f.Leave()
		for key, inner := range v.All() {
			f.visit(inner, secret || f.keys.Match(value.Str(key)))
		}
	case *value.List, value.Tuple:
		items := value.Listed(v)
		f.Enter(len(items))
		defer f.Leave()
		for _, item := range items {
			f.visit(item, secret)
		}
	case value.Bytes:
		f.visit(value.String(v), secret)
	default:
		if secret {
			f.found = append(f.found, value.Str(v))
		} else if text, ok := v.(value.String); ok {
			f.found = append(f.found, passwordsInURLs(string(text))...)
		}
	}
}

// passwordsInURLs finds PASSWORD in each "://USER:PASSWORD@" of a text.
func passwordsInURLs(text string) (passwords []string) {
	for _, rest, found := strings.Cut(text, "://"); found; _, rest, found = strings.Cut(rest, "://") {
		authority := rest
		if end := strings.IndexAny(rest, "/ \t\n"); end >= 0 {
			authority = rest[:end]
		}
		if _, password, ok := strings.Cut(authority[:max(0, strings.LastIndexByte(authority, '@'))], ":"); ok {
			passwords = append(passwords, password)
		}
	}
	return passwords
}
