package builtin

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

type linkPatterns struct{ word, web, mail, scheme *regexp.Regexp }

var links = sync.OnceValue(func() linkPatterns {
	const (
		label     = `[\pL\pN_%-]`
		named     = `(?:https?://|www\.)(?:` + label + `+\.)*(?:[a-z]{2,63}|xn--[\w%]{2,59})`
		wellKnown = `(?:` + label + `{2,63}\.)+(?:com|net|int|edu|gov|org|info|mil)`
		numeric   = `https?://(?:\d{1,3}(?:\.\d{1,3}){3}|\[(?:[\da-f]{0,4}:){2}(?:[\da-f]{0,4}:?){1,6}\])`
	)
	return linkPatterns{
		word:   regexp.MustCompile(`^((?:[(<]|&lt;)*)(.*?)((?:[)>.,]|&gt;)*)$`),
		web:    regexp.MustCompile(`(?i)^(?:` + named + `|` + wellKnown + `|` + numeric + `)(?::\d{1,5})?(?:[/?#]\S*)?$`),
		mail:   regexp.MustCompile(`^\S+@[\pL\pN_][\pL\pN_.-]*\.[\pL\pN_]+$`),
		scheme: regexp.MustCompile(`^[\w.+-]{2,}:/{0,2}$`),
	}
})

// linker turns words that look like addresses into HTML links.
type linker struct {
	attributes string
	shown      int // characters of a web address; negative for all
	schemes    []string
}

func urlize(e Env, v value.Value, a python.Args) value.Value {
	l, b := newLinker(e, a), e.NewBuilder()
	for s := string(e.Escape(v)); s != ""; {
		word := strings.TrimLeftFunc(s, python.IsSpace)
		rest := strings.TrimLeftFunc(word, func(r rune) bool { return !python.IsSpace(r) })
		e.Spend((len(word) - len(rest)) * (4 + len(l.schemes)))
		lead, middle, tail := cutPunctuation(word[:len(word)-len(rest)])
		b.Add(s[:len(s)-len(word)], lead, l.link(middle), tail)
		s = rest
	}
	return asHTML(e, b.String())
}

func newLinker(e Env, a python.Args) linker {
	rel := append(strings.Fields(a.TextOr(3, "")), "noopener")
	if e.Truth(a.At(1)) {
		rel = append(rel, "nofollow")
	}
	slices.Sort(rel)
	l := linker{shown: a.IntOr(0, -1)}
	l.attributes = ` rel="` + string(e.Escape(value.String(strings.Join(slices.Compact(rel), " ")))) + `"`
	if e.Truth(a.At(2)) {
		l.attributes += ` target="` + string(e.Escape(a.At(2))) + `"`
	}
	for _, item := range e.Items(a.Or(4, value.Tuple{})) {
		scheme := python.Text(item, "a scheme")
		if !links().scheme.MatchString(scheme) {
			python.Fail("%q is no scheme; write it like tel: or ftp://", scheme)
		}
		l.schemes = append(l.schemes, scheme)
	}
	return l
}

// cutPunctuation leaves in the middle the closing brackets that the middle opens.
func cutPunctuation(word string) (lead, middle, tail string) {
	parts := links().word.FindStringSubmatch(word)
	lead = parts[1]
	end := len(lead) + len(parts[2])
	for _, pair := range [][2]string{{"(", ")"}, {"<", ">"}, {"&lt;", "&gt;"}} {
		middle = word[len(lead):end]
		opened := strings.Count(middle, pair[0])
		if opened <= strings.Count(middle, pair[1]) {
			continue
		}
		for range min(opened, strings.Count(word[end:], pair[1])) {
			end += strings.Index(word[end:], pair[1]) + len(pair[1])
		}
	}
	return lead, word[len(lead):end], word[end:]
}

func (l linker) link(word string) string {
	anchor := func(target, attributes, label string) string {
		return `<a href="` + target + `"` + attributes + `>` + label + `</a>`
	}
	address, isMailto := strings.CutPrefix(word, "mailto:")
	switch {
	case links().web.MatchString(word):
		target, label := word, word
		if !strings.HasPrefix(word, "https://") && !strings.HasPrefix(word, "http://") {
			target = "https://" + word
		}
		if l.shown >= 0 && python.Width(word) > l.shown {
			label = python.Head(word, l.shown) + "..."
		}
		return anchor(target, l.attributes, label)
	case links().mail.MatchString(address) &&
		(isMailto || !strings.Contains(word, ":") && !strings.HasPrefix(word, "www.") && word[0] != '@'):
		return anchor("mailto:"+address, "", address)
	case slices.ContainsFunc(l.schemes, func(s string) bool { return word != s && strings.HasPrefix(word, s) }):
		return anchor(word, l.attributes, word)
	}
	return word
}
