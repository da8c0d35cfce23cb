package targeting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
)

const maxParts = 64

// splits are the ways to read "a:b:c" as keys and a value, since values hold
// colons too: a:b with c, and a with b:c.
type splits []split

type split struct {
	keys []string // nil for "*", which stands for the whole map
	rest *rest
}

// rest is what follows the keys.
type rest struct {
	text    string
	matches textTest // nil if the text is no valid pattern, as half of a regular expression may be
	fault   error
	below   splits // the text read as further keys and a value
	anyKey  *rest  // what follows a leading "*:"
}

// nestedCompiler compiles each distinct rest once.
type nestedCompiler struct {
	kind  string
	rests map[string]*rest
}

func compileNested(expr Expr) (splits, error) {
	switch {
	case expr.Delimiter == "":
		return nil, errors.New("the delimiter is empty")
	case !strings.Contains(expr.Pattern, expr.Delimiter):
		return nil, fmt.Errorf("'%s' needs a key and a value, as in KEY%sVALUE", expr.Pattern, expr.Delimiter)
	case max(strings.Count(expr.Pattern, expr.Delimiter), strings.Count(expr.Pattern, DefaultDelimiter)) >= maxParts:
		return nil, fmt.Errorf("a grain or pillar term has at most %d parts", maxParts)
	}
	c := nestedCompiler{expr.Kind, map[string]*rest{}}
	all := c.splits(expr.Pattern, expr.Delimiter)
	if !slices.ContainsFunc(all, func(s split) bool { return s.rest.isValid() }) {
		return nil, all[len(all)-1].rest.fault
	}
	return all, nil
}

func (r *rest) isValid() bool {
	return r.fault == nil || r.text == "*" || r.anyKey != nil && r.anyKey.isValid()
}

func (c nestedCompiler) splits(text, delimiter string) splits {
	var all splits
	parts := strings.Split(text, delimiter)
	for n := len(parts) - 1; n > 0; n-- {
		if n == 1 && parts[0] == "*" {
			all = append(all, split{rest: c.rest(text)})
		} else {
			all = append(all, split{parts[:n], c.rest(strings.Join(parts[n:], delimiter))})
		}
	}
	return all
}

func (c nestedCompiler) rest(text string) *rest {
	if r, known := c.rests[text]; known {
		return r
	}
	r := &rest{text: text}
	c.rests[text] = r
	r.matches, r.fault = valueTest(c.kind, text)
	// Inside a map, Salt splits at colons whatever the delimiter is.
	r.below = c.splits(text, DefaultDelimiter)
	if after, found := strings.CutPrefix(text, "*"+DefaultDelimiter); found {
		r.anyKey = c.rest(after)
	}
	return r
}

func (all splits) match(data *value.Map) (bool, error) {
	for _, s := range all {
		found, ok := follow(data, s.keys)
		if !ok {
			continue
		}
		if matched, err := s.rest.matchFound(found); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

func follow(from value.Value, keys []string) (value.Value, bool) {
	for _, key := range keys {
		var found bool
		if from, found = value.Step(from, key); !found {
			return nil, false
		}
	}
	return from, true
}

// matchFound tests what the keys led to.
func (r *rest) matchFound(found value.Value) (bool, error) {
	if m, ok := found.(*value.Map); ok {
		if m.Len() == 0 {
			return false, nil
		}
		return r.matchMap(m)
	}
	return r.matchItems(found, r.matchMember)
}

func (r *rest) matchMember(member value.Value) (bool, error) {
	if m, ok := member.(*value.Map); ok {
		if matched, err := r.matchMap(m); matched || err != nil {
			return matched, err
		}
	}
	return r.matchText(member)
}

// matchItems tests each item of a list, or else the value as text.
func (r *rest) matchItems(v value.Value, test func(value.Value) (bool, error)) (bool, error) {
	items, isList := value.Items(v)
	if !isList {
		return r.matchText(v)
	}
	for _, item := range items {
		if matched, err := test(item); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

func (r *rest) matchText(v value.Value) (bool, error) {
	if r.fault != nil {
		return false, nil
	}
	return r.matches(value.Str(v))
}

// matchMap takes the text for a key of m or for a path into it, and after "*:" tries every value of m.
func (r *rest) matchMap(m *value.Map) (bool, error) {
	if r.anyKey == nil {
		return r.matchKeys(m)
	}
	r = r.anyKey
	if matched, err := r.matchKeys(m); matched || err != nil {
		return matched, err
	}
	for _, v := range m.All() {
		if matched, err := r.matchBelowAnyKey(v); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

func (r *rest) matchKeys(m *value.Map) (bool, error) {
	if r.text == "*" || m.Has(r.text) {
		return true, nil
	}
	return r.below.match(m)
}

func (r *rest) matchBelowAnyKey(v value.Value) (bool, error) {
	if inner, ok := v.(*value.Map); ok {
		return r.matchMap(inner)
	}
	return r.matchItems(v, r.matchText)
}
